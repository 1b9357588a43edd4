SELECT
    * EXCLUDE (lacking, tavern, board, opponent_board),
    game_id IN (SELECT game_id FROM recorded_games) AS "its game is in recorded_games",
    usable = (reason IS NULL) AS "it has a reason unless it is usable",
    NOT usable OR (lacking = [] AND win IS NOT NULL) AS "a usable turn lacks no card, and has odds",
    coalesce(abs(win + tie + loss - 1) < 1e-6, true) AS "win, tie and loss add up to 1"
FROM recorded_turns
