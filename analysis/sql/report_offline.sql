-- offline_results as the mean over a day's run seeds and a learner's seeds, as the pooled views have it.
WITH judged AS (
    SELECT model_id, any_value(pooled_variant) AS pool, bool_or(pooled) AS pooled
    FROM evaluated_runs WHERE (profile, day) = ($profile, $day) GROUP BY model_id
), alike AS (
    SELECT
        results.* REPLACE (coalesce(pool, results.variant) AS variant),
        (models.lineage -> 'opponents')::VARCHAR[] AS opponents,
        /* The trainings of one run seed share their data and their evaluation seeds. */
        count(*) OVER (
            PARTITION BY results.run_seed, results.game, results.scenario, results.policy,
                coalesce(pool, results.variant), data_policy, data_variant
        ) AS sharing
    FROM offline_results AS results LEFT JOIN judged USING (model_id) LEFT JOIN models USING (model_id)
    WHERE (results.profile, results.day) = ($profile, $day) AND coalesce(pooled, true)
)
SELECT
    day, profile, game, scenario, policy, variant, data_policy, data_variant, measure,
    max(data_kind) AS data_kind, max(data_set) AS data_set,
    array_to_string(max(opponents), ' or ') AS opponents,
    count(*) AS runs,
    round(avg(data_episodes))::BIGINT AS data_episodes,
    avg(one.data_score) AS data_score,
    pooled_margin(one.data_score, one.data_score_margin * sqrt(sharing)) AS data_score_margin,
    avg(one.score) AS score,
    pooled_margin(one.score, one.score_margin * sqrt(sharing)) AS score_margin,
    avg(one.over_data) AS over_data,
    pooled_margin(one.over_data, one.over_data_margin * sqrt(sharing)) AS over_data_margin
FROM alike AS one
GROUP BY day, profile, game, scenario, policy, variant, data_policy, data_variant, measure
