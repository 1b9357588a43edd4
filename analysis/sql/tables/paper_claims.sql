-- One row per claim of a paper, tested against one run.
CREATE TABLE paper_claims (
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    paper VARCHAR NOT NULL CHECK (paper IN ('nethack', 'battlegrounds')),  -- nethack: Campbell and Verbrugge, 2017. battlegrounds: Zolboot and others, 2022.
    number INTEGER NOT NULL CHECK (number >= 1),  -- The claim's place in the list of its paper's claims.
    claim VARCHAR NOT NULL,  -- What the paper claims, in our words.
    reported VARCHAR NOT NULL,  -- The paper's own figure or finding.
    measured VARCHAR,  -- Ours, with 95% intervals in brackets. NULL if untested.
    verdict VARCHAR NOT NULL CHECK (verdict IN ('holds', 'fails', 'inconclusive', 'untested')),  -- holds, fails, inconclusive if the interval allows both, or untested.
    method VARCHAR NOT NULL,  -- How the claim was tested.
    reason VARCHAR,  -- What the run lacks, if untested.
    PRIMARY KEY (day, profile, run_seed, paper, claim)
);
