SELECT settings
FROM scenarios
WHERE scenario_id IN (
    SELECT scenario_id FROM episodes
    WHERE (day, profile, run_seed) = ($day, $profile, $run_seed)
        AND game = 'nethack' AND purpose = 'evaluation'
)
ORDER BY scenario_id
