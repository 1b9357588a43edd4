-- One row per logged point of a training.
CREATE TABLE training_curves (
    model_id VARCHAR NOT NULL,  -- The model that the training produced.
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    game VARCHAR NOT NULL,
    scenario VARCHAR NOT NULL,
    policy VARCHAR NOT NULL,
    variant VARCHAR NOT NULL,
    metric VARCHAR NOT NULL,  -- What was measured.
    step BIGINT NOT NULL CHECK (step >= 0),  -- Actions played so far online, or updates so far offline.
    value DOUBLE NOT NULL,  -- The measurement.
    PRIMARY KEY (model_id, metric, step)
);
