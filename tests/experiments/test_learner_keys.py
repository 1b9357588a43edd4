"""Grids, seeds, starts and stored models in a profile."""

import pytest

from arenalab._errors import InputError
from arenalab.experiments.plan import StoredModel
from arenalab.experiments.profiles.loading import load_profile


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "mine.toml").write_text(
            f'base = "smoke"\nnethack.scenarios.dungeon = false\n{text}'
        )
        return load_profile(str(tmp_path / "mine.toml")).nethack

    return load


def test_lists_make_a_grid_and_seeds_repeat_each_point(load):
    plan = load(
        "[nethack.offline.offline_cql]\nalpha = [0.1, 1]\nhidden = [[8], [8, 4]]\nseeds = 2"
    )
    found = {one.player.variant: (one.settings.alpha, one.settings.hidden) for one in plan.offline}
    assert len(found) == 8
    assert found["alpha=0.1, hidden=8"] == (0.1, (8,))
    assert found["alpha=1, hidden=8x4, seed=1"] == (1, (8, 4))


def test_a_plain_list_of_widths_is_no_grid(load):
    (learner,) = load("nethack.online.dqn.hidden = [8, 4]").online
    assert (learner.player.variant, learner.settings.hidden) == ("default", (8, 4))


def test_a_policy_can_be_a_stored_model(load):
    plan = load('nethack.policies.old = "0123456789abcdef"')
    assert plan.rivals[-1].factory == StoredModel("0123456789abcdef")


def test_a_learner_that_is_named_champion_stays_the_users_own(load):
    assert load("nethack.online.champion.steps = 5").online[-1].player.policy == "champion"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("online.dqn.discount = []", "discount: list one value or more, each once"),
        ("online.dqn.practice.levl = 3", 'dqn in weapons: practice: unknown key "levl"'),
        ("online.dqn.discount = [0.9, 0.9]", "each once"),
        ("online.dqn = { seeds = 200, n_steps = [1, 2] }", "400 trainings, and the limit is 256"),
        ('online.dqn.start = "champoin"', 'Did you mean "champion"'),
        ('online.dqn.start = "wepons/champion"', 'no scenario "wepons"'),
        ('online.dqn.start = "dqn"', "wait for each other"),
        ('online.dqn.replay.purposes = ["evaluation"]', "must not learn from"),
        ('scenarios.new.models_of = "wepons"', 'Did you mean "weapons"'),
        ('offline.mine.algorithm = "nowhere:train"', "cannot be imported"),
        ('offline.mine.algorithm = "json:loads"', r"must take \(data, seed, settings\)"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(load, text, message):
    with pytest.raises(InputError, match=message):
        load(f"nethack.{text}")
