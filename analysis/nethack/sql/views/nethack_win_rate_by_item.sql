-- One row per policy, monster and item carried at the start, with monster all for the total.
-- Unique key: day, profile, run_seed, scenario, policy, variant, model_id, purpose, monster, item.
CREATE VIEW nethack_win_rate_by_item AS
SELECT
    day, profile, run_seed, scenario, policy, variant, model_id, purpose,
    coalesce(carrying.monster, 'all') AS monster,
    item,  -- An item that the hero started with, whether or not it was used.
    count(*) AS episodes,
    avg(won::INTEGER) AS win_rate,
    wilson(avg(won::INTEGER), count(*), -1) AS ci_low,
    wilson(avg(won::INTEGER), count(*), 1) AS ci_high
FROM (SELECT *, unnest(list_distinct(carried)) AS item FROM nethack_fights) AS carrying
GROUP BY day, profile, run_seed, scenario, policy, variant, model_id, purpose, item,
    ROLLUP (carrying.monster);
