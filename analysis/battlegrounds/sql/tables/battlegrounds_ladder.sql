-- One row per rung of a run's ladder: value networks that shared lobbies, each choosing without search.
CREATE TABLE battlegrounds_ladder (
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    rung VARCHAR NOT NULL CHECK (rung IN ('anchor', 'earlier_champion', 'champion', 'trained')),  -- The anchor is the network of commit 2b498fb. The champion is the one before the run.
    model_id VARCHAR NOT NULL,  -- The network. One that is on a lower rung already has no second row.
    lobbies INTEGER NOT NULL CHECK (lobbies >= 2),  -- Lobbies played, on evaluation seeds.
    mean_place DOUBLE NOT NULL CHECK (mean_place BETWEEN 1 AND 8),  -- Of its seats in them.
    elo DOUBLE NOT NULL,  -- Its rating, with the anchor at 0. A lead of 100 outlasts the other player in 64% of lobbies.
    elo_margin DOUBLE NOT NULL CHECK (elo_margin >= 0),  -- Half the width of the 95% interval of elo.
    PRIMARY KEY (day, profile, run_seed, rung)
);
