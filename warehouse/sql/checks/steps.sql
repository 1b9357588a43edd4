-- A step's place comes from its row number and not from a window, which would use only one core.
WITH starts AS (
    SELECT episode_id, file_index, min(file_row_number) AS first_row
    FROM steps
    GROUP BY ALL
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
    steps.episode_id,
    t,
    last IS NOT NULL AS "belongs to an episode",
    t = file_row_number - first_row AND t <= coalesce(last, t) AS "follows the step before it",
    action IS NULL OR list_contains(legal, action) AS "its action was legal",
    (action IS NULL) = (t = last) AS "has an action unless it is the last",
    CASE WHEN t = last THEN reward IS NULL ELSE isfinite(reward) END
        AS "has a finite reward unless it is the last",
    terminated::INTEGER + truncated::INTEGER = (t = last)::INTEGER
        AS "has one ending if it is the last, else none",
    len(features) = len(feature_values) AND list_position(features, NULL) IS NULL
        AND list_position(feature_values, NULL) IS NULL AS "has a value for each feature",
    list_min(features) >= 0 AND list_max(features) < feature_count
        AS "its features are in the vocabulary",
    list_min(feature_values) >= -1 AND list_max(feature_values) <= 1
        AS "its values are between -1 and 1",
    CASE WHEN len(legal) = 0 THEN t = last
        ELSE NOT terminated AND list_min(legal) >= 0 AND list_max(legal) < action_count
    END AS "has legal actions from the vocabulary until it terminates"
FROM steps
JOIN (FROM starts LEFT JOIN owners USING (episode_id)) AS episode
    ON steps.episode_id IS NOT DISTINCT FROM episode.episode_id
    AND steps.file_index = episode.file_index
