-- One row per scenario, policy and monster, as the mean over a day's run seeds.
-- Intervals include the spread between the runs. With one run they are that run's own.
-- Only the runs with the settings and code of the newest fresh one are pooled.
CREATE VIEW nethack_pooled_results AS
WITH described AS (
    SELECT
        results.*, played.written_at, derived.stale,
        /* Nothing says any more what made a stale result, so it stands alone. */
        CASE WHEN derived.stale THEN results.run_seed::VARCHAR ELSE played.scenario_id END AS version,
        concat(models.recipe, CASE
            WHEN results.policy NOT IN ('random', 'baseline', 'expert') AND results.policy IS DISTINCT FROM models.policy
            THEN concat(played.profile_hash, played.user_code ->> ('$."' || results.policy || '"'))
        END) AS player_settings
    FROM nethack_results AS results
    LEFT JOIN (FROM batches WHERE asset = 'nethack_results' AND status = 'published') AS derived
        USING (day, profile, run_seed)
    LEFT JOIN evaluated_scenarios AS played
        ON (played.day, played.profile, played.run_seed) = (results.day, results.profile, results.run_seed)
        AND played.scenario = results.scenario
    LEFT JOIN model_recipes AS models ON models.model_id = results.model_id
), same_version AS (
    FROM described
    QUALIFY version IS NOT DISTINCT FROM first(version)
        OVER (PARTITION BY day, profile, scenario ORDER BY stale, written_at DESC, run_seed)
), alike AS (
    FROM same_version
    QUALIFY player_settings IS NOT DISTINCT FROM first(player_settings)
        OVER (PARTITION BY day, profile, scenario, policy, variant ORDER BY stale, written_at DESC, run_seed)
)
SELECT
    day, profile, scenario, policy, variant, monster,
    count(*) AS run_seeds,  -- How many runs are pooled.
    sum(runs.episodes)::BIGINT AS episodes,  -- Fights counted, in all of them.
    avg(runs.win_rate) AS win_rate,
    greatest(0, least(
        avg(runs.win_rate) - margin(runs.win_rate),
        wilson(avg(runs.win_rate), sum(runs.episodes), -1)
    )) AS ci_low,  -- Lower end of win_rate's 95% interval: Student's t over runs, or Wilson if wider.
    least(1, greatest(
        avg(runs.win_rate) + margin(runs.win_rate),
        wilson(avg(runs.win_rate), sum(runs.episodes), 1)
    )) AS ci_high,  -- Upper end of that interval.
    min(runs.win_rate) AS worst_run,  -- The lowest win rate of any run.
    max(runs.win_rate) AS best_run,  -- The highest win rate of any run.
    avg(runs.mean_actions) AS mean_actions,
    avg(runs.over_baseline) AS over_baseline,
    pooled_margin(runs.over_baseline, runs.over_baseline_margin) AS over_baseline_margin,
    avg(runs.over_expert) AS over_expert,
    pooled_margin(runs.over_expert, runs.over_expert_margin) AS over_expert_margin,
    list(run_seed ORDER BY run_seed) AS pooled_seeds  -- The run seeds that are pooled.
FROM alike AS runs
GROUP BY day, profile, scenario, policy, variant, monster;
