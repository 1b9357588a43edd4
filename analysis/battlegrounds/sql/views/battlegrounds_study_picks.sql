-- One row per seat of each profile's newest study and thing that it picked: its hero, a minion on a turn, or a turn's composition.
-- Unique key: profile, run_seed, change, seed, seat, kind, name, turn.
CREATE VIEW battlegrounds_study_picks AS
WITH seats AS (
    FROM battlegrounds_study_seats
    SEMI JOIN latest_battlegrounds_studies USING (day, profile, run_seed)
), seat_turns AS (
    SELECT
        day, profile, run_seed, change, seed, seat, place,
        unnest(range(1, turns + 1)) AS turn,
        unnest(bought) AS minions,
        unnest(compositions) AS composition
    FROM seats
), with_par AS (
    SELECT *, (count(*) OVER (PARTITION BY day, profile, run_seed, change, seed, turn) + 1) / 2 AS par
    FROM seat_turns
)
SELECT
    day, profile, run_seed, change, seed, seat, place,
    'hero' AS kind,  -- hero, minion or composition.
    hero AS name,  -- Of the hero, the minion or the composition.
    0 AS turn,  -- When the minion was bought or the composition fielded. 0 for a hero.
    4.5::DOUBLE AS par  -- The mean place of the players that were left in its lobby on that turn.
FROM seats
UNION ALL
SELECT day, profile, run_seed, change, seed, seat, place, 'minion', unnest(list_distinct(minions)), turn, par
FROM with_par
UNION ALL
SELECT day, profile, run_seed, change, seed, seat, place, 'composition', composition, turn, par
FROM with_par;
