-- One row per hero, and per minion or composition and turn, that at least min_games seats picked in each profile's newest study.
-- Seats of one lobby share its eight places, so the intervals take the lobby as their unit.
-- Unique key: profile, run_seed, change, kind, name, turn.
CREATE VIEW battlegrounds_tier_lists AS
WITH by_lobby AS (
    SELECT
        day, profile, run_seed, change, kind, name, turn, seed,
        count(*) AS seats, sum(place) AS places, sum(par - place) AS gained, count_if(place <= 4) AS top4
    FROM battlegrounds_study_picks
    GROUP BY ALL
), residuals AS (
    SELECT *, gained - seats * sum(gained) OVER pick / sum(seats) OVER pick AS residual
    FROM by_lobby
    WINDOW pick AS (PARTITION BY day, profile, run_seed, change, kind, name, turn)
), picks AS (
    SELECT
        day, profile, run_seed, change, kind, name, turn,
        sum(seats)::BIGINT AS games,
        sum(places) / games AS mean_place,
        sum(top4) / games AS top4_rate,
        sum(gained) / games AS gain,
        margin(residual) * count(*) / games AS gain_margin
    FROM residuals
    GROUP BY day, profile, run_seed, change, kind, name, turn
)
SELECT
    day, profile, run_seed, change, bot, kind, turn,
    rank() OVER (
        PARTITION BY day, profile, run_seed, change, kind, turn ORDER BY gain DESC
    ) AS rank,  -- By gain, among those of its kind and turn.
    name,
    CASE
        WHEN gain - gain_margin > 0.5 THEN 'S'
        WHEN gain - gain_margin > 0 THEN 'A'
        WHEN gain + gain_margin < -0.5 THEN 'D'
        WHEN gain + gain_margin < 0 THEN 'C'
        ELSE 'B'
    END AS grade,  -- A if the whole interval of gain is above 0, and S above 0.5. C if it is below 0, and D below -0.5. Otherwise B.
    games,  -- Seats that picked it.
    gain,  -- Places by which they finished ahead of par, on average.
    gain_margin,  -- Half the width of the 95% interval of gain.
    mean_place,  -- Their mean place, which flatters whatever is picked late.
    top4_rate  -- The fraction of them that finished in the first four.
FROM picks
JOIN battlegrounds_studies USING (day, profile, run_seed, change)
WHERE games >= min_games AND gain_margin IS NOT NULL;
