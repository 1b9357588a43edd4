-- One row per policy, field and hero: its places in whole games.
-- Unique key: day, profile, run_seed, policy, variant, model_id, purpose, field, hero.
CREATE VIEW battlegrounds_results_by_hero AS
SELECT
    day, profile, run_seed, policy, variant, model_id, purpose, field,
    hero,
    count(*) AS games,
    avg(place) AS mean_place,
    margin(place) AS mean_place_margin,  -- Half the width of its 95% interval. NULL for one game.
    avg((place <= 4)::INTEGER) AS top4_rate,
    avg((place = 1)::INTEGER) AS first_rate
FROM battlegrounds_games
GROUP BY day, profile, run_seed, policy, variant, model_id, purpose, field, hero;
