SELECT
    *,
    wins_with_action <= wins AS "is counted once a fight at most",
    abs(sum(share) OVER (PARTITION BY scenario, policy, variant, monster) - 1) < 1e-6
        AS "its monster's shares add up to 1"
FROM nethack_action_shares
