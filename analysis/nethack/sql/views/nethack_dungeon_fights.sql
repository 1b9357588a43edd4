-- One row per evaluation fight in the dungeon that the engine finished, with its details as columns.
-- Unique key: episode_id.
CREATE VIEW nethack_dungeon_fights AS
SELECT
    episode_id, day, profile, run_seed, scenario, policy, variant, model_id, purpose, seed,
    opponent AS monster,  -- The leader of the foes.
    outcome,
    outcome IN ('death', 'timeout') AS failed,  -- The hero died, or reached the action cap.
    steps, total_reward,
    (details -> 'foes')::VARCHAR[] AS foes,  -- The monsters that had to be beaten, the leader first.
    details ->> 'role' AS role,  -- The hero's role.
    details ->> 'race' AS race,  -- The hero's race.
    (details ->> 'depth')::INTEGER AS depth,  -- The dungeon level on which the fight began.
    (details ->> 'mines')::BOOLEAN AS mines,  -- It began in the Gnomish Mines.
    (details ->> 'level')::INTEGER AS hero_level,  -- The hero's experience level at the start.
    (details ->> 'armor_class')::INTEGER AS armor_class,  -- At the start.
    (details ->> 'max_health')::INTEGER AS max_health,  -- At the start.
    (details ->> 'starting_health')::INTEGER AS starting_health,  -- Below max_health if the hero began wounded.
    (details ->> 'health')::INTEGER AS final_health,  -- 0 after a death.
    details ->> 'hunger' AS hunger,  -- At the start: satiated, not hungry, hungry, weak or fainting.
    (details ->> 'pet')::BOOLEAN AS pet,  -- The hero had one.
    (details ->> 'peaceful_monsters')::INTEGER AS peaceful_monsters,  -- How many stood near at the start.
    (details ->> 'corridor_or_door')::BOOLEAN AS corridor_or_door,  -- The hero stood in one at some time.
    (details ->> 'prayed')::BOOLEAN AS prayed,  -- The hero prayed during the fight.
    details ->> 'killer' AS cause_of_death  -- In the game's words. NULL if the hero lived.
FROM episodes
WHERE game = 'nethack' AND purpose = 'evaluation' AND outcome <> 'engine_error'
    AND (details ->> 'depth') IS NOT NULL;
