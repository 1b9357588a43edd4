-- One row per row of battlegrounds_turn_results from each profile's newest day, for all its run seeds.
-- Unique key: profile, run_seed, source, protocol, game_id, turn, policy, variant.
CREATE VIEW latest_battlegrounds_turn_results AS
FROM battlegrounds_turn_results
QUALIFY day = max(day) OVER (PARTITION BY profile);
