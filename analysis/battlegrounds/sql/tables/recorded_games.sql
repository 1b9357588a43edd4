-- One row per imported Battlegrounds game. These belong to no profile, and name no player or file.
CREATE TABLE recorded_games (
    game_id VARCHAR PRIMARY KEY,  -- A hash of the game's heroes or cards. battlegrounds_turn_results uses it too.
    origin VARCHAR NOT NULL CHECK (origin IN ('power_log', 'hsreplay', 'typed')),  -- The kind of file that it last came from: power_log, hsreplay or typed.
    build INTEGER,  -- The game client's build number, if the file gives it.
    played_on DATE,  -- The date, which only HSReplay files give.
    hero VARCHAR,  -- The player's hero.
    turns INTEGER NOT NULL CHECK (turns >= 1),  -- Its rows in recorded_turns.
    usable_turns INTEGER NOT NULL CHECK (usable_turns >= 0),  -- How many of those are usable.
    record JSON NOT NULL  -- All that was read: positions, offers and battles, with a format_version.
);
