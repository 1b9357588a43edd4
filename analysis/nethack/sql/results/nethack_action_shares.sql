WITH won AS (
    SELECT *, unnest([opponent, 'all']) AS monster
    FROM run_episodes
    WHERE purpose = 'evaluation' AND outcome = 'win'
        AND (details ->> 'depth') IS NULL  -- an action in the dungeon names a row, not an item
), totals AS (
    SELECT scenario, policy, variant, monster, count(*) AS wins FROM won GROUP BY ALL
), actions AS (
    SELECT
        vocabulary_id, id AS action,
        nullif(regexp_extract(array_to_string(parts, ','), ':class (\w+)', 1), '') AS item_class,
        CASE item_class
            WHEN 'projectile' THEN 'fire a projectile'
            WHEN 'launcher' THEN 'equip a ranged weapon'
            ELSE replace(replace(name, ' uncursed', ''), ' +0', '')
        END AS action_name
    FROM vocabulary
    WHERE kind = 'action'
), counts AS (
    SELECT
        day, profile, run_seed, scenario, policy, variant, model_id, monster, action_name,
        item_class, count(DISTINCT episode_id) AS wins_with_action
    FROM won
    JOIN (SELECT DISTINCT episode_id, action FROM run_steps) USING (episode_id)
    -- LEFT, or the planner pairs each fight with its whole vocabulary first.
    LEFT JOIN actions USING (vocabulary_id, action)
    WHERE action IS NOT NULL
    GROUP BY ALL
), shares AS (
    SELECT
        *,
        wins_with_action / sum(wins_with_action) OVER (
            PARTITION BY scenario, policy, variant, monster
        ) AS share
    FROM counts JOIN totals USING (scenario, policy, variant, monster)
)
SELECT
    *,
    share < 0.03 AND max(share) FILTER (monster = 'all') OVER same_action < 0.03 AS is_other
FROM shares
WINDOW same_action AS (PARTITION BY scenario, policy, variant, action_name)
ORDER BY scenario, policy, variant, monster, share DESC, action_name
