-- One row per row of paper_claims from each profile's newest day for each paper, for all its run seeds.
-- Unique key: profile, run_seed, paper, claim.
CREATE VIEW latest_paper_claims AS
FROM paper_claims
QUALIFY day = max(day) OVER (PARTITION BY profile, paper);
