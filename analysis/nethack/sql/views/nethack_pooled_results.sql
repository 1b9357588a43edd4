-- One row per scenario, policy and monster, as the mean over a day's run seeds.
-- Intervals include the spread between the runs. With one run they are that run's own.
CREATE VIEW nethack_pooled_results AS
SELECT
    day, profile, scenario, policy, variant, monster,
    count(*) AS run_seeds,  -- How many runs are pooled.
    sum(runs.episodes)::BIGINT AS episodes,  -- Fights counted, in all of them.
    avg(runs.win_rate) AS win_rate,
    greatest(0, least(
        avg(runs.win_rate) - t_margin(runs.win_rate),
        wilson(avg(runs.win_rate), sum(runs.episodes), -1)
    )) AS ci_low,  -- Lower end of win_rate's 95% interval: Student's t over runs, or Wilson if wider.
    least(1, greatest(
        avg(runs.win_rate) + t_margin(runs.win_rate),
        wilson(avg(runs.win_rate), sum(runs.episodes), 1)
    )) AS ci_high,  -- Upper end of that interval.
    min(runs.win_rate) AS worst_run,  -- The lowest win rate of any run.
    max(runs.win_rate) AS best_run,  -- The highest win rate of any run.
    avg(runs.mean_actions) AS mean_actions,
    avg(runs.over_baseline) AS over_baseline,
    pooled_margin(runs.over_baseline, runs.over_baseline_margin) AS over_baseline_margin,
    avg(runs.over_expert) AS over_expert,
    pooled_margin(runs.over_expert, runs.over_expert_margin) AS over_expert_margin
FROM nethack_results AS runs
GROUP BY day, profile, scenario, policy, variant, monster;
