-- One row per profile and scenario: the present champion.
CREATE VIEW latest_champions AS
FROM champions
QUALIFY 1 = row_number() OVER (PARTITION BY profile, scenario ORDER BY day DESC, run_seed DESC);
