-- One row per row of nethack_dungeon_results from each profile's newest day, for all its run seeds.
-- Unique key: profile, run_seed, scenario, policy, variant, monster, role, depth.
CREATE VIEW latest_nethack_dungeon_results AS
FROM nethack_dungeon_results
QUALIFY day = max(day) OVER (PARTITION BY profile);
