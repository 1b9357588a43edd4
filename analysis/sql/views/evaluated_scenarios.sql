-- One row per run and version of a scenario that its policies were evaluated in.
-- Unique key: day, profile, run_seed, scenario_id.
CREATE VIEW evaluated_scenarios AS
SELECT day, profile, run_seed, game, scenario, scenario_id, settings, profile_hash, written_at, user_code
FROM (
    SELECT *, unnest(scenario_ids) AS scenario_id FROM batches
    WHERE status = 'published' AND asset LIKE '%_evaluation_episodes'
)
JOIN scenarios USING (scenario_id);
