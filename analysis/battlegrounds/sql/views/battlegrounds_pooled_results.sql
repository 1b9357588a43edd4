-- One row per policy and field in whole games, as the mean over a day's run seeds.
-- Intervals include the spread between the runs. With one run they are that run's own.
-- Only the runs with the settings and code of the newest fresh one are pooled.
CREATE VIEW battlegrounds_pooled_results AS
WITH described AS (
    SELECT
        results.*, played.written_at, derived.stale,
        /* Nothing says any more what made a stale result, so it stands alone. */
        CASE WHEN derived.stale THEN results.run_seed::VARCHAR ELSE played.scenario_id END AS version,
        concat(models.recipe, CASE
            WHEN results.policy NOT IN ('random', 'greedy', 'expert') AND results.policy IS DISTINCT FROM models.policy
            THEN concat(played.profile_hash, played.user_code ->> ('$."' || results.policy || '"'))
        END) AS player_settings
    FROM battlegrounds_lobby_results AS results
    LEFT JOIN (FROM batches WHERE asset = 'battlegrounds_lobby_results' AND status = 'published') AS derived
        USING (day, profile, run_seed)
    LEFT JOIN evaluated_scenarios AS played
        ON (played.day, played.profile, played.run_seed) = (results.day, results.profile, results.run_seed)
        AND played.scenario = 'lobby' AND (played.settings ->> 'field') = results.field
    LEFT JOIN model_recipes AS models ON models.model_id = results.model_id
), same_version AS (
    FROM described
    QUALIFY version IS NOT DISTINCT FROM first(version)
        OVER (PARTITION BY day, profile, field ORDER BY stale, written_at DESC, run_seed)
), alike AS (
    FROM same_version
    QUALIFY player_settings IS NOT DISTINCT FROM first(player_settings)
        OVER (PARTITION BY day, profile, field, policy, variant ORDER BY stale, written_at DESC, run_seed)
), pooled AS (
    SELECT
        day, profile, policy, variant, field, count(*) AS runs, sum(games) AS played,
        avg(mean_place) AS place, avg(top4_rate) AS top4, avg(first_rate) AS firsts,
        pooled_margin(mean_place, greatest(ci_high - mean_place, mean_place - ci_low)) AS half,
        list(run_seed ORDER BY run_seed) AS seeds
    FROM alike
    GROUP BY day, profile, policy, variant, field
)
SELECT
    day, profile, policy, variant, field,
    runs AS run_seeds,  -- How many runs are pooled.
    played::BIGINT AS games,  -- Games counted, in all of them.
    place AS mean_place,
    greatest(1, place - half) AS ci_low,  -- Lower end of the 95% interval of mean_place.
    least(8, place + half) AS ci_high,  -- Upper end of the 95% interval of mean_place.
    top4 AS top4_rate, firsts AS first_rate,
    seeds AS pooled_seeds  -- The run seeds that are pooled.
FROM pooled;
