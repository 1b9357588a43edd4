SELECT *, mean_place BETWEEN ci_low AND ci_high AS "its interval holds its mean"
FROM battlegrounds_lobby_results
