-- One row per row of battlegrounds_turn_results from each profile's newest day, for all its run seeds.
CREATE VIEW latest_battlegrounds_turn_results AS
FROM battlegrounds_turn_results
QUALIFY day = max(day) OVER (PARTITION BY profile);
