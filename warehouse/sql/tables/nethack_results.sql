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
    episodes INTEGER NOT NULL,  -- Fights counted. Those that the engine lost are not.
    win_rate DOUBLE NOT NULL,  -- The fraction of fights that ended with the monster dead.
    ci_low DOUBLE NOT NULL,  -- Lower end of the 95% Wilson interval of win_rate.
    ci_high DOUBLE NOT NULL,  -- Upper end of the 95% Wilson interval of win_rate.
    mean_actions DOUBLE NOT NULL,  -- Actions a fight.
    death_rate DOUBLE NOT NULL,  -- The fraction of fights in which the hero died.
    timeout_rate DOUBLE NOT NULL,  -- The fraction of fights that reached the action cap.
    mean_return DOUBLE NOT NULL,  -- Mean undiscounted reward of a fight.
    engine_errors INTEGER NOT NULL,  -- Fights that the engine lost.
    over_baseline DOUBLE,  -- win_rate less the baseline's, paired by seed.
    over_baseline_margin DOUBLE,  -- Half the width of that difference's 95% interval.
    over_expert DOUBLE,  -- win_rate less the scripted expert's, paired by seed.
    over_expert_margin DOUBLE,  -- Half the width of that difference's 95% interval.
    PRIMARY KEY (day, profile, run_seed, scenario, policy, variant, monster)
);
