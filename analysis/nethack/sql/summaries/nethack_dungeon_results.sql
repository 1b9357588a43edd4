SELECT
    scenario, policy, variant, episodes,
    format('{:.1f}', 100 * failure_rate) AS "failure %",
    format('{:.1f} to {:.1f}', 100 * ci_low, 100 * ci_high) AS "interval",
    format('{:+.1f} ± {:.1f}', 100 * over_expert, 100 * over_expert_margin) AS "over expert",
    format('{:.1f}', 100 * win_rate) AS "win %",
    format('{:.1f}', 100 * escape_rate) AS "escaped %",
    round(mean_actions, 1) AS actions
FROM nethack_dungeon_results
WHERE (day, profile, run_seed) = ($day, $profile, $run_seed) AND split = 'all'
ORDER BY scenario, failure_rate, policy, variant
