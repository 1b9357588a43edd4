-- One row per game that a run's study played: the unchanged one, and each balance change.
CREATE TABLE battlegrounds_studies (
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    change VARCHAR NOT NULL,  -- The balance change's name in the profile, or unchanged.
    settings JSON NOT NULL,  -- What it changes.
    bot VARCHAR NOT NULL,  -- Who played all eight seats: expert, greedy or mcts. The figures say what works for it.
    lobbies INTEGER NOT NULL CHECK (lobbies >= 2),  -- Lobbies played, on the same seeds under every change.
    forced_heroes VARCHAR[] NOT NULL,  -- The heroes that were dealt in every lobby.
    min_games INTEGER NOT NULL CHECK (min_games >= 2),  -- The floor: what fewer seats held is in no tier list.
    PRIMARY KEY (day, profile, run_seed, change)
);
