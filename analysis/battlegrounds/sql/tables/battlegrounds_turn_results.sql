-- One row per turn of a six-turn game and policy. All policies meet the same taverns and opponents.
CREATE TABLE battlegrounds_turn_results (
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    source VARCHAR NOT NULL CHECK (source IN ('scripted', 'recorded')),  -- Where the game comes from. scripted: simulated among scripts. recorded: played by a person, and imported.
    protocol VARCHAR NOT NULL CHECK (protocol IN ('same_position', 'carried')),  -- carried: the policy keeps its own board from turn to turn. same_position: it starts each turn where the game's own player did.
    game_id VARCHAR NOT NULL,  -- Names the game, and is the same for every policy that played it.
    turn INTEGER NOT NULL CHECK (turn >= 1),  -- The turn, from 1.
    policy VARCHAR NOT NULL,
    variant VARCHAR NOT NULL,
    model_id VARCHAR,
    episode_id VARCHAR,
    tier INTEGER NOT NULL CHECK (tier BETWEEN 1 AND 6),  -- The policy's tavern tier in that turn's battle.
    battles INTEGER NOT NULL CHECK (battles >= 1),  -- Simulated battles behind the rates.
    win DOUBLE NOT NULL CHECK (win BETWEEN 0 AND 1),  -- The fraction of those battles won.
    tie DOUBLE NOT NULL CHECK (tie BETWEEN 0 AND 1),  -- The fraction tied.
    loss DOUBLE NOT NULL CHECK (loss BETWEEN 0 AND 1),  -- The fraction lost.
    damage_dealt DOUBLE NOT NULL CHECK (damage_dealt >= 0),  -- Mean damage to the opposing hero, over all battles.
    damage_taken DOUBLE NOT NULL CHECK (damage_taken >= 0),  -- Mean damage to the policy's hero, over all battles.
    PRIMARY KEY (day, profile, run_seed, source, protocol, game_id, turn, policy, variant)
);
