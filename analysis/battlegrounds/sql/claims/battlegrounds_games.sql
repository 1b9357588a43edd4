-- One row per game and search: its means and its rival's over the turns up to 6 that both played.
WITH turns AS (
    FROM battlegrounds_turn_results
    WHERE (day, profile, run_seed) = ($day, $profile, $run_seed) AND variant = 'default' AND turn <= 6
)
SELECT
    source, protocol, search.policy, game_id,
    avg(search.win) AS win, avg(rival.win) AS rival_win,
    avg(search.loss) AS loss, avg(rival.loss) AS rival_loss,
    avg(search.damage_dealt) AS damage_dealt, avg(rival.damage_dealt) AS rival_damage_dealt,
    avg(search.damage_taken) AS damage_taken, avg(rival.damage_taken) AS rival_damage_taken,
    max(search.tier) AS tier, max(rival.tier) AS rival_tier
FROM turns AS search
JOIN turns AS rival USING (source, protocol, game_id, turn)
WHERE search.policy IN ('mcts_paper', 'mcts')
    AND rival.policy = if(source = 'recorded', 'human', 'expert')
GROUP BY source, protocol, search.policy, game_id
