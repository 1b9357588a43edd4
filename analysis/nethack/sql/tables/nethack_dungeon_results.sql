-- One row per scenario of the dungeon, policy, and monster, role or depth. From evaluation fights.
-- A row splits the fights by one of the three at most, and split says which.
CREATE TABLE nethack_dungeon_results (
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    scenario VARCHAR NOT NULL,
    policy VARCHAR NOT NULL,
    variant VARCHAR NOT NULL,
    model_id VARCHAR,
    split VARCHAR NOT NULL CHECK (split IN ('all', 'monster', 'role', 'depth')),  -- What the row splits the fights by, or all for the total.
    monster VARCHAR NOT NULL,  -- The leader of the foes, or all.
    role VARCHAR NOT NULL,  -- The hero's role, or all.
    depth INTEGER NOT NULL CHECK (depth >= 0),  -- The dungeon level on which the fights began, or 0 for all.
    episodes INTEGER NOT NULL CHECK (episodes >= 1),  -- Fights counted. Those that the engine lost are not.
    failure_rate DOUBLE NOT NULL CHECK (failure_rate BETWEEN 0 AND 1),  -- The fraction of fights that ended in a death or a timeout.
    ci_low DOUBLE NOT NULL CHECK (ci_low BETWEEN 0 AND 1),  -- Lower end of the 95% Wilson interval of failure_rate.
    ci_high DOUBLE NOT NULL CHECK (ci_high BETWEEN 0 AND 1),  -- Upper end of the 95% Wilson interval of failure_rate.
    win_rate DOUBLE NOT NULL CHECK (win_rate BETWEEN 0 AND 1),  -- The fraction that ended with every foe dead.
    escape_rate DOUBLE NOT NULL CHECK (escape_rate BETWEEN 0 AND 1),  -- The fraction that ended with the hero and a foe alive, and apart.
    death_rate DOUBLE NOT NULL CHECK (death_rate BETWEEN 0 AND 1),  -- The fraction in which the hero died.
    timeout_rate DOUBLE NOT NULL CHECK (timeout_rate BETWEEN 0 AND 1),  -- The fraction that reached the action cap.
    mean_actions DOUBLE NOT NULL CHECK (mean_actions >= 1),  -- Actions a fight.
    mean_return DOUBLE NOT NULL,  -- Mean undiscounted reward of a fight.
    over_baseline DOUBLE CHECK (over_baseline BETWEEN -1 AND 1),  -- failure_rate less the baseline's, paired by seed. Below 0 is better.
    over_baseline_margin DOUBLE,  -- Half the width of that difference's 95% interval.
    over_expert DOUBLE CHECK (over_expert BETWEEN -1 AND 1),  -- failure_rate less the scripted expert's, paired by seed. Below 0 is better.
    over_expert_margin DOUBLE,  -- Half the width of that difference's 95% interval.
    PRIMARY KEY (day, profile, run_seed, scenario, policy, variant, monster, role, depth)
);
