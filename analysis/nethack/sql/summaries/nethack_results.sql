SELECT
    scenario, policy, variant, episodes,
    format('{:.1f}', 100 * win_rate) AS "win %",
    format('{:.1f} to {:.1f}', 100 * ci_low, 100 * ci_high) AS "interval",
    format('{:+.1f} ± {:.1f}', 100 * over_baseline, 100 * over_baseline_margin) AS "over baseline",
    format('{:+.1f} ± {:.1f}', 100 * over_expert, 100 * over_expert_margin) AS "over expert",
    round(mean_actions, 1) AS actions
FROM nethack_results
WHERE (day, profile, run_seed) = ($day, $profile, $run_seed) AND monster = 'all'
    AND scenario NOT IN (SELECT scenario FROM nethack_dungeon_results)
ORDER BY scenario DESC, win_rate DESC, policy, variant
