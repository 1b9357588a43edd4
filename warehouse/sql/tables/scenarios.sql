-- One row per version of a scenario that has been played.
CREATE TABLE scenarios (
    scenario_id VARCHAR PRIMARY KEY,
    game VARCHAR NOT NULL,
    scenario VARCHAR NOT NULL,
    settings JSON NOT NULL,  -- Every setting of the scenario, defaults included.
    engine_version VARCHAR NOT NULL,
    vocabulary_id VARCHAR NOT NULL,
    max_features INTEGER NOT NULL CHECK (max_features >= 1),  -- The most features that an observation can have.
    max_legal INTEGER NOT NULL CHECK (max_legal >= 1),  -- The most actions that can be legal at once.
    max_steps INTEGER NOT NULL CHECK (max_steps >= 1)  -- The cap on an episode's actions.
);
