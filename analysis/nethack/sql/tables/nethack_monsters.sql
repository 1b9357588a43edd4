-- One row per scenario and monster of a run's evaluation, with the difficulty that NetHack gives it.
CREATE TABLE nethack_monsters (
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    scenario VARCHAR NOT NULL,
    monster VARCHAR NOT NULL,  -- The monster's name.
    difficulty INTEGER NOT NULL CHECK (difficulty >= 0),  -- NetHack's own rating, which decides how deep the monster is made.
    hero_level INTEGER NOT NULL CHECK (hero_level BETWEEN 1 AND 30),  -- The hero's experience level against it.
    PRIMARY KEY (day, profile, run_seed, scenario, monster)
);
