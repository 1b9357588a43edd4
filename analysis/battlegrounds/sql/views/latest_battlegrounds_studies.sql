-- One row per row of battlegrounds_studies from each profile's newest day, for all its run seeds.
-- Unique key: profile, run_seed, change.
CREATE VIEW latest_battlegrounds_studies AS
FROM battlegrounds_studies
QUALIFY day = max(day) OVER (PARTITION BY profile);
