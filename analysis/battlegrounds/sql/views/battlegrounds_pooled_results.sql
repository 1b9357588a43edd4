-- One row per policy and field in whole games, as the mean over a day's run seeds and a learner's seeds.
-- Intervals include the spread between the runs. With one run they are that run's own.
-- Only the runs that evaluated_runs marks as pooled count.
-- Unique key: day, profile, policy, variant, field.
CREATE VIEW battlegrounds_pooled_results AS
WITH alike AS (
    SELECT
        results.* EXCLUDE (variant), pooled_variant AS variant,
        /* The trainings of one run seed meet the same games, whose luck does not average out. */
        count(*) OVER (PARTITION BY day, profile, run_seed, field, policy, pooled_variant) AS sharing
    FROM battlegrounds_lobby_results AS results
    JOIN evaluated_runs USING (day, profile, run_seed, field, policy, variant)
    WHERE (game, scenario) = ('battlegrounds', 'lobby') AND pooled
), pooled AS (
    SELECT
        day, profile, policy, variant, field, count(*) AS runs, sum(games) AS played,
        avg(mean_place) AS place, avg(top4_rate) AS top4, avg(first_rate) AS firsts,
        pooled_margin(mean_place, greatest(ci_high - mean_place, mean_place - ci_low) * sqrt(sharing)) AS half,
        list_sort(list(DISTINCT run_seed)) AS seeds
    FROM alike
    GROUP BY day, profile, policy, variant, field
)
SELECT
    day, profile, policy, variant, field,
    len(seeds) AS run_seeds,  -- How many run seeds are pooled.
    played::BIGINT AS games,  -- Games counted, in all of them.
    place AS mean_place,
    greatest(1, place - half) AS ci_low,  -- Lower end of the 95% interval of mean_place.
    least(8, place + half) AS ci_high,  -- Upper end of the 95% interval of mean_place.
    top4 AS top4_rate, firsts AS first_rate,
    seeds AS pooled_seeds,  -- The run seeds that are pooled.
    runs  -- How many runs are pooled: each training of each run seed is one.
FROM pooled;
