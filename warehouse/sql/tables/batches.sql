-- One row per batch: what one asset wrote for one day, profile and run seed.
CREATE TABLE batches (
    batch_id VARCHAR PRIMARY KEY,  -- Names the batch, and its folder if it is in quarantine.
    asset VARCHAR NOT NULL,  -- The Dagster asset that wrote it.
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    profile_hash VARCHAR NOT NULL,  -- A hash of all the profile's settings.
    status VARCHAR NOT NULL,  -- published, or quarantined if the asset's last attempt failed validation.
    written_at TIMESTAMP NOT NULL,  -- When, in UTC.
    stale BOOLEAN NOT NULL,  -- Whether the rows or the code of yours that it was computed from have changed since, or it lost rows to damage.
    scenario_ids VARCHAR[] NOT NULL,  -- The versions of scenarios that its episodes were played in.
    package_version VARCHAR NOT NULL,  -- The version of ArenaLab that wrote it. Empty before 0.2.0.
    package_commit VARCHAR NOT NULL,  -- The commit of that ArenaLab, if it is known.
    user_code JSON NOT NULL  -- By name, a hash of each algorithm or policy of yours that made it.
);
