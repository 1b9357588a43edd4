-- One row per run and scenario: the champion of that profile and run seed, after the run's challenge.
CREATE TABLE champions (
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    game VARCHAR NOT NULL,
    scenario VARCHAR NOT NULL,
    policy VARCHAR NOT NULL,  -- The learner that made the champion.
    variant VARCHAR NOT NULL,
    model_id VARCHAR NOT NULL,  -- The champion, as in `arenalab.load_policy`.
    scenario_id VARCHAR NOT NULL,
    lineage JSON NOT NULL,  -- What the champion learned from. Empty for a packaged model.
    promoted BOOLEAN NOT NULL,  -- The challenger took the title in this run.
    challenger_id VARCHAR NOT NULL,  -- The run's model with the best mean return on selection seeds. In the dungeon, with the fewest failures.
    defender_id VARCHAR,  -- The champion before this run. NULL if there was none that can play this scenario.
    paired_episodes INTEGER NOT NULL,  -- Fresh selection seeds that both played.
    gain DOUBLE,  -- The challenger's mean return less the defender's. In the dungeon, the defender's failure rate less the challenger's.
    gain_margin DOUBLE,  -- Half the width of gain's 95% interval. Promotion needs gain above it.
    PRIMARY KEY (day, profile, run_seed, scenario)
);
