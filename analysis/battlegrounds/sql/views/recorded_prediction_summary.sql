-- One row: how well our odds predicted the real battles of the imported games.
CREATE VIEW recorded_prediction_summary AS
SELECT
    count(*) AS real_battles,  -- Real battles with a known result and with odds.
    count(*) FILTER (chance = greatest(win, tie, loss)) AS likeliest,  -- Those that ended as we rated likeliest.
    sum(greatest(win, tie, loss)) AS expected_likeliest,  -- How many would, on average, if our odds were the true ones.
    count(*) FILTER (chance = 0) AS impossible,  -- Those that ended as no simulated battle did.
    avg(brier) AS brier,
    margin(brier) AS brier_margin,  -- Half the width of brier's 95% interval, by battle.
    avg(expected_brier) AS expected_brier
FROM recorded_predictions;
