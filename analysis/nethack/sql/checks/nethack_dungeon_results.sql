SELECT
    *,
    failure_rate BETWEEN ci_low - 1e-9 AND ci_high + 1e-9 AS "its interval holds its rate",
    abs(win_rate + escape_rate + failure_rate - 1) < 1e-9
        AND abs(death_rate + timeout_rate - failure_rate) < 1e-9 AS "its outcomes add up to 1",
    sum(episodes) OVER (PARTITION BY scenario, policy, variant, split)
        = max(episodes) OVER (PARTITION BY scenario, policy, variant) AS "its split has every fight"
FROM nethack_dungeon_results
