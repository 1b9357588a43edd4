-- The totals of nethack_dungeon_results, pooled as nethack_pooled_results pools win rates.
WITH alike AS (
    SELECT
        results.* EXCLUDE (variant), pooled_variant AS variant,
        count(*) OVER (PARTITION BY day, profile, run_seed, scenario, policy, pooled_variant) AS sharing
    FROM nethack_dungeon_results AS results
    JOIN evaluated_runs USING (day, profile, run_seed, scenario, policy, variant)
    WHERE game = 'nethack' AND pooled AND split = 'all'
)
SELECT
    day, profile, scenario, policy, variant,
    sum(one.episodes)::BIGINT AS episodes,
    avg(one.failure_rate) AS failure_rate,
    greatest(0, least(
        avg(one.failure_rate) - margin(one.failure_rate),
        wilson(avg(one.failure_rate), sum(one.episodes / sharing), -1)
    )) AS ci_low,
    least(1, greatest(
        avg(one.failure_rate) + margin(one.failure_rate),
        wilson(avg(one.failure_rate), sum(one.episodes / sharing), 1)
    )) AS ci_high,
    avg(one.win_rate) AS win_rate,
    avg(one.escape_rate) AS escape_rate,
    avg(one.over_expert) AS over_expert,
    pooled_margin(one.over_expert, one.over_expert_margin * sqrt(sharing)) AS over_expert_margin,
    list_sort(list(DISTINCT run_seed)) AS pooled_seeds,
    count(*) AS runs
FROM alike AS one
GROUP BY day, profile, scenario, policy, variant
