SELECT
    recorded_games.* EXCLUDE (record),
    (record ->> 'game_id') = game_id AND (record ->> 'format_version') IS NOT NULL
        AS "its record is its own, and has a version",
    turns = listed AND usable_turns = usable AS "its turns are in recorded_turns"
FROM recorded_games
LEFT JOIN (
    SELECT game_id, count(*) AS listed, count(*) FILTER (usable) AS usable
    FROM recorded_turns GROUP BY game_id
) USING (game_id)
