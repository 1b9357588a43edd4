-- Each kind of episode in the staged batch, against the same kind on earlier nights. A shift must
-- be both sure (4 standard errors) and large (a quarter of a standard deviation) to count.
WITH measures AS (
    UNPIVOT (
        SELECT is_new, scenario, policy, variant, total_reward, steps::DOUBLE AS steps,
            (outcome = 'engine_error')::DOUBLE AS engine_errors
        FROM (SELECT true AS is_new, * FROM staged UNION ALL SELECT false, * FROM earlier)
    ) ON total_reward, steps, engine_errors INTO NAME measure VALUE amount
), compared AS (
    SELECT
        scenario, policy, variant, measure,
        avg(amount) FILTER (is_new) AS mean_now,
        avg(amount) FILTER (NOT is_new) AS mean_before,
        stddev_samp(amount) AS spread,
        sqrt(1 / count(*) FILTER (is_new) + 1 / count(*) FILTER (NOT is_new)) AS share
    FROM measures
    GROUP BY scenario, policy, variant, measure
    HAVING bool_or(is_new) AND NOT bool_and(is_new)
)
SELECT
    format('{} {} {}: mean {} went from {:.3g} to {:.3g}',
        scenario, policy, variant, measure, mean_before, mean_now) AS shift,
    spread > 0 AND abs(mean_now - mean_before) > spread * greatest(0.25, 4 * share) AS drifted
FROM compared
ORDER BY shift
