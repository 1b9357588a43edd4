-- One row per balance change in each profile's newest study: what it does to whole lobbies, paired by seed.
-- Unique key: profile, run_seed, change.
CREATE VIEW battlegrounds_balance_summary AS
WITH played AS (
    SELECT day, profile, run_seed, change, seed, max(turns) AS turns, list(place ORDER BY seat) AS places
    FROM battlegrounds_study_seats
    SEMI JOIN latest_battlegrounds_studies USING (day, profile, run_seed)
    GROUP BY day, profile, run_seed, change, seed
)
SELECT
    day, profile, run_seed, changed.change,
    count(*) AS lobbies,
    avg((changed.places <> unchanged.places)::INTEGER) AS reordered_rate,  -- The fraction of lobbies in which some seat's place differs.
    avg(unchanged.turns) AS turns_before,  -- The mean length of a lobby in the unchanged game.
    avg(changed.turns - unchanged.turns) AS turns_shift,  -- What the change adds to it.
    margin(changed.turns - unchanged.turns) AS turns_shift_margin  -- Half the width of the 95% interval of turns_shift.
FROM played AS changed
JOIN played AS unchanged USING (day, profile, run_seed, seed)
WHERE changed.change <> 'unchanged' AND unchanged.change = 'unchanged'
GROUP BY day, profile, run_seed, changed.change;
