-- One row per row of battlegrounds_lobby_results from each profile's newest day, for all its run seeds.
CREATE VIEW latest_battlegrounds_lobby_results AS
FROM battlegrounds_lobby_results
QUALIFY day = max(day) OVER (PARTITION BY profile);
