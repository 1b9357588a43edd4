-- One row per model: its return on selection seeds, and its fitted-Q estimate beside its real return.
CREATE TABLE model_scores (
    model_id VARCHAR PRIMARY KEY,  -- The model, as in `arenalab.load_policy`.
    day DATE NOT NULL,
    profile VARCHAR NOT NULL,
    run_seed BIGINT NOT NULL,
    game VARCHAR NOT NULL,
    scenario VARCHAR NOT NULL,
    policy VARCHAR NOT NULL,
    variant VARCHAR NOT NULL,
    learning VARCHAR NOT NULL CHECK (learning IN ('online', 'offline')),  -- online or offline.
    selection_episodes INTEGER NOT NULL CHECK (selection_episodes >= 0),  -- Episodes on the selection seeds that all the run's models played.
    selection_return DOUBLE,  -- Their mean undiscounted return, by which models are chosen.
    evaluation_episodes INTEGER NOT NULL CHECK (evaluation_episodes >= 0),  -- Evaluation episodes in the scenario that it trained on.
    discount DOUBLE NOT NULL CHECK (discount BETWEEN 0 AND 1),  -- The model's own discount, which both returns below use.
    estimated_return DOUBLE,  -- Fitted-Q estimate of its discounted return, where one was made.
    real_return DOUBLE,  -- Mean discounted return of its evaluation episodes.
    real_return_margin DOUBLE  -- Half the width of real_return's 95% interval.
);
