-- One row per policy: its turn results averaged within each game, then over the games.
-- Unique key: day, profile, run_seed, source, protocol, policy, variant.
CREATE VIEW battlegrounds_turn_summary AS
WITH games AS (
    SELECT
        day, profile, run_seed, source, protocol, policy, variant, model_id, game_id,
        avg(COLUMNS('^(win|tie|loss|damage_dealt|damage_taken)$')), max(tier) AS tier
    FROM battlegrounds_turn_results
    GROUP BY day, profile, run_seed, source, protocol, policy, variant, model_id, game_id
)
SELECT
    day, profile, run_seed, source, protocol, policy, variant, model_id,
    count(*) AS games,
    avg(games.win) AS win,
    margin(games.win) AS win_margin,  -- Half the width of win's 95% interval, by game.
    avg(games.tie) AS tie,
    avg(games.loss) AS loss,
    margin(games.loss) AS loss_margin,  -- Half the width of loss's 95% interval, by game.
    avg(games.damage_dealt) AS damage_dealt,
    avg(games.damage_taken) AS damage_taken,
    avg(tier) AS tier_reached  -- Mean tavern tier at the end. Skipping upgrades buys early wins.
FROM games
GROUP BY day, profile, run_seed, source, protocol, policy, variant, model_id;
