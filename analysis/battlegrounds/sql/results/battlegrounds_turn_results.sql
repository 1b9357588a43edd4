SELECT
    day, profile, run_seed, 'scripted' AS source, 'carried' AS protocol,
    'seed-' || seed AS game_id, policy, variant, model_id, episode_id,
    unnest(from_json(details -> 'turns', '[{
        "turn": "INTEGER", "tier": "INTEGER", "battles": "INTEGER",
        "win": "DOUBLE", "tie": "DOUBLE", "loss": "DOUBLE",
        "damage_dealt": "DOUBLE", "damage_taken": "DOUBLE"
    }]'), recursive := true)
FROM episodes
WHERE (day, profile, run_seed) = ($day, $profile, $run_seed)
    AND game = 'battlegrounds' AND scenario = 'six_turns' AND purpose = 'evaluation'
    AND outcome <> 'engine_error'
ORDER BY seed, policy
