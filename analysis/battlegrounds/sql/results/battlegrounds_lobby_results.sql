WITH seats AS (
    SELECT *, (details ->> 'place')::INTEGER AS place
    FROM episodes
    WHERE (day, profile, run_seed) = ($day, $profile, $run_seed)
        AND game = 'battlegrounds' AND scenario = 'lobby' AND purpose = 'evaluation'
        AND outcome <> 'engine_error'
)
SELECT
    day, profile, run_seed, policy, variant, model_id,
    opponent AS field,
    count(place) AS games,
    avg(place) AS mean_place,
    greatest(1, avg(place) - margin(place)) AS ci_low,
    least(8, avg(place) + margin(place)) AS ci_high,
    avg((place <= 4)::INTEGER) AS top4_rate,
    avg((place = 1)::INTEGER) AS first_rate
FROM seats
GROUP BY day, profile, run_seed, policy, variant, model_id, opponent
ORDER BY ALL
