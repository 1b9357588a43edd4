SELECT
    field, policy, variant, games,
    format('{:.2f}', mean_place) AS place,
    format('{:.2f} to {:.2f}', ci_low, ci_high) AS "interval",
    format('{:.1f}', 100 * top4_rate) AS "top 4 %"
FROM battlegrounds_lobby_results
WHERE (day, profile, run_seed) = ($day, $profile, $run_seed)
ORDER BY field, mean_place, policy, variant
