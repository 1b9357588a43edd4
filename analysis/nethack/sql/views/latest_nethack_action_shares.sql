-- One row per row of nethack_action_shares from each profile's newest day, for all its run seeds.
-- Unique key: profile, run_seed, scenario, policy, variant, monster, action_name.
CREATE VIEW latest_nethack_action_shares AS
FROM nethack_action_shares
QUALIFY day = max(day) OVER (PARTITION BY profile);
