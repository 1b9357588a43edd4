-- One row per model and stored episode that it learned from, as its lineage lists them under sampled.
-- Unique key: model_id, episode_id.
CREATE VIEW model_episodes AS
WITH stretches AS (
    SELECT model_id, unnest(from_json(lineage -> 'sampled', '[{
        "day": "DATE", "profile": "VARCHAR", "run_seed": "BIGINT", "scenario_id": "VARCHAR",
        "purpose": "VARCHAR", "policy": "VARCHAR", "variant": "VARCHAR",
        "first_seed": "BIGINT", "last_seed": "BIGINT", "mask": "VARCHAR"
    }]'), recursive := true)
    FROM models
), seeds AS (
    SELECT * EXCLUDE (mask), unhex(mask)::BIT AS taken, unnest(range(first_seed, last_seed + 1)) AS seed
    FROM stretches
)
SELECT
    seeds.model_id,  -- The model that learned.
    episode_id  -- The episode, as in the table episodes.
FROM seeds JOIN episodes USING (day, profile, run_seed, scenario_id, purpose, policy, variant, seed)
WHERE coalesce(get_bit(taken, (seed - first_seed)::INTEGER), 1) = 1;
