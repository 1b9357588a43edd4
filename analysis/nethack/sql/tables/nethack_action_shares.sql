-- One row per scenario, policy, monster and action, with monster all for the total.
-- As in the paper's Figure 3, an action counts once in each won evaluation fight that has it.
CREATE TABLE nethack_action_shares (
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    scenario VARCHAR NOT NULL,
    policy VARCHAR NOT NULL,
    variant VARCHAR NOT NULL,
    model_id VARCHAR,
    monster VARCHAR NOT NULL,
    action_name VARCHAR NOT NULL,  -- Without +0 and uncursed. All launchers are one action, and so are all projectiles.
    item_class VARCHAR,  -- weapon, launcher, projectile, armor, potion, scroll or wand. NULL if it uses no item.
    wins INTEGER NOT NULL CHECK (wins >= 1),  -- Fights that the policy won against the monster.
    wins_with_action INTEGER NOT NULL CHECK (wins_with_action >= 1),  -- Those in which it took the action at least once.
    share DOUBLE NOT NULL CHECK (share BETWEEN 0 AND 1),  -- The action's fraction of all the actions counted against the monster.
    is_other BOOLEAN NOT NULL,  -- Under 3% both against this monster and in total, so Figure 3 calls it other.
    PRIMARY KEY (day, profile, run_seed, scenario, policy, variant, monster, action_name)
);
