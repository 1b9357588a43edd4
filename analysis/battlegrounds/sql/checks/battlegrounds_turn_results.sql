SELECT *, abs(win + tie + loss - 1) < 1e-6 AS "win, tie and loss add up to 1"
FROM battlegrounds_turn_results
