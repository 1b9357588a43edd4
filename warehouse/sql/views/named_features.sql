-- One row per feature of an observation that is not zero, with its name in place of its id.
-- Unique key: episode_id, t, feature_name.
CREATE VIEW named_features AS
SELECT
    episode_id, t,
    vocabulary.name AS feature_name,  -- What the policy saw, in the game's words.
    feature_value  -- From -1 to 1.
FROM (
    SELECT episode_id, t, unnest(features) AS id, unnest(feature_values) AS feature_value FROM steps
)
JOIN episodes USING (episode_id)
/* LEFT, or the planner pairs each episode with its whole vocabulary first. */
LEFT JOIN (FROM vocabulary WHERE kind = 'feature') AS vocabulary USING (vocabulary_id, id);
