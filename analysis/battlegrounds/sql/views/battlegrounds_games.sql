-- One row per seat that a policy played in a whole evaluation game, with its details as columns.
-- The games of training and selection are in episodes.
-- Unique key: episode_id.
CREATE VIEW battlegrounds_games AS
SELECT
    episode_id, day, profile, run_seed, policy, variant, model_id, purpose, seed,
    opponent AS field,
    (details ->> 'place')::INTEGER AS place,  -- From 1, the winner, to 8.
    details ->> 'hero' AS hero,  -- The policy's hero.
    (details ->> 'turns')::INTEGER AS turns,  -- Turns that it lasted.
    (details ->> 'tier')::INTEGER AS tier,  -- Its last tavern tier.
    (details -> 'tribes')::VARCHAR[] AS tribes,  -- The tribes in the game's pool.
    (details -> 'board')::VARCHAR[] AS board  -- The minions of its last board, from the left.
FROM episodes
WHERE game = 'battlegrounds' AND scenario = 'lobby' AND purpose = 'evaluation' AND outcome <> 'engine_error';
