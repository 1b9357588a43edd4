-- One row per scenario, policy and monster, as the mean over a day's run seeds and a learner's seeds.
-- Intervals include the spread between the runs. With one run they are that run's own.
-- Only the runs that evaluated_runs marks as pooled count.
-- Unique key: day, profile, scenario, policy, variant, monster.
CREATE VIEW nethack_pooled_results AS
WITH alike AS (
    SELECT
        results.* EXCLUDE (variant), pooled_variant AS variant,
        /* The trainings of one run seed meet the same fights, whose luck does not average out. */
        count(*) OVER (PARTITION BY day, profile, run_seed, scenario, policy, pooled_variant, monster) AS sharing
    FROM nethack_results AS results
    JOIN evaluated_runs USING (day, profile, run_seed, scenario, policy, variant)
    WHERE game = 'nethack' AND pooled
)
SELECT
    day, profile, scenario, policy, variant, monster,
    count(DISTINCT run_seed) AS run_seeds,  -- How many run seeds are pooled.
    sum(one.episodes)::BIGINT AS episodes,  -- Fights counted, in all of them.
    avg(one.win_rate) AS win_rate,
    greatest(0, least(
        avg(one.win_rate) - margin(one.win_rate),
        wilson(avg(one.win_rate), sum(one.episodes / sharing), -1)
    )) AS ci_low,  -- Lower end of win_rate's 95% interval: Student's t over runs, or Wilson if wider.
    least(1, greatest(
        avg(one.win_rate) + margin(one.win_rate),
        wilson(avg(one.win_rate), sum(one.episodes / sharing), 1)
    )) AS ci_high,  -- Upper end of that interval.
    min(one.win_rate) AS worst_run,  -- The lowest win rate of any run.
    max(one.win_rate) AS best_run,  -- The highest win rate of any run.
    avg(one.mean_actions) AS mean_actions,
    avg(one.over_baseline) AS over_baseline,
    pooled_margin(one.over_baseline, one.over_baseline_margin * sqrt(sharing)) AS over_baseline_margin,
    avg(one.over_expert) AS over_expert,
    pooled_margin(one.over_expert, one.over_expert_margin * sqrt(sharing)) AS over_expert_margin,
    list_sort(list(DISTINCT run_seed)) AS pooled_seeds,  -- The run seeds that are pooled.
    count(*) AS runs  -- How many runs are pooled: each training of each run seed is one.
FROM alike AS one
GROUP BY day, profile, scenario, policy, variant, monster;
