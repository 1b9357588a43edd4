-- One row per episode: one player's fight or game, from its start to its end.
CREATE TABLE episodes (
    episode_id VARCHAR PRIMARY KEY,  -- Names the episode, as in `arenalab replay`.
    day DATE NOT NULL,  -- The partition that the row belongs to.
    profile VARCHAR NOT NULL,  -- The name of the run's profile.
    run_seed BIGINT NOT NULL,  -- The run's seed, from which its other seeds derive.
    game VARCHAR NOT NULL,  -- The game that was played.
    scenario VARCHAR NOT NULL,  -- One of the game's scenarios, or a name from the profile.
    policy VARCHAR NOT NULL,  -- Who played. expert is always a script.
    variant VARCHAR NOT NULL,  -- default, or the name of another data mix or set of hyperparameters.
    model_id VARCHAR,  -- The trained model that played. NULL for scripts, searches and training episodes.
    purpose VARCHAR NOT NULL,  -- behaviour, online, selection or evaluation. No two share a seed.
    seed BIGINT NOT NULL CHECK (seed >= 0),  -- With the scenario and the actions, determines the whole episode.
    opponent VARCHAR NOT NULL,  -- The monster, or the policy in the other seats.
    outcome VARCHAR NOT NULL,  -- How it ended. engine_error marks a lost game, which no result counts.
    steps INTEGER NOT NULL CHECK (steps >= 1),  -- Actions taken.
    total_reward DOUBLE NOT NULL,  -- The undiscounted sum of the rewards.
    details JSON NOT NULL,  -- Facts of the episode in the game's words.
    scenario_id VARCHAR NOT NULL,  -- A hash of the scenario's settings, engine version and vocabulary.
    engine_version VARCHAR NOT NULL,  -- Changes whenever a seed and its actions could play out differently.
    vocabulary_id VARCHAR NOT NULL  -- The vocabulary that gives feature ids and action ids their names.
);
