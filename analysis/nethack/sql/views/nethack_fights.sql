-- One row per evaluation fight that the engine finished, with its details as columns.
-- The fights of training and selection are in episodes.
-- In the dungeon, weapon and carried are NULL, and nethack_dungeon_fights has more.
-- Unique key: episode_id.
CREATE VIEW nethack_fights AS
SELECT
    episode_id, day, profile, run_seed, scenario, policy, variant, model_id, purpose, seed,
    opponent AS monster,  -- The monster's name.
    outcome,
    outcome = 'win' AS won,  -- The monster died.
    steps,
    details ->> 'weapon' AS weapon,  -- The weapon that the hero attacked with most.
    (details -> 'carried')::VARCHAR[] AS carried,  -- The hero's starting items.
    details ->> 'killer' AS cause_of_death  -- In the game's words. NULL if the hero lived.
FROM episodes
WHERE game = 'nethack' AND purpose = 'evaluation' AND outcome <> 'engine_error';
