-- One row per scenario, policy and monster, with monster all for the total. From evaluation fights.
CREATE TABLE nethack_results (
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    scenario VARCHAR NOT NULL,
    policy VARCHAR NOT NULL,
    variant VARCHAR NOT NULL,
    model_id VARCHAR,
    monster VARCHAR NOT NULL,  -- The monster's name, or all.
    episodes INTEGER NOT NULL CHECK (episodes >= 1),  -- Fights counted. Those that the engine lost are not.
    win_rate DOUBLE NOT NULL CHECK (win_rate BETWEEN 0 AND 1),  -- The fraction of fights that ended with the monster dead.
    ci_low DOUBLE NOT NULL CHECK (ci_low BETWEEN 0 AND 1),  -- Lower end of the 95% Wilson interval of win_rate.
    ci_high DOUBLE NOT NULL CHECK (ci_high BETWEEN 0 AND 1),  -- Upper end of the 95% Wilson interval of win_rate.
    mean_actions DOUBLE NOT NULL CHECK (mean_actions >= 1),  -- Actions a fight.
    death_rate DOUBLE NOT NULL CHECK (death_rate BETWEEN 0 AND 1),  -- The fraction of fights in which the hero died.
    timeout_rate DOUBLE NOT NULL CHECK (timeout_rate BETWEEN 0 AND 1),  -- The fraction of fights that reached the action cap.
    mean_return DOUBLE NOT NULL,  -- Mean undiscounted reward of a fight.
    engine_errors INTEGER NOT NULL,  -- Fights that the engine lost.
    over_baseline DOUBLE CHECK (over_baseline BETWEEN -1 AND 1),  -- win_rate less the baseline's, paired by seed.
    over_baseline_margin DOUBLE,  -- Half the width of that difference's 95% interval.
    over_expert DOUBLE CHECK (over_expert BETWEEN -1 AND 1),  -- win_rate less the scripted expert's, paired by seed.
    over_expert_margin DOUBLE,  -- Half the width of that difference's 95% interval.
    PRIMARY KEY (day, profile, run_seed, scenario, policy, variant, monster)
);
