-- One row per feature and per action of each vocabulary.
CREATE TABLE vocabulary (
    vocabulary_id VARCHAR NOT NULL,
    kind VARCHAR NOT NULL CHECK (kind IN ('feature', 'action')),  -- feature or action.
    id INTEGER NOT NULL,  -- The id that stands in steps.
    name VARCHAR NOT NULL,  -- Its name in the game's words.
    parts VARCHAR[] NOT NULL,  -- What it shares with related terms, such as verb:zap.
    PRIMARY KEY (vocabulary_id, kind, id)
);
