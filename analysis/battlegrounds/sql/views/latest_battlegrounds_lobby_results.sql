-- One row per row of battlegrounds_lobby_results from each profile's newest day, for all its run seeds.
-- Unique key: profile, run_seed, policy, variant, field.
CREATE VIEW latest_battlegrounds_lobby_results AS
FROM battlegrounds_lobby_results
QUALIFY day = max(day) OVER (PARTITION BY profile);
