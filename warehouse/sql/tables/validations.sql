-- One row per expectation that a batch was checked against.
CREATE TABLE validations (
    batch_id VARCHAR NOT NULL,
    asset VARCHAR NOT NULL,
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    table_name VARCHAR NOT NULL,  -- The table whose new rows were checked, or user_code.
    expectation VARCHAR NOT NULL,  -- What must hold.
    severity VARCHAR NOT NULL,  -- error: a failure keeps the whole batch unpublished. warning: drift, or a failure of your code.
    success BOOLEAN NOT NULL,  -- Whether it held.
    checked_rows BIGINT NOT NULL,  -- Rows that were checked.
    failed_rows BIGINT NOT NULL,  -- Rows that broke it.
    offending VARCHAR[] NOT NULL,  -- The keys of up to 20 of those rows.
    PRIMARY KEY (batch_id, table_name, expectation)
);
