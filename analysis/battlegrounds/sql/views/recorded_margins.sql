-- One row per policy and protocol: its lead over the human of the imported games, paired by turn.
-- Unique key: day, profile, run_seed, protocol, policy.
CREATE VIEW recorded_margins AS
WITH games AS (
    SELECT
        day, profile, run_seed, protocol, own.policy, game_id, count(*) AS turns,
        avg(own.win - human.win) AS wins,
        avg(own.loss - human.loss) AS losses,
        avg(own.damage_dealt - human.damage_dealt) AS dealt,
        avg(own.damage_taken - human.damage_taken) AS taken,
        max(own.tier) - max(human.tier) AS tiers
    FROM battlegrounds_turn_results AS own
    JOIN battlegrounds_turn_results AS human
        USING (day, profile, run_seed, source, protocol, game_id, turn)
    WHERE human.policy = 'human' AND own.policy <> 'human'
    GROUP BY day, profile, run_seed, protocol, own.policy, game_id
)
SELECT
    day, profile, run_seed, protocol, policy,
    count(*) AS games,  -- Imported games with a usable turn. Each weighs the same.
    sum(turns)::INTEGER AS turns,  -- Their turns that were compared.
    avg(wins) AS more_wins,  -- The policy's win rate less the human's.
    margin(wins) AS more_wins_margin,  -- Half the width of its 95% interval, by game.
    avg(losses) AS more_losses,  -- The policy's loss rate less the human's.
    margin(losses) AS more_losses_margin,  -- Half the width of its 95% interval, by game.
    avg(dealt) AS more_dealt,  -- Damage dealt in a turn, less the human's.
    margin(dealt) AS more_dealt_margin,  -- Half the width of its 95% interval, by game.
    avg(taken) AS more_taken,  -- Damage taken in a turn, less the human's.
    margin(taken) AS more_taken_margin,  -- Half the width of its 95% interval, by game.
    avg(tiers) AS more_tiers,  -- The tavern tier reached, less the human's.
    margin(tiers) AS more_tiers_margin  -- Half the width of its 95% interval, by game.
FROM games
GROUP BY day, profile, run_seed, protocol, policy;
