-- One row per training and monster: its win rate, scaled so that random is 0 and the scripted expert 1.
-- Unique key: day, profile, run_seed, scenario, policy, variant, training_seed, monster.
CREATE VIEW nethack_normalised_scores AS
WITH anchored AS (
    SELECT
        *,
        max(win_rate) FILTER (policy = 'random') OVER same_fights AS random_rate,
        max(win_rate) FILTER (policy = 'expert') OVER same_fights AS expert_rate
    FROM nethack_results
    WINDOW same_fights AS (PARTITION BY day, profile, run_seed, scenario, monster)
)
SELECT
    day, profile, run_seed, scenario, policy,
    coalesce(nullif(regexp_replace(variant, '(^|, )seed=\d+$', ''), ''), 'default') AS variant,  -- The variant, less its training seed.
    coalesce(try_cast(regexp_extract(anchored.variant, '(^|, )seed=(\d+)$', 2) AS INTEGER), 0) AS training_seed,  -- Which of the learner's `seeds` this is, from 0.
    model_id, monster, win_rate,
    (win_rate - random_rate) / (expert_rate - random_rate) AS score  -- A monster against which the expert is no better than random has no row.
FROM anchored
WHERE expert_rate > random_rate;
