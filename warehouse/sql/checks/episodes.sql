WITH logged AS (
    SELECT episode_id, count(*) AS observations, count(*) FILTER (t = 0) AS starts,
        sum(reward) AS reward
    FROM steps
    GROUP BY ALL
)
SELECT
    episodes.* EXCLUDE (details),
    json_valid(details) AS "its details are JSON",
    observations = steps + 1 AND starts = 1 AS "has each observation once, the last included",
    abs(reward - total_reward) <= 1e-4 * (1 + abs(total_reward)) AS "its rewards add up",
    steps <= max_steps AS "is within its scenario's action cap"
FROM episodes
LEFT JOIN logged USING (episode_id)
LEFT JOIN (SELECT scenario_id, max_steps FROM scenarios) USING (scenario_id)
