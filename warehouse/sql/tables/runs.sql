-- One row per attempt to run a day, profile and run seed, and per night that the schedule missed.
CREATE TABLE runs (
    run_id VARCHAR PRIMARY KEY,  -- Dagster's id of the run, if it got as far as having one.
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    launched_by VARCHAR NOT NULL,  -- command, schedule or ui.
    status VARCHAR NOT NULL,  -- running, succeeded, failed, interrupted, killed or missed.
    started_at TIMESTAMP NOT NULL,  -- When it started, in UTC.
    ended_at TIMESTAMP,  -- When it ended, in UTC. Nobody sees the end of a run that is killed.
    assets VARCHAR[] NOT NULL,  -- The assets that it set out to materialise.
    error VARCHAR  -- Why it did not succeed.
);
