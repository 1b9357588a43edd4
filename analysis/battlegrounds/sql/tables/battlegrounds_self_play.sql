-- One row per game of a seat that the value network learns from. Each list has an entry per state.
-- Old rows go with keep_step_days.
CREATE TABLE battlegrounds_self_play (
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    purpose VARCHAR NOT NULL,  -- behaviour: the champion played. online: the network in training did.
    seed BIGINT NOT NULL CHECK (seed >= 0),  -- The lobby's seed.
    seat INTEGER NOT NULL CHECK (seat BETWEEN 0 AND 7),  -- The seat in that lobby.
    model_id VARCHAR,  -- The value network that played. NULL for one in training, and before 0.2.0 for the packaged one.
    lobby VARCHAR[] NOT NULL,  -- Who played each of the eight seats: learner, or an opponent's name.
    hero VARCHAR,  -- The hero that it was dealt. NULL in a lobby without heroes.
    first_turn INTEGER NOT NULL CHECK (first_turn >= 0),  -- The turn at which the network took over from a bot, or 0 if it played them all.
    place INTEGER NOT NULL CHECK (place BETWEEN 1 AND 8),  -- The final place.
    states INTEGER NOT NULL CHECK (states >= 1),  -- States recorded: one after each step of the network.
    turns SMALLINT[] NOT NULL,  -- The turn.
    healths SMALLINT[] NOT NULL,  -- The seat's health.
    players_left SMALLINT[] NOT NULL,  -- The players left, the seat included.
    ends_turn BOOLEAN[] NOT NULL,  -- Whether the step ended the turn.
    adjustments FLOAT[] NOT NULL,  -- Places lost before the next state to exploration and to luck in battle, which training gives back.
    battle_scores FLOAT[] NOT NULL,  -- How replays of that turn's battle went, in tens of health.
    death_chances FLOAT[] NOT NULL,  -- The share of those replays that killed the seat.
    victory_chances FLOAT[] NOT NULL,  -- The share that killed the last opponent.
    inputs BLOB NOT NULL,  -- The network's inputs for each state, as little-endian 16-bit integers.
    examples_version VARCHAR NOT NULL,  -- Changes with the meaning of inputs. Training leaves other versions out.
    PRIMARY KEY (day, profile, run_seed, seed, seat)
);
