SELECT
    *,
    promoted = (defender_id IS NULL OR coalesce(gain > gain_margin, false))
        AS "is promoted only by beating the defender",
    model_id = CASE WHEN promoted THEN challenger_id ELSE defender_id END
        AS "its champion is the winner"
FROM champions
