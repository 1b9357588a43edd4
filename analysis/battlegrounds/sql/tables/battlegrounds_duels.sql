-- One row per lobby of a duel for the value network's title. Each network has four seats.
CREATE TABLE battlegrounds_duels (
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    seed BIGINT NOT NULL CHECK (seed >= 0),  -- The lobby's seed, which is a selection seed.
    challenger_id VARCHAR NOT NULL,  -- The network that the run trained.
    defender_id VARCHAR NOT NULL,  -- The champion before the run.
    challenger_place DOUBLE NOT NULL CHECK (challenger_place BETWEEN 2.5 AND 6.5),  -- The mean place of the challenger's seats.
    defender_place DOUBLE NOT NULL CHECK (defender_place BETWEEN 2.5 AND 6.5),  -- The mean place of the defender's seats.
    PRIMARY KEY (day, profile, run_seed, seed)
);
