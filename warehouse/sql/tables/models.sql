-- One row per trained model.
CREATE TABLE models (
    model_id VARCHAR PRIMARY KEY,  -- A hash of the model's file, as in `arenalab.load_policy`.
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    game VARCHAR NOT NULL,
    scenario VARCHAR NOT NULL,
    policy VARCHAR NOT NULL,
    variant VARCHAR NOT NULL,
    learning VARCHAR NOT NULL CHECK (learning IN ('online', 'offline')),  -- online or offline.
    path VARCHAR NOT NULL,  -- The model's file, relative to the home folder.
    scenario_id VARCHAR NOT NULL,
    settings JSON NOT NULL,  -- Every hyperparameter, defaults included.
    lineage JSON NOT NULL,  -- What made it: its data (the view model_episodes lists the episodes), package_version, package_commit, and user_code, the hash of your algorithm.
    training_steps BIGINT NOT NULL CHECK (training_steps >= 1),  -- Actions that it played online, or that its offline data holds.
    estimated_return DOUBLE,  -- Fitted-Q estimate of its discounted return, where one was made.
    training_seconds DOUBLE NOT NULL CHECK (training_seconds >= 0)  -- Wall-clock time of the training.
);
