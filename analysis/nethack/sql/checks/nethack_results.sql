SELECT
    *,
    win_rate BETWEEN ci_low - 1e-9 AND ci_high + 1e-9 AS "its interval holds its rate",
    win_rate + death_rate + timeout_rate <= 1 + 1e-9 AS "its outcomes add up to 1 at most"
FROM nethack_results
