-- One row per row of offline_results from each profile's newest day for each game, for all its run seeds.
-- Unique key: model_id, data_policy, data_variant.
CREATE VIEW latest_offline_results AS
FROM offline_results
QUALIFY day = max(day) OVER (PARTITION BY profile, game);
