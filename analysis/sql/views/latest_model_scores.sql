-- One row per row of model_scores from each profile's newest day for each game, for all its run seeds.
-- Unique key: model_id.
CREATE VIEW latest_model_scores AS
FROM model_scores
QUALIFY day = max(day) OVER (PARTITION BY profile, game);
