-- One row per policy and turn, over the games. Run seeds share recorded games, which count once.
-- Only the run seeds with the settings and code of the newest one are pooled.
WITH alike AS (
    SELECT day, profile, run_seed FROM batches
    WHERE asset = 'battlegrounds_six_turn_episodes' AND status = 'published'
    QUALIFY (profile_hash, user_code)
        = first((profile_hash, user_code)) OVER (PARTITION BY day, profile ORDER BY written_at DESC)
), games AS (
    SELECT
        day, profile, source, protocol, policy, variant, turn, game_id,
        avg(COLUMNS('^(win|loss|damage_dealt|damage_taken)$'))
    FROM battlegrounds_turn_results JOIN alike USING (day, profile, run_seed)
    GROUP BY day, profile, source, protocol, policy, variant, turn, game_id
)
SELECT
    day, profile, source, protocol, policy, variant, turn,
    avg(games.win) AS win, margin(games.win) AS win_margin,
    avg(games.loss) AS loss, margin(games.loss) AS loss_margin,
    avg(games.damage_dealt) AS damage_dealt, margin(games.damage_dealt) AS damage_dealt_margin,
    avg(games.damage_taken) AS damage_taken, margin(games.damage_taken) AS damage_taken_margin
FROM games
GROUP BY day, profile, source, protocol, policy, variant, turn
