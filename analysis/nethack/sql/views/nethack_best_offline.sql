-- One row per run, scenario and choice: the offline model with the best return on selection seeds,
-- and its result on the evaluation seeds, which had no part in the choice.
-- Unique key: day, profile, run_seed, scenario, among.
CREATE VIEW nethack_best_offline AS
WITH chosen AS (
    SELECT model_id, among, selection_return
    FROM model_scores, (VALUES ('default'), ('all')) AS choices (among)
    WHERE learning = 'offline' AND selection_return IS NOT NULL AND among IN ('all', variant)
    QUALIFY 1 = row_number() OVER (
        PARTITION BY day, profile, run_seed, scenario, among ORDER BY selection_return DESC, model_id
    )
)
SELECT
    day, profile, run_seed, scenario,
    among,  -- default if chosen among the default variants, all if among every variant.
    policy, variant, model_id, selection_return, episodes, win_rate, ci_low, ci_high,
    over_baseline, over_baseline_margin, over_expert, over_expert_margin
FROM chosen JOIN nethack_results USING (model_id)
WHERE monster = 'all';
