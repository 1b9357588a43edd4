SELECT
    source, protocol, policy, games,
    format('{:.1f}', 100 * win) || coalesce(format(' ± {:.1f}', 100 * win_margin), '') AS "win %",
    format('{:.1f}', 100 * loss) || coalesce(format(' ± {:.1f}', 100 * loss_margin), '') AS "loss %",
    round(damage_dealt, 2) AS dealt,
    round(damage_taken, 2) AS taken,
    round(tier_reached, 2) AS tier
FROM battlegrounds_turn_summary
WHERE (day, profile, run_seed) = ($day, $profile, $run_seed)
ORDER BY source, protocol, win DESC, policy
