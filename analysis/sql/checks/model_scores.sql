SELECT
    *,
    (selection_episodes = 0) = (selection_return IS NULL)
        AND (evaluation_episodes = 0) = (real_return IS NULL) AS "has a return where it has episodes",
    isfinite(coalesce(estimated_return, 0) + coalesce(real_return, 0)) AS "its returns are finite"
FROM model_scores
