-- One row per model: how it was made. Only models with equal recipes are pooled.
-- Unique key: model_id.
CREATE VIEW model_recipes AS
WITH code AS (
    SELECT day, profile, run_seed, asset, nullif(user_code::VARCHAR, '{}')::JSON AS hashes
    FROM batches WHERE status = 'published'
)
SELECT
    model_id, models.day, models.profile, models.run_seed, policy,
    json_merge_patch(settings, json_object(
        'data', json_merge_patch(lineage -> 'filter', '{"run_seeds": null}'),
        'data_set', lineage -> '$.data_set.episodes_checksum',
        'user_code', lineage -> 'user_code',
        'upstream', lineage -> 'upstream',
        'start', lineage -> 'start',
        'package_version', lineage -> 'package_version',
        'package_commit', lineage -> 'package_commit',
        'code_of_data', CASE WHEN (lineage ->> 'filter') IS NOT NULL OR (lineage ->> 'parent') IS NOT NULL THEN logs.hashes END,
        'code_of_parent', CASE WHEN (lineage ->> 'parent') IS NOT NULL THEN parents.hashes END
    )) AS recipe  -- Its hyperparameters, its data filter, the version of ArenaLab, and hashes of the policies and the code of yours that led to it.
FROM models
LEFT JOIN code AS logs
    ON (logs.day, logs.profile, logs.run_seed) = (models.day, models.profile, models.run_seed)
    AND logs.asset = game || '_behaviour_episodes'
LEFT JOIN code AS parents
    ON (parents.day, parents.profile, parents.run_seed) = (models.day, models.profile, models.run_seed)
    AND parents.asset = game || '_offline_models';
