-- One row per action, with its name in place of its id.
-- Unique key: episode_id, t.
CREATE VIEW named_steps AS
SELECT
    episode_id, day, profile, run_seed, game, scenario, policy, variant, model_id, purpose,
    opponent, outcome, t,
    vocabulary.name AS action_name,  -- The action taken, in the game's words.
    reward
FROM steps
JOIN episodes USING (episode_id)
/* LEFT, or the planner pairs each episode with its whole vocabulary first. */
LEFT JOIN vocabulary ON vocabulary.vocabulary_id = episodes.vocabulary_id
    AND vocabulary.kind = 'action' AND vocabulary.id = steps.action
WHERE steps.action IS NOT NULL;
