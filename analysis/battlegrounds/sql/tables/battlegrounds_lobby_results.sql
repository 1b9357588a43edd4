-- One row per policy and the field of seven that it faced in whole eight-player games.
CREATE TABLE battlegrounds_lobby_results (
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    policy VARCHAR NOT NULL,
    variant VARCHAR NOT NULL,
    model_id VARCHAR,
    field VARCHAR NOT NULL,  -- The bot in the other seven seats.
    games INTEGER NOT NULL CHECK (games >= 1),  -- Games counted.
    mean_place DOUBLE NOT NULL CHECK (mean_place BETWEEN 1 AND 8),  -- From 1, the winner, to 8. Par is 4.5.
    ci_low DOUBLE NOT NULL CHECK (ci_low BETWEEN 1 AND 8),  -- Lower end of the 95% normal interval of mean_place.
    ci_high DOUBLE NOT NULL CHECK (ci_high BETWEEN 1 AND 8),  -- Upper end of the 95% normal interval of mean_place.
    top4_rate DOUBLE NOT NULL CHECK (top4_rate BETWEEN 0 AND 1),  -- The fraction of games finished in the first four.
    first_rate DOUBLE NOT NULL CHECK (first_rate BETWEEN 0 AND 1),  -- The fraction of games won.
    PRIMARY KEY (day, profile, run_seed, policy, variant, field)
);
