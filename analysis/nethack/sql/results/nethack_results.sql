WITH fights AS (
    SELECT *, CASE WHEN outcome <> 'engine_error' THEN (outcome = 'win')::INTEGER END AS won
    FROM episodes
    WHERE (day, profile, run_seed) = ($day, $profile, $run_seed)
        AND game = 'nethack' AND purpose = 'evaluation'
), paired AS (
    SELECT
        *,
        won - max(won) FILTER (policy = 'baseline') OVER same_fight AS over_baseline,
        won - max(won) FILTER (policy = 'expert') OVER same_fight AS over_expert
    FROM fights
    WINDOW same_fight AS (PARTITION BY scenario, seed)
)
SELECT
    day, profile, run_seed, scenario, policy, variant, model_id,
    coalesce(opponent, 'all') AS monster,
    count(won) AS episodes,
    avg(won) AS win_rate,
    wilson(avg(won), count(won), -1) AS ci_low,
    wilson(avg(won), count(won), 1) AS ci_high,
    avg(steps) FILTER (won IS NOT NULL) AS mean_actions,
    count(*) FILTER (outcome = 'death') / count(won) AS death_rate,
    count(*) FILTER (outcome = 'timeout') / count(won) AS timeout_rate,
    avg(total_reward) FILTER (won IS NOT NULL) AS mean_return,
    count(*) - count(won) AS engine_errors,
    avg(paired.over_baseline) AS over_baseline,
    margin(paired.over_baseline) AS over_baseline_margin,
    avg(paired.over_expert) AS over_expert,
    margin(paired.over_expert) AS over_expert_margin
FROM paired
GROUP BY day, profile, run_seed, scenario, policy, variant, model_id, ROLLUP (opponent)
HAVING count(won) > 0
ORDER BY ALL
