-- One row per policy and field in whole games, as the mean over a day's run seeds.
-- Intervals include the spread between the runs. With one run they are that run's own.
CREATE VIEW battlegrounds_pooled_results AS
WITH pooled AS (
    SELECT
        day, profile, policy, variant, field, count(*) AS runs, sum(games) AS played,
        avg(mean_place) AS place, avg(top4_rate) AS top4, avg(first_rate) AS firsts,
        pooled_margin(mean_place, greatest(ci_high - mean_place, mean_place - ci_low)) AS half
    FROM battlegrounds_lobby_results
    GROUP BY day, profile, policy, variant, field
)
SELECT
    day, profile, policy, variant, field,
    runs AS run_seeds,  -- How many runs are pooled.
    played::BIGINT AS games,  -- Games counted, in all of them.
    place AS mean_place,
    greatest(1, place - half) AS ci_low,  -- Lower end of the 95% interval of mean_place.
    least(8, place + half) AS ci_high,  -- Upper end of the 95% interval of mean_place.
    top4 AS top4_rate, firsts AS first_rate
FROM pooled;
