WITH trained AS (
    SELECT *, (settings ->> 'discount')::DOUBLE AS discount
    FROM models
    WHERE (day, profile, run_seed, game) = ($day, $profile, $run_seed, $game)
), played AS (
    SELECT episode_id, model_id, purpose, total_reward, discount
    FROM run_episodes JOIN trained USING (model_id, scenario_id)
    WHERE outcome <> 'engine_error'
), selected AS (
    SELECT model_id, count(*) AS episodes, avg(total_reward) AS mean_return
    FROM played
    WHERE purpose = 'selection'
    GROUP BY model_id
), returns AS (
    SELECT model_id, sum(reward * discount ** t) AS discounted
    FROM played JOIN run_steps USING (episode_id)
    WHERE purpose = 'evaluation'
    GROUP BY model_id, episode_id
), evaluated AS (
    SELECT model_id, count(*) AS episodes, avg(discounted) AS mean_return, margin(discounted) AS half
    FROM returns
    GROUP BY model_id
)
SELECT
    model_id, day, profile, run_seed, game, scenario, policy, variant, learning,
    coalesce(selected.episodes, 0) AS selection_episodes,
    selected.mean_return AS selection_return,
    coalesce(evaluated.episodes, 0) AS evaluation_episodes,
    discount, estimated_return,
    evaluated.mean_return AS real_return,
    evaluated.half AS real_return_margin
FROM trained
LEFT JOIN selected USING (model_id)
LEFT JOIN evaluated USING (model_id)
ORDER BY scenario, policy, variant
