-- One row per observation. An episode of T actions has T + 1 rows, and the last has no action.
-- Old rows go with keep_step_days.
CREATE TABLE steps (
    episode_id VARCHAR NOT NULL,
    t INTEGER NOT NULL,  -- Actions taken before this observation.
    features INTEGER[] NOT NULL,  -- Ids of the features that are not zero.
    feature_values FLOAT[] NOT NULL,  -- Their values, in the same order.
    legal INTEGER[] NOT NULL,  -- Ids of the legal actions. Empty once the episode has terminated.
    action INTEGER,  -- The id of the action taken here. NULL in the last row.
    reward FLOAT,  -- What that action earned. NULL in the last row.
    terminated BOOLEAN NOT NULL,  -- The game ended by its rules. Only in the last row.
    truncated BOOLEAN NOT NULL,  -- The action cap or an engine error cut it short. Only in the last row.
    PRIMARY KEY (episode_id, t)
);
