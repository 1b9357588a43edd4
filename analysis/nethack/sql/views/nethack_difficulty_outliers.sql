-- One row per scenario, policy and monster, ranked by how far its win rate strays from what its difficulty predicts.
-- The prediction is a least-squares line of the log-odds of winning on difficulty, through three monsters or more.
-- Unique key: day, profile, run_seed, scenario, policy, variant, monster.
CREATE VIEW nethack_difficulty_outliers AS
WITH measured AS (
    SELECT *, ln((win_rate * episodes + 0.5) / ((1 - win_rate) * episodes + 0.5)) AS log_odds
    FROM nethack_results
    JOIN nethack_monsters USING (day, profile, run_seed, scenario, monster)
), fitted AS (
    SELECT
        *,
        avg(log_odds) OVER player + CASE
            WHEN min(difficulty) OVER player = max(difficulty) OVER player THEN 0
            ELSE regr_slope(log_odds, difficulty) OVER player * (difficulty - avg(difficulty) OVER player)
        END AS on_the_line
    FROM measured
    WINDOW player AS (PARTITION BY day, profile, run_seed, scenario, policy, variant)
    QUALIFY count(*) OVER player >= 3
), predicted AS (
    SELECT *, 1 / (1 + exp(-on_the_line)) AS expected_win_rate FROM fitted
)
SELECT
    day, profile, run_seed, scenario, policy, variant, model_id,
    rank() OVER (
        PARTITION BY day, profile, run_seed, scenario, policy, variant
        ORDER BY abs(win_rate - expected_win_rate) DESC
    ) AS rank,  -- 1 for the monster that strays most, either way.
    monster, difficulty, hero_level, episodes, win_rate, ci_low, ci_high,
    expected_win_rate,  -- What the line gives for its difficulty.
    win_rate - expected_win_rate AS over_expected,  -- win_rate less expected_win_rate. Below 0, it is harder than its difficulty says.
    CASE
        WHEN ci_high < expected_win_rate THEN 'harder'
        WHEN ci_low > expected_win_rate THEN 'easier'
        ELSE 'as rated'
    END AS verdict  -- harder or easier if the interval of win_rate leaves out expected_win_rate, or else as rated.
FROM predicted;
