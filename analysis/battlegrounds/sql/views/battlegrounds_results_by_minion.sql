-- One row per policy, field and minion: its places in the whole games that it ended with the minion.
-- Longer games reach higher tiers, so a good place need not be the minion's doing.
-- Unique key: day, profile, run_seed, policy, variant, model_id, purpose, field, minion.
CREATE VIEW battlegrounds_results_by_minion AS
SELECT
    day, profile, run_seed, policy, variant, model_id, purpose, field,
    minion,  -- A minion on the last board, golden or not, counted once a game.
    count(*) AS games,
    avg(place) AS mean_place,
    margin(place) AS mean_place_margin,  -- Half the width of its 95% interval. NULL for one game.
    avg((place <= 4)::INTEGER) AS top4_rate,
    avg((place = 1)::INTEGER) AS first_rate
FROM (SELECT *, unnest(list_distinct(board)) AS minion FROM battlegrounds_games)
GROUP BY day, profile, run_seed, policy, variant, model_id, purpose, field, minion;
