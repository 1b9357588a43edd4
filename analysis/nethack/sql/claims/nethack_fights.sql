-- What the claims need of each evaluation fight of the paper's two policies.
WITH fights AS (
    FROM run_episodes
    WHERE purpose = 'evaluation' AND outcome <> 'engine_error'
        AND policy IN ('baseline', 'dqn_paper') AND variant = 'default'
), actions AS (
    SELECT
        vocabulary_id, id AS action, name,
        list_has_any(parts, ['equip:class weapon', 'equip:class launcher']) AS wields
    FROM vocabulary
    WHERE kind = 'action'
), taken AS (
    SELECT
        episode_id, t, name, wields,
        min(t) FILTER (name = 'attack' OR name LIKE 'fire %') OVER (PARTITION BY episode_id) AS blow
    FROM fights
    JOIN run_steps USING (episode_id)
    -- LEFT, or the planner pairs each fight with its whole vocabulary first.
    LEFT JOIN actions USING (vocabulary_id, action)
    WHERE action IS NOT NULL
), habits AS (
    SELECT
        episode_id,
        bool_or(name = 'approach') AS approached,
        bool_or(name LIKE 'line up %') AS lined_up,
        bool_or(name = 'move randomly') AS moved_randomly,
        bool_or(name LIKE 'zap %') AS zapped,
        count(*) FILTER (wields AND t < coalesce(blow, t + 1)) > 1 AS cycled_weapons
    FROM taken
    GROUP BY episode_id
)
SELECT
    scenario, policy, opponent AS monster, outcome, outcome = 'win' AS won, steps,
    details ->> 'weapon' AS weapon, (details -> 'carried')::VARCHAR[] AS carried,
    habits.* EXCLUDE (episode_id)
FROM fights JOIN habits USING (episode_id)
