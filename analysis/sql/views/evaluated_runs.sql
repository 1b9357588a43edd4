-- One row per run, scenario and evaluated player: what made its result, and whether that is pooled.
-- The pooled views and `compare` take the runs with the settings and code of the newest fresh one.
-- Unique key: day, profile, run_seed, game, scenario, field, policy, variant.
CREATE VIEW evaluated_runs AS
WITH results AS (
    SELECT DISTINCT
        day, profile, run_seed, 'nethack' AS game, scenario, '' AS field, policy, variant, model_id,
        'nethack_results' AS asset
    FROM nethack_results
    UNION ALL
    SELECT
        day, profile, run_seed, 'battlegrounds', 'lobby', field, policy, variant, model_id,
        'battlegrounds_lobby_results'
    FROM battlegrounds_lobby_results
    UNION ALL
    SELECT DISTINCT
        day, profile, run_seed, 'battlegrounds', 'six_turns', '', policy, variant, model_id,
        'battlegrounds_turn_results'
    FROM battlegrounds_turn_results WHERE episode_id IS NOT NULL
), played AS (
    FROM evaluated_scenarios
    UNION ALL BY NAME
    SELECT day, profile, run_seed, 'battlegrounds' AS game, 'six_turns' AS scenario,
        scenario_ids[1] AS scenario_id, profile_hash, written_at, user_code
    FROM batches WHERE status = 'published' AND asset = 'battlegrounds_six_turn_episodes'
), described AS (
    SELECT
        results.*, played.written_at, derived.stale, played.scenario_id,
        coalesce(nullif(regexp_replace(results.variant, '(^|, )seed=\d+$', ''), ''), 'default') AS pool,
        /* Nothing says any more what made a stale result, so it stands alone. */
        CASE WHEN derived.stale THEN results.run_seed::VARCHAR ELSE played.scenario_id END AS version,
        CASE
            WHEN results.policy IN ('random', 'baseline', 'greedy', 'expert') THEN '{}'::JSON
            WHEN results.policy = models.policy THEN models.recipe
            ELSE json_merge_patch(coalesce(models.recipe, '{}'), json_object(
                'profile_hash', played.profile_hash,
                'user_code', played.user_code ->> ('$."' || results.policy || '"'),
                'package_version', derived.package_version,
                'package_commit', derived.package_commit
            ))
        END AS recipe
    FROM results
    LEFT JOIN (FROM batches WHERE status = 'published') AS derived USING (day, profile, run_seed, asset)
    LEFT JOIN played
        ON (played.day, played.profile, played.run_seed) = (results.day, results.profile, results.run_seed)
        AND (played.game, played.scenario) = (results.game, results.scenario)
        AND results.field = CASE WHEN played.scenario = 'lobby' THEN coalesce(played.settings ->> 'field', '') ELSE '' END
    LEFT JOIN model_recipes AS models ON models.model_id = results.model_id
), versioned AS (
    SELECT *, version IS NOT DISTINCT FROM first(version) OVER (
        PARTITION BY day, profile, game, scenario, field ORDER BY stale, written_at DESC, run_seed
    ) AS is_current
    FROM described
)
SELECT
    day, profile, run_seed, game, scenario,
    field,  -- In a lobby, the bot in the other seats. Otherwise empty.
    policy, variant, model_id,
    pool AS pooled_variant,  -- The variant, less its training seed.
    scenario_id,
    recipe,  -- The player's settings and code, as far as they are recorded.
    stale,  -- Whether what its result was computed from has changed since.
    is_current AND recipe::VARCHAR IS NOT DISTINCT FROM first(recipe::VARCHAR) OVER (
        PARTITION BY day, profile, game, scenario, field, policy, pool
        ORDER BY is_current DESC, stale, written_at DESC, run_seed, variant
    ) AS pooled  -- Whether it has the scenario_id and the recipe of the newest fresh run.
FROM versioned;
