-- One row per run and policy: each champion and each script, on one Elo scale where the scripted expert is 0.
-- Unique key: day, profile, run_seed, game, scenario, policy, variant.
CREATE VIEW ratings AS
WITH arena AS (
    SELECT
        day, profile, run_seed, scenario, policy, variant, model_id, episodes, win_rate AS score,
        ci_low, ci_high
    FROM nethack_results ANTI JOIN nethack_dungeon_results USING (day, profile, run_seed, scenario)
    WHERE monster = 'all'
    UNION ALL
    SELECT
        day, profile, run_seed, scenario, policy, variant, model_id, episodes, 1 - failure_rate,
        1 - ci_high, 1 - ci_low
    FROM nethack_dungeon_results
    WHERE split = 'all'
), scored AS (
    SELECT
        day, profile, run_seed, 'nethack' AS game, scenario, own.policy, own.variant, own.model_id,
        own.episodes, own.score, own.ci_low AS low, own.ci_high AS high,
        expert.score AS expert_score
    FROM arena AS own JOIN arena AS expert USING (day, profile, run_seed, scenario)
    WHERE expert.policy = 'expert'
    UNION ALL
    SELECT
        day, profile, run_seed, 'battlegrounds', 'lobby', policy, variant, model_id,
        games, (8 - mean_place) / 7, (8 - ci_high) / 7, (8 - ci_low) / 7, 0.5
    FROM battlegrounds_lobby_results
    WHERE field = 'expert'
), crowned AS (
    SELECT
        title.day, profile, title.run_seed, game, title.scenario, 'champion' AS policy,
        'default' AS variant, model_id, episodes, score, low, high, expert_score
    FROM champions AS title JOIN scored USING (profile, game, model_id)
    WHERE scored.day <= title.day AND (game = 'battlegrounds' OR scored.scenario = title.scenario)
    QUALIFY row_number() OVER (
        PARTITION BY title.day, profile, title.run_seed, game, title.scenario
        ORDER BY scored.run_seed <> title.run_seed, scored.day DESC, episodes DESC, scored.run_seed, scored.policy
    ) = 1
)
SELECT
    day, profile, run_seed, game, scenario,
    policy,  -- champion for the holder of the title after this run, or a script's name.
    variant, model_id,
    episodes,  -- Evaluation episodes behind the rating. A champion's are its newest up to this day.
    score,  -- Fights won, or in the dungeon not failed, or the share of seven scripted experts that it outlasted.
    elo(score, episodes) - elo(expert_score, episodes) AS rating,  -- 400 points are ten times the odds of that score.
    elo(low, episodes) - elo(expert_score, episodes) AS ci_low,  -- Lower end of the 95% interval, with the expert's score held fixed.
    elo(high, episodes) - elo(expert_score, episodes) AS ci_high  -- Its upper end.
FROM (FROM crowned UNION ALL FROM scored WHERE model_id IS NULL);
