-- One row per balance change and hero, minion or composition in each profile's newest study, beside the unchanged game.
-- A seat counts once, from the first turn that it picked the thing. The intervals pair lobbies by seed.
-- Unique key: profile, run_seed, change, kind, name.
CREATE VIEW battlegrounds_balance_effects AS
WITH first_picks AS (
    SELECT day, profile, run_seed, change AS played, kind, name, seed, seat, arg_min(par - place, turn) AS gained
    FROM battlegrounds_study_picks
    WHERE name <> 'mixed'
    GROUP BY ALL
), by_lobby AS (
    SELECT
        day, profile, run_seed, change, lobbies, min_games, kind, name, seed,
        count_if(played <> change) AS seats_before,
        count_if(played = change) AS seats_after,
        sum(CASE WHEN played <> change THEN gained ELSE 0 END) AS gained_before,
        sum(CASE WHEN played = change THEN gained ELSE 0 END) AS gained_after
    FROM first_picks
    JOIN battlegrounds_studies USING (day, profile, run_seed)
    WHERE change <> 'unchanged' AND played IN (change, 'unchanged')
    GROUP BY ALL
), with_totals AS (
    SELECT
        *,
        sum(seats_before) OVER pick::BIGINT AS games_before,
        sum(seats_after) OVER pick::BIGINT AS games_after,
        CASE WHEN games_before >= min_games THEN sum(gained_before) OVER pick / games_before END AS gain_before,
        CASE WHEN games_after >= min_games THEN sum(gained_after) OVER pick / games_after END AS gain_after
    FROM by_lobby
    WINDOW pick AS (PARTITION BY day, profile, run_seed, change, kind, name)
)
SELECT
    day, profile, run_seed, change, kind, name,
    games_before,  -- Seats that picked it in the unchanged game.
    games_after,  -- Seats that picked it under the change.
    games_before / (8 * lobbies) AS share_before,  -- games_before, as a fraction of all seats.
    (games_after - games_before) / (8 * lobbies) AS share_shift,  -- What the change adds to that fraction.
    student_t(lobbies - 1) / 8 * sqrt(
        (sum((seats_after - seats_before) ** 2) - (games_after - games_before) ** 2 / lobbies)
        / lobbies / (lobbies - 1)
    ) AS share_shift_margin,  -- Half the width of the 95% interval of share_shift.
    gain_before,  -- Places by which those seats finished ahead of par in the unchanged game. NULL below the floor.
    gain_after,  -- The same under the change.
    gain_after - gain_before AS gain_shift,  -- What the change adds to the gain.
    count(*) * margin(
        (gained_after - seats_after * gain_after) / games_after
        - (gained_before - seats_before * gain_before) / games_before
    ) AS gain_shift_margin  -- Half the width of the 95% interval of gain_shift.
FROM with_totals
WHERE greatest(games_before, games_after) >= min_games
GROUP BY day, profile, run_seed, change, lobbies, kind, name, games_before, games_after, gain_before, gain_after;
