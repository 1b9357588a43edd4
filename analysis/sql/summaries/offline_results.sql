WITH scaled AS (
    SELECT *, CASE WHEN measure LIKE '% rate' THEN 100 ELSE 1 END AS unit
    FROM offline_results
    WHERE (day, profile, run_seed) = ($day, $profile, $run_seed)
)
SELECT
    scenario, policy, variant, data_policy AS "data by", data_kind AS "which is", measure,
    format('{:.2f}', unit * data_score) AS "data",
    format('{:.2f}', unit * score) AS "learner",
    format('{:+.2f} ± {:.2f}', unit * over_data, unit * over_data_margin) AS "better by"
FROM scaled
WHERE is_best OR data_policy = 'all'
ORDER BY game DESC, scenario DESC, policy, variant, is_best, data_policy
