-- One row per turn of a six-turn game and policy. All policies meet the same taverns and opponents.
CREATE TABLE battlegrounds_turn_results (
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    source VARCHAR NOT NULL,  -- Where the game comes from. scripted: simulated among scripts. recorded: played by a person, and imported.
    protocol VARCHAR NOT NULL,  -- carried: the policy keeps its own board from turn to turn. same_position: it starts each turn where the game's own player did.
    game_id VARCHAR NOT NULL,  -- Names the game, and is the same for every policy that played it.
    turn INTEGER NOT NULL,  -- The turn, from 1.
    policy VARCHAR NOT NULL,
    variant VARCHAR NOT NULL,
    model_id VARCHAR,
    episode_id VARCHAR,
    tier INTEGER NOT NULL,  -- The policy's tavern tier in that turn's battle.
    battles INTEGER NOT NULL,  -- Simulated battles behind the rates.
    win DOUBLE NOT NULL,  -- The fraction of those battles won.
    tie DOUBLE NOT NULL,  -- The fraction tied.
    loss DOUBLE NOT NULL,  -- The fraction lost.
    damage_dealt DOUBLE NOT NULL,  -- Mean damage to the opposing hero, over all battles.
    damage_taken DOUBLE NOT NULL,  -- Mean damage to the policy's hero, over all battles.
    PRIMARY KEY (day, profile, run_seed, source, protocol, game_id, turn, policy, variant)
);
