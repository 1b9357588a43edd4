-- One row per policy and turn, over the games. Run seeds share recorded games, which count once.
WITH games AS (
    SELECT
        day, profile, source, protocol, policy, variant, turn, game_id,
        avg(COLUMNS('^(win|loss|damage_dealt|damage_taken)$'))
    FROM battlegrounds_turn_results
    GROUP BY day, profile, source, protocol, policy, variant, turn, game_id
)
SELECT
    day, profile, source, protocol, policy, variant, turn,
    avg(games.win) AS win, t_margin(games.win) AS win_margin,
    avg(games.loss) AS loss, t_margin(games.loss) AS loss_margin,
    avg(games.damage_dealt) AS damage_dealt, t_margin(games.damage_dealt) AS damage_dealt_margin,
    avg(games.damage_taken) AS damage_taken, t_margin(games.damage_taken) AS damage_taken_margin
FROM games
GROUP BY day, profile, source, protocol, policy, variant, turn
