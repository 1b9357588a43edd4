import itertools
from dataclasses import replace

import numpy as np
import pytest
import torch

from arenalab._errors import InputError
from arenalab.learning.adaptation import adapt_model
from arenalab.learning.model import Model
from arenalab.learning.offline import train_offline
from arenalab.learning.online import train_online
from arenalab.learning.settings import OfflineSettings, OnlineSettings
from arenalab.sims.spec import Term, Vocabulary

BRIEF = OnlineSettings(steps=320, batch_size=64, device="cpu")


def train(duel, settings=BRIEF, **options):
    return train_online(duel().open(16), settings, seeds=itertools.count(), seed=1, **options)


@pytest.fixture(scope="module")
def clone(spec, logged):
    settings = OfflineSettings(algorithm="bc", hidden=(32, 16), updates=80, learning_rate=0.02)
    return train_offline(spec, logged("expert", 60), settings, seed=0).model


def test_dqn_goes_on_from_an_imitation_with_its_architecture(duel, clone, win_rate):
    model = train(duel, start=clone).model
    assert model.config["hidden"] == [32, 16]
    assert win_rate(model) == 1
    assert win_rate(train(duel).model) < 1


def test_values_overrule_a_guide_that_is_wrong(duel, spec, logged, win_rate):
    def always_the_bow(seen):
        return seen.legal[:, 1].astype(np.int64)

    settings = OfflineSettings(algorithm="bc", hidden=(32, 16), updates=20)
    archer = train_offline(spec, logged(always_the_bow, 60), settings, seed=0).model
    assert win_rate(archer) == pytest.approx(1 / 3)
    changes = {"steps": 5000, "final_epsilon": 0.5, "discount": 0.9, "imitation": 0.1}
    longer = BRIEF.model_copy(update=changes | {"adam_epsilon": 1e-3, "target_interval": 5})
    assert win_rate(train(duel, longer, start=archer).model) == 1


def test_a_guided_model_keeps_its_guide_and_hands_on_its_values(duel, clone, tmp_path):
    train(duel, BRIEF.model_copy(update={"imitation": 2}), start=clone).model.save(tmp_path / "m")
    first = Model.load(tmp_path / "m")
    without_updates = BRIEF.model_copy(update={"steps": 1, "imitation": 4})
    guide, values = train(duel, without_updates, start=first).model.networks
    torch.testing.assert_close(guide.state_dict(), clone.networks[0].state_dict())
    assert first.networks[1].actions.weight.any()
    torch.testing.assert_close(values.state_dict(), first.networks[1].scaled(0.5).state_dict())


def test_offline_training_goes_on_from_a_model(spec, logged, clone, win_rate):
    settings = OfflineSettings(updates=1, learning_rate=1e-4)
    assert (
        win_rate(train_offline(spec, logged(episodes=30), settings, seed=0, start=clone).model) == 1
    )


def test_dqn_learns_from_stored_episodes_what_its_own_steps_cannot_teach(duel, logged, win_rate):
    # Two steps in each slot end no duel. The small buffer wraps around.
    changes = {"steps": 32, "samples_per_step": 600, "replay_size": 2000, "advantage_learning": 0}
    changes |= {"learning_rate_decay": 0, "adam_epsilon": 1e-3, "target_interval": 5}
    settings = BRIEF.model_copy(update=changes | {"hidden": (32, 16), "discount": 0.9})
    assert win_rate(train(duel, settings, replay=logged() + logged(episodes=100)).model) == 1


@pytest.mark.parametrize("given", ["start", "replay"])
def test_a_checkpoint_is_of_one_start_and_one_replay(
    duel, spec, clone, logged, killed_at, tmp_path, caplog, given
):
    if given == "start":
        settings = OfflineSettings(algorithm="bc", updates=1)
        first = clone
        second = train_offline(spec, logged(episodes=9), settings, seed=0, start=clone).model
    else:
        first, second = logged(episodes=9), logged(episodes=10)
    for value, resumes in ((first, True), (second, False)):
        with pytest.raises(KeyboardInterrupt):
            train(duel, checkpoint=tmp_path / "saved", progress=killed_at(0.5), **{given: first})
        train(duel, checkpoint=tmp_path / "saved", **{given: value})
        assert ("starts afresh" in caplog.text) != resumes


def test_an_adapted_model_keeps_its_scores_and_names_what_is_new(spec, clone):
    old = spec.vocabulary
    features = (Term("foe lich"), *old.features[:0:-1])  # without the bat, in another order
    actions = (Term("pray"), Term("wield club", ("verb:wield", "item:club")), *old.actions)
    adapted = adapt_model(clone, replace(spec, vocabulary=Vocabulary(features, actions)))
    assert (adapted.features.by_parts, adapted.features.unmapped) == ((), ("foe lich",))
    assert (adapted.actions.by_parts, adapted.actions.unmapped) == (("wield club",), ("pray",))

    ids, values, legal = np.array([[1, 4, 6]]), np.array([[1, 1, 0.5]]), np.arange(6)[None]
    before = clone.action_values(ids, values, legal)
    after = adapted.model.action_values(7 - ids, values, np.arange(8)[None])
    assert after[:, 2:] == pytest.approx(before, abs=1e-4)
    assert after[0, 0] == pytest.approx(before.mean(), abs=1e-4)


def test_a_model_of_another_game_is_refused(spec, clone):
    with pytest.raises(InputError, match="toy model, and cannot be adapted to chess"):
        adapt_model(clone, replace(spec, game="chess"))
