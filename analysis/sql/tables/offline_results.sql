-- One row per offline model and policy that played its data, with data_policy all for the whole data.
CREATE TABLE offline_results (
    model_id VARCHAR NOT NULL,  -- The offline model.
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    game VARCHAR NOT NULL,
    scenario VARCHAR NOT NULL,
    policy VARCHAR NOT NULL,  -- The offline learner.
    variant VARCHAR NOT NULL,
    data_set VARCHAR,  -- The standard set or the export that it learned from. NULL for the warehouse's episodes.
    data_policy VARCHAR NOT NULL,  -- A policy that played the data, or all.
    data_variant VARCHAR NOT NULL,  -- That policy's variant, or all.
    data_kind VARCHAR NOT NULL,  -- script, trained model, search, search with a trained model, or user's policy. For all, each that occurs.
    data_model_id VARCHAR,  -- The stored model that played, if it was a single one.
    data_episodes INTEGER NOT NULL CHECK (data_episodes >= 1),  -- Its episodes in the data, before best_share drops any.
    data_steps BIGINT NOT NULL CHECK (data_steps >= 1),  -- The actions in them.
    measure VARCHAR NOT NULL,  -- What the scores are: win rate, survival rate, mean place or mean return.
    data_score DOUBLE NOT NULL,  -- Its score in those episodes.
    data_score_margin DOUBLE,  -- Half the width of data_score's 95% interval.
    is_best BOOLEAN NOT NULL,  -- Whether no other policy of the data has a better data_score. False for all.
    episodes INTEGER NOT NULL CHECK (episodes >= 0),  -- The model's evaluation episodes against the opponents that its data has.
    score DOUBLE,  -- The model's score in them.
    score_margin DOUBLE,  -- Half the width of score's 95% interval.
    over_data DOUBLE,  -- By how much score is better than data_score. Above 0 is better, for places too.
    over_data_margin DOUBLE,  -- Half the width of over_data's 95% interval, with the luck of both sides' episodes.
    PRIMARY KEY (model_id, data_policy, data_variant)
);
