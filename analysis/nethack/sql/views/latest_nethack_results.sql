-- One row per row of nethack_results from each profile's newest day, for all its run seeds.
-- Unique key: profile, run_seed, scenario, policy, variant, monster.
CREATE VIEW latest_nethack_results AS
FROM nethack_results
QUALIFY day = max(day) OVER (PARTITION BY profile);
