SELECT
    change, lobbies,
    format('{:.1f}', 100 * reordered_rate) AS "reordered %",
    format('{:.2f}', turns_before) AS turns,
    format('{:+.2f} ± {:.2f}', turns_shift, turns_shift_margin) AS "with the change"
FROM battlegrounds_balance_summary
WHERE (day, profile, run_seed) = ($day, $profile, $run_seed)
ORDER BY change
