SELECT
    * EXCLUDE (tribes, bought, compositions),
    len(bought) = turns AND len(compositions) = turns AS "its lists have an entry for each turn",
    count(DISTINCT place) OVER lobby = 8 AND count(DISTINCT hero) OVER lobby = 8
        AS "its lobby has eight places and eight heroes",
    count(*) OVER (PARTITION BY seed, seat) = (SELECT count(*) FROM battlegrounds_studies)
        AS "it was played under every change"
FROM battlegrounds_study_seats
WINDOW lobby AS (PARTITION BY change, seed)
