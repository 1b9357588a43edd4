-- One row per policy, monster and cause of the hero's death.
-- Unique key: day, profile, run_seed, scenario, policy, variant, model_id, purpose, monster, cause_of_death.
CREATE VIEW nethack_deaths AS
SELECT
    day, profile, run_seed, scenario, policy, variant, model_id, purpose,
    monster,  -- The monster's name.
    cause_of_death,
    count(*) AS deaths,  -- Fights that ended so.
    count(*) / sum(count(*)) OVER (
        PARTITION BY day, profile, run_seed, scenario, policy, variant, purpose, monster
    ) AS share  -- Their fraction of the policy's deaths against this monster.
FROM nethack_fights
WHERE outcome = 'death'
GROUP BY day, profile, run_seed, scenario, policy, variant, model_id, purpose, monster,
    cause_of_death;
