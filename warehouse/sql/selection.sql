-- The episodes that pass a filter, by file and by the reason, if any, to leave them out.
WITH passing AS (
    FROM logged
    WHERE scenario = $scenario
        AND (len($policies::VARCHAR[]) = 0 OR list_contains($policies::VARCHAR[], policy))
        AND (len($variants::VARCHAR[]) = 0 OR list_contains($variants::VARCHAR[], variant))
        AND (len($purposes::VARCHAR[]) = 0 OR list_contains($purposes::VARCHAR[], purpose))
        AND (len($profiles::VARCHAR[]) = 0 OR list_contains($profiles::VARCHAR[], profile))
        AND (len($run_seeds::BIGINT[]) = 0 OR list_contains($run_seeds::BIGINT[], run_seed))
        AND day BETWEEN coalesce($first_day::DATE, day) AND coalesce($last_day::DATE, day)
), judged AS (
    SELECT
        *,
        CASE
            WHEN scenario_id <> coalesce(
                $scenario_id::VARCHAR, (SELECT arg_max(scenario_id, (day, scenario_id)) FROM passing)
            ) THEN 'other settings, engine or vocabulary'
            WHEN outcome = 'engine_error' THEN 'engine error'
            WHEN parse_filename(filename) NOT IN (SELECT unnest($with_steps::VARCHAR[]))
                THEN 'steps no longer kept'
        END AS flaw
    FROM passing
), counted AS (
    SELECT *, sum(steps) OVER (PARTITION BY flaw ORDER BY day DESC, episode_id) AS steps_so_far
    FROM judged
)
SELECT
    filename,
    scenario_id,
    coalesce(flaw, CASE WHEN steps_so_far > $max_steps::BIGINT THEN 'over max_steps' END) AS reason,
    list(episode_id) AS ids,
    sum(steps)::BIGINT AS steps
FROM counted
GROUP BY filename, scenario_id, reason
ORDER BY min((day, profile, run_seed, purpose, policy, variant, seed)), reason
