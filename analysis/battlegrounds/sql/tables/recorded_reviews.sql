-- One row per turn of an imported game: what the player's decisions cost, and how lucky the battle was.
CREATE TABLE recorded_reviews (
    game_id VARCHAR NOT NULL,
    turn INTEGER NOT NULL CHECK (turn >= 1),
    patch VARCHAR NOT NULL,  -- The patch that the game is judged by.
    moves VARCHAR[] NOT NULL,  -- What the player did. Empty if the record has no moves.
    best VARCHAR[] NOT NULL,  -- The best line from the turn's opening, up to its first random move.
    places_lost DOUBLE CHECK (places_lost >= 0),  -- What the turn's decisions cost in expected final place. NULL if they cannot be judged.
    ci_low DOUBLE CHECK (ci_low >= 0),  -- The 95% interval of places_lost, for sampling error alone.
    ci_high DOUBLE CHECK (ci_high >= 0),  -- Its upper end.
    notes VARCHAR[] NOT NULL,  -- Why the turn cannot be judged, or what was left out in judging it.
    luck DOUBLE CHECK (luck BETWEEN -1 AND 1),  -- The battle's result less its expectation, with 1 for a win and 0.5 for a tie.
    health_luck DOUBLE,  -- The damage that the player could expect to take, less what they took.
    win DOUBLE CHECK (win BETWEEN 0 AND 1),  -- The chance of a win in the order that was played.
    best_order INTEGER[],  -- The best order against the real opponent, as places in recorded_turns.board, from 1.
    best_order_win DOUBLE CHECK (best_order_win BETWEEN 0 AND 1),  -- The chance of a win in that order.
    not_modelled VARCHAR[] NOT NULL,  -- The cards in the battle that the odds leave out, or for want of which there are none.
    fingerprint VARCHAR NOT NULL,  -- A hash of the record, the patch, the value network and the review's revision. A game is reviewed again when it changes.
    PRIMARY KEY (game_id, turn)
);
