-- The run's model with the best mean return on its selection seeds.
SELECT policy, variant, model_id, scenario_id, lineage
FROM models
JOIN (
    SELECT model_id, avg(total_reward) AS mean_return
    FROM selection_episodes
    WHERE outcome <> 'engine_error'
    GROUP BY ALL
) USING (model_id)
WHERE (day, profile, run_seed, scenario) = ($day, $profile, $run_seed, $scenario)
ORDER BY mean_return DESC, model_id
LIMIT 1
