-- One row per slice of a bar of the paper's Figure 3, for every policy. The paper's is dqn_paper.
-- Unique key: day, profile, run_seed, scenario, policy, variant, monster, action_name.
CREATE VIEW nethack_figure_3 AS
SELECT
    day, profile, run_seed, scenario, policy, variant, model_id, monster, wins,
    CASE WHEN is_other THEN 'other' ELSE action_name END AS action_name,  -- The action, or other for the rare ones together.
    sum(share) AS share
FROM nethack_action_shares
GROUP BY ALL;
