-- One row per profile, run seed and scenario: the present champion.
-- Unique key: profile, run_seed, scenario.
CREATE VIEW latest_champions AS
FROM champions
QUALIFY 1 = row_number() OVER (PARTITION BY profile, run_seed, scenario ORDER BY day DESC);
