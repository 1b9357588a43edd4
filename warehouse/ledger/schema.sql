-- ledger.sqlite. All of it follows from the files in data/, from which a repair builds it again.
CREATE TABLE records (  -- A copy of each file in data/records and data/runs.
    path TEXT PRIMARY KEY,
    text BLOB NOT NULL
);

CREATE TABLE batches (
    batch_id TEXT PRIMARY KEY,
    asset TEXT NOT NULL,
    day TEXT NOT NULL,
    profile TEXT NOT NULL,
    run_seed TEXT NOT NULL,
    profile_hash TEXT NOT NULL,
    status TEXT NOT NULL,
    written_at TEXT NOT NULL,
    scenario_ids TEXT NOT NULL,
    package_version TEXT NOT NULL,
    package_commit TEXT NOT NULL,
    user_code TEXT NOT NULL,
    record TEXT NOT NULL,  -- The record that has the whole batch.
    has_lost_files INTEGER NOT NULL,
    stale INTEGER NOT NULL DEFAULT 0,  -- By its inputs alone.
    code TEXT NOT NULL DEFAULT '[]'  -- The hash and files of all user code behind it or its inputs.
);
CREATE INDEX batches_by_run ON batches (day, profile, run_seed);
CREATE INDEX batches_by_asset ON batches (asset, profile, day);
CREATE INDEX batches_by_code ON batches (code);

CREATE TABLE sources (  -- What decides whether a batch is stale.
    batch_id TEXT PRIMARY KEY,
    version TEXT NOT NULL,
    inputs TEXT NOT NULL,
    own_code TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE files (  -- One that no batch publishes or uses is replaced, and waits to be deleted.
    path TEXT PRIMARY KEY,
    digest TEXT,  -- NULL if the file is named by it.
    publishers INTEGER NOT NULL DEFAULT 0,
    users INTEGER NOT NULL DEFAULT 0,
    changed_in INTEGER NOT NULL  -- The number of the last record that changed those counts.
) WITHOUT ROWID;

CREATE TABLE episode_index (  -- Filled when first needed.
    batch_id TEXT PRIMARY KEY,
    counts BLOB NOT NULL,
    keys BLOB NOT NULL
);
