-- One row per policy, monster and the weapon used most, with monster all for the total.
-- Unique key: day, profile, run_seed, scenario, policy, variant, model_id, purpose, monster, weapon.
CREATE VIEW nethack_win_rate_by_weapon AS
SELECT
    day, profile, run_seed, scenario, policy, variant, model_id, purpose,
    coalesce(nethack_fights.monster, 'all') AS monster,
    weapon,
    count(*) AS episodes,
    avg(won::INTEGER) AS win_rate,
    wilson(avg(won::INTEGER), count(*), -1) AS ci_low,
    wilson(avg(won::INTEGER), count(*), 1) AS ci_high
FROM nethack_fights
WHERE weapon IS NOT NULL
GROUP BY day, profile, run_seed, scenario, policy, variant, model_id, purpose, weapon,
    ROLLUP (nethack_fights.monster);
