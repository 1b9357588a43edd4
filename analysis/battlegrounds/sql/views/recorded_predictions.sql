-- One row per real battle that we have odds for: how likely we rated what happened.
-- Unique key: game_id, turn.
CREATE VIEW recorded_predictions AS
SELECT
    game_id, turn, result, win, tie, loss,
    CASE result WHEN 'win' THEN win WHEN 'tie' THEN tie ELSE loss END AS chance,  -- Our odds of the real result. 0 means that no simulated battle ended so.
    (win - (result = 'win')::INT) ** 2 + (tie - (result = 'tie')::INT) ** 2
        + (loss - (result = 'loss')::INT) ** 2 AS brier,  -- Squared error over the three results: 0 is perfect, and a third each scores 0.667.
    1 - win ** 2 - tie ** 2 - loss ** 2 AS expected_brier  -- The mean of brier if our odds were the true ones.
FROM recorded_turns
WHERE result IS NOT NULL AND battles IS NOT NULL;
