-- One row per scenario and monster of the paper's Figure 2: dqn_paper beside the baseline.
-- Unique key: day, profile, run_seed, scenario, monster.
CREATE VIEW nethack_figure_2 AS
SELECT
    day, profile, run_seed, scenario, monster, dqn.episodes,
    dqn.win_rate AS dqn_win_rate,  -- The win rate of dqn_paper, the paper's recipe.
    dqn.ci_low AS dqn_ci_low,  -- Lower end of its 95% Wilson interval.
    dqn.ci_high AS dqn_ci_high,  -- Upper end of its 95% Wilson interval.
    baseline.win_rate AS baseline_win_rate,  -- The win rate of the paper's baseline.
    baseline.ci_low AS baseline_ci_low,  -- Lower end of its 95% Wilson interval.
    baseline.ci_high AS baseline_ci_high,  -- Upper end of its 95% Wilson interval.
    dqn.over_baseline, dqn.over_baseline_margin
FROM nethack_results AS dqn
JOIN nethack_results AS baseline USING (day, profile, run_seed, scenario, monster, variant)
WHERE dqn.policy = 'dqn_paper' AND baseline.policy = 'baseline' AND variant = 'default';
