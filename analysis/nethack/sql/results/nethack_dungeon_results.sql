WITH fights AS (
    SELECT
        *, details ->> 'role' AS hero_role, (details ->> 'depth')::INTEGER AS first_depth,
        (outcome IN ('death', 'timeout'))::INTEGER AS failed
    FROM episodes
    WHERE (day, profile, run_seed) = ($day, $profile, $run_seed)
        AND game = 'nethack' AND purpose = 'evaluation' AND outcome <> 'engine_error'
), paired AS (
    SELECT
        *,
        failed - max(failed) FILTER (policy = 'baseline') OVER same_fight AS over_baseline,
        failed - max(failed) FILTER (policy = 'expert') OVER same_fight AS over_expert
    FROM fights
    WHERE first_depth IS NOT NULL
    WINDOW same_fight AS (PARTITION BY scenario, seed)
)
SELECT
    day, profile, run_seed, scenario, policy, variant, model_id,
    CASE
        WHEN opponent IS NOT NULL THEN 'monster'
        WHEN hero_role IS NOT NULL THEN 'role'
        WHEN first_depth IS NOT NULL THEN 'depth'
        ELSE 'all'
    END AS split,
    coalesce(opponent, 'all') AS monster,
    coalesce(hero_role, 'all') AS role,
    coalesce(first_depth, 0) AS depth,
    count(*) AS episodes,
    avg(failed) AS failure_rate,
    wilson(avg(failed), count(*), -1) AS ci_low,
    wilson(avg(failed), count(*), 1) AS ci_high,
    count(*) FILTER (outcome = 'win') / count(*) AS win_rate,
    count(*) FILTER (outcome = 'escaped') / count(*) AS escape_rate,
    count(*) FILTER (outcome = 'death') / count(*) AS death_rate,
    count(*) FILTER (outcome = 'timeout') / count(*) AS timeout_rate,
    avg(steps) AS mean_actions,
    avg(total_reward) AS mean_return,
    avg(paired.over_baseline) AS over_baseline,
    margin(paired.over_baseline) AS over_baseline_margin,
    avg(paired.over_expert) AS over_expert,
    margin(paired.over_expert) AS over_expert_margin
FROM paired
GROUP BY day, profile, run_seed, scenario, policy, variant, model_id,
    GROUPING SETS ((), (opponent), (hero_role), (first_depth))
ORDER BY ALL
