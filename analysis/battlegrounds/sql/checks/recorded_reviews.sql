SELECT
    * EXCLUDE (moves, best, notes, best_order, not_modelled),
    places_lost IS NOT NULL OR notes != [] AS "a turn that is not judged says why",
    coalesce(places_lost BETWEEN ci_low AND ci_high, places_lost IS NULL)
        AS "the places lost lie in their interval"
FROM recorded_reviews
