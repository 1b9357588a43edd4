-- Rounded, as the last bits of a sum depend on how the episodes were shared among files.
WITH trained AS (
    SELECT *, (settings ->> 'discount')::DOUBLE AS discount
    FROM models
    WHERE (day, profile, run_seed, game) = ($day, $profile, $run_seed, $game)
        AND (settings ->> 'discount') IS NOT NULL  -- a value network has no returns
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
    round(selected.mean_return, 8) AS selection_return,
    coalesce(evaluated.episodes, 0) AS evaluation_episodes,
    discount, estimated_return,
    round(evaluated.mean_return, 8) AS real_return,
    round(evaluated.half, 8) AS real_return_margin
FROM trained
LEFT JOIN selected USING (model_id)
LEFT JOIN evaluated USING (model_id)
ORDER BY scenario, policy, variant
