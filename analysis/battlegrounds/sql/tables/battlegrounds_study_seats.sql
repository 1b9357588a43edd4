-- One row per seat of a study's lobby, in which one bot played all eight.
CREATE TABLE battlegrounds_study_seats (
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    change VARCHAR NOT NULL,
    seed BIGINT NOT NULL,  -- The lobby's seed, which pairs it with the same lobby under another change.
    seat INTEGER NOT NULL CHECK (seat BETWEEN 0 AND 7),  -- From 0, in the order that the seats shop.
    hero VARCHAR NOT NULL,  -- The hero that it was dealt.
    place INTEGER NOT NULL CHECK (place BETWEEN 1 AND 8),  -- From 1, the winner, to 8.
    turns INTEGER NOT NULL CHECK (turns >= 1),  -- Turns that it lasted.
    tribes VARCHAR[] NOT NULL,  -- The tribes in the lobby's pool.
    bought VARCHAR[][] NOT NULL,  -- For each turn, the minions that it bought from the tavern.
    compositions VARCHAR[] NOT NULL,  -- For each turn, the board that it took into battle: a tribe, menagerie or mixed.
    PRIMARY KEY (day, profile, run_seed, change, seed, seat)
);
