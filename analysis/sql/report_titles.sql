-- One row per title and run seed of each game's newest challenges up to $day, with the newest
-- evaluation of the champion and of the model that defended. No evaluation had a part in the choice.
WITH scored AS (
    SELECT
        day, profile, run_seed, 'nethack' AS game, scenario, '' AS field, policy, variant, model_id,
        'win rate' AS measure, episodes, win_rate AS score, ci_low, ci_high,
        over_expert AS lead, over_expert_margin AS lead_margin
    FROM nethack_results ANTI JOIN nethack_dungeon_results USING (day, profile, run_seed, scenario)
    WHERE monster = 'all'
    UNION ALL
    SELECT
        day, profile, run_seed, 'nethack', scenario, '', policy, variant, model_id,
        'failure rate', episodes, failure_rate, ci_low, ci_high, -over_expert, over_expert_margin
    FROM nethack_dungeon_results WHERE split = 'all'
    UNION ALL
    /* Among seven of its own kind, the expert's mean place is 4.5. */
    SELECT
        day, profile, run_seed, 'battlegrounds', 'lobby', field, policy, variant, model_id,
        'mean place', games, mean_place, ci_low, ci_high,
        CASE WHEN field = 'expert' THEN 4.5 - mean_place END,
        CASE WHEN field = 'expert' THEN greatest(ci_high - mean_place, mean_place - ci_low) END
    FROM battlegrounds_lobby_results
), newest AS (
    SELECT scored.*, pooled
    FROM scored LEFT JOIN evaluated_runs USING (day, profile, run_seed, game, scenario, field, policy, variant)
    WHERE profile = $profile AND day <= $day AND scored.model_id IS NOT NULL
    QUALIFY 1 = row_number() OVER (
        PARTITION BY run_seed, game, scenario, scored.model_id
        ORDER BY field <> 'expert', day DESC, episodes DESC, field, policy, variant
    )
), titles AS (
    SELECT *, CASE WHEN game = 'battlegrounds' THEN 'lobby' ELSE scenario END AS played
    FROM champions WHERE profile = $profile AND day <= $day
    QUALIFY day = max(day) OVER (PARTITION BY game)
)
SELECT
    title.* EXCLUDE (lineage, played),
    title.scenario IN (SELECT scenario FROM nethack_dungeon_results WHERE profile = $profile) AS is_dungeon,
    own.day AS evaluated_on, own.field, own.measure, own.episodes, own.score, own.ci_low, own.ci_high,
    own.lead, own.lead_margin, coalesce(own.pooled, true) AS pooled, defender.score AS defender_score
FROM titles AS title
LEFT JOIN newest AS own
    ON (own.run_seed, own.game, own.scenario, own.model_id) = (title.run_seed, title.game, title.played, title.model_id)
LEFT JOIN newest AS defender
    ON (defender.run_seed, defender.scenario, defender.field) = (own.run_seed, own.scenario, own.field)
    AND defender.model_id = title.defender_id
