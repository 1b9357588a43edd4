SELECT *, game <> 'nethack' OR outcome IN ('win', 'death', 'timeout', 'escaped', 'engine_error')
    AS "has an outcome of its game"
FROM episodes
