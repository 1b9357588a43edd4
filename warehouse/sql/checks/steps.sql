-- lag() OVER () streams in file order, so memory does not grow with the batch.
WITH in_order AS (
    SELECT
        *,
        CASE WHEN episode_id = lag(episode_id) OVER () THEN lag(t) OVER () + 1 ELSE 0 END AS due
    FROM steps
), sizes AS (
    SELECT
        vocabulary_id,
        count(*) FILTER (kind = 'feature') AS feature_count,
        count(*) FILTER (kind = 'action') AS action_count
    FROM vocabulary
    GROUP BY ALL
), owners AS (
    SELECT episode_id, max(steps) AS last, max(feature_count) AS feature_count,
        max(action_count) AS action_count
    FROM episodes JOIN sizes USING (vocabulary_id)
    GROUP BY ALL
)
SELECT
    episode_id,
    t,
    last IS NOT NULL AS "belongs to an episode",
    t = due AS "follows the step before it",
    action IS NULL OR list_contains(legal, action) AS "its action was legal",
    (action IS NULL) = (t = last) AS "has an action unless it is the last",
    CASE WHEN t = last THEN reward IS NULL ELSE isfinite(reward) END
        AS "has a finite reward unless it is the last",
    terminated::INTEGER + truncated::INTEGER = (t = last)::INTEGER
        AS "has one ending if it is the last, else none",
    len(features) = list_count(features) AND len(features) = list_count(feature_values)
        AS "has a value for each feature",
    list_min(features) >= 0 AND list_max(features) < feature_count
        AS "its features are in the vocabulary",
    list_min(feature_values) >= -1 AND list_max(feature_values) <= 1
        AS "its values are between -1 and 1",
    CASE WHEN len(legal) = 0 THEN t = last
        ELSE NOT terminated AND list_min(legal) >= 0 AND list_max(legal) < action_count
    END AS "has legal actions from the vocabulary until it terminates"
FROM in_order LEFT JOIN owners USING (episode_id)
