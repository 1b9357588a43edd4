-- One row per turn of an imported game, with the real battle beside our odds of it.
CREATE TABLE recorded_turns (
    game_id VARCHAR NOT NULL,
    turn INTEGER NOT NULL CHECK (turn >= 1),
    usable BOOLEAN NOT NULL,  -- Whether policies can be compared on it: it is whole, and we have every card in it.
    reason VARCHAR,  -- Why it is not usable.
    lacking VARCHAR[] NOT NULL,  -- The cards and hero powers in it that we lack.
    tavern VARCHAR[],  -- The offers as the turn opened, written as for `arenalab odds`.
    refreshes INTEGER NOT NULL CHECK (refreshes >= 0),  -- How many times the player refreshed the tavern.
    tier INTEGER CHECK (tier BETWEEN 1 AND 7),  -- The player's tavern tier in the battle. This and the rest are NULL without a battle.
    board VARCHAR[],  -- The player's minions as the battle began, from the left.
    opponent_hero VARCHAR,  -- The opponent's hero.
    opponent_tier INTEGER CHECK (opponent_tier BETWEEN 1 AND 7),  -- The opponent's tavern tier.
    opponent_board VARCHAR[],  -- The opponent's minions as the battle began.
    result VARCHAR CHECK (result IN ('win', 'tie', 'loss')),  -- How the real battle ended for the player, if that is known: win, tie or loss.
    damage INTEGER CHECK (damage >= 0),  -- The damage that the loser of the real battle took.
    battles INTEGER,  -- Simulated battles behind our odds. NULL, as they are, if we lack a card in the battle.
    win DOUBLE CHECK (win BETWEEN 0 AND 1),  -- The fraction of those that the player won.
    tie DOUBLE CHECK (tie BETWEEN 0 AND 1),
    loss DOUBLE CHECK (loss BETWEEN 0 AND 1),
    damage_dealt DOUBLE CHECK (damage_dealt >= 0),
    damage_taken DOUBLE CHECK (damage_taken >= 0),  -- Mean damage to the player's hero, over all simulated battles.
    PRIMARY KEY (game_id, turn)
);
