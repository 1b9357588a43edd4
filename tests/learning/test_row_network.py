"""A line-up of up to three foes, in which only the one that is marked can be beaten."""

import subprocess
import sys

import numpy as np
import pytest
import torch

from arenalab._errors import InputError
from arenalab.learning.adaptation import adapt_model
from arenalab.learning.frozen import FrozenModel
from arenalab.learning.masked.scorer import Scorer
from arenalab.learning.model import Model
from arenalab.learning.model_file import BCQ_KEY
from arenalab.learning.networks import build_network
from arenalab.learning.offline import train_offline
from arenalab.learning.online import train_online
from arenalab.learning.settings import NetworkSettings, OfflineSettings, OnlineSettings
from arenalab.sims.policies import random_policy
from arenalab.sims.rollout import play
from arenalab.sims.seeds import uniform
from arenalab.sims.simulator import Effect, EncodedObservations, Ending, Scenario, Simulator
from arenalab.sims.spec import Spec, Term, Vocabulary

FOES = [f"row:foe {number}" for number in range(3)]
COLUMNS = ("present", "marked", "size")
VOCABULARY = Vocabulary(
    features=(
        Term("mood"),
        *(Term(f"{row} {column}", (row, column)) for row in FOES for column in COLUMNS),
        *(Term(f"sling {column}", ("row:item 0", column)) for column in ("present", "stones")),
    ),
    actions=(
        Term("wait"),
        *(Term(f"hit {row}", ("verb:hit", row)) for row in FOES),
        *(Term(f"shoot {row}", ("verb:shoot", "row:item 0", row)) for row in FOES),
    ),
)
SPEC = Spec("toy", "line_up", "1", VOCABULARY, 12, 7, 1)


def sight(seeds):
    foes = 1 + seeds % 3
    present = np.arange(3) < foes[:, None]
    marked = np.arange(3) == (seeds // 3 % foes)[:, None]
    sizes = uniform(seeds[:, None], np.arange(3)) * present
    armed = uniform(seeds, 3) < 0.5
    rows = np.stack([present, marked, sizes], axis=2).reshape(-1, 9)
    values = np.column_stack([uniform(seeds, 4), rows, armed, armed * uniform(seeds, 5)])
    allowed = np.column_stack([np.ones_like(armed), present, present & armed[:, None]])
    legal = np.sort(np.where(allowed, np.arange(7), 99), axis=1)
    return EncodedObservations(
        np.tile(np.arange(12, dtype=np.int32), (len(seeds), 1)),
        values.astype(np.float32),
        np.where(legal == 99, -1, legal).astype(np.int32),
    )


def winning(seeds):
    return 1 + seeds // 3 % (1 + seeds % 3)


class LineUp(Scenario):
    game = "toy"
    name: str = "line_up"
    prize: float = 10

    def open(self, size):
        return LineUps(self, SPEC, size)


class LineUps(Simulator):
    render = close = _save = _load = None

    def _start(self, slots, seeds):
        return sight(seeds)

    def _advance(self, slots, actions):
        rewards = self.scenario.prize * (actions == winning(self.seeds[slots]))
        over = np.ones(len(slots), bool)
        return Effect(sight(self.seeds[slots]), rewards.astype(np.float32), over, ~over)

    def ending(self, slot):
        return Ending("foes", "win", {})

    def scripted_policy(self, name):
        return lambda _: winning(self.seeds)


SEEDS = np.arange(10_000, 10_060)
SEEN = sight(SEEDS)


def new_model(count=1, config=(), **shape):
    torch.manual_seed(0)
    networks = [build_network(VOCABULARY, NetworkSettings(**shape)) for _ in range(count)]
    for network in networks:
        network.calibrate(SEEN.features, SEEN.values)
        for weights in network.parameters():
            weights.detach().add_(torch.randn_like(weights) * 0.3)
    return Model(SPEC, networks, dict(config))


def choices(model):
    return SEEN.legal[np.arange(len(SEEDS)), model.action_values(*SEEN).argmax(axis=1)]


def test_an_action_is_scored_on_its_target_wherever_that_stands():
    model, (features, values, legal) = new_model(), sight(np.array([2]))
    swapped = values[:, [0, 7, 8, 9, 4, 5, 6, 1, 2, 3, 10, 11]]
    before, after = (model.action_values(features, v, legal)[0, :4] for v in (values, swapped))
    assert len(set(before)) == 4
    assert after == pytest.approx(before[[0, 3, 2, 1]], abs=1e-5)


def test_logged_observations_without_their_zeros_score_the_same():
    order = np.argsort(SEEN.values == 0, axis=1, kind="stable")
    values = np.take_along_axis(SEEN.values, order, axis=1)
    model, features = new_model(), np.where(values == 0, 0, order)
    assert (model.action_values(features, values, SEEN.legal) == model.action_values(*SEEN)).all()


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("rows", {}),
        ("rows", {"row_width": 5, "hidden": (6,), "centre_advantages": True}),
        ("rows", {"count": 2, "config": {BCQ_KEY: 0.3}, "dueling": False}),
        ("flat", {"row_width": 0}),
    ],
)
def test_its_file_plays_the_same_with_torch_and_without(tmp_path, kind, options):
    model = new_model(**options)
    model.save(tmp_path / "model")
    loaded = Model.load(tmp_path / "model")
    assert {network.kind for network in loaded.networks} == {kind}
    assert len(set(choices(model))) > 1
    assert (choices(loaded) == choices(model)).all()
    assert (FrozenModel.load(tmp_path / "model").choose(*SEEN) == choices(model)).all()


def test_a_frozen_model_imports_no_torch():
    code = "import sys, arenalab.learning.frozen; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.filterwarnings("ignore:.*torch.jit.*:DeprecationWarning")
def test_a_trace_scores_other_observations_as_the_network_does():
    scorer = Scorer(new_model(centre_advantages=True).networks[0])
    traced = torch.jit.trace(scorer, ([torch.tensor(part[:2]) for part in SEEN],))
    others = [torch.tensor(part[2:]) for part in SEEN]
    torch.testing.assert_close(traced(others), scorer(others), atol=1e-3, rtol=1e-4)


@pytest.mark.parametrize(
    ("prize", "keys"),
    [
        (10, {"algorithm": "dqn", "batch_size": 64, "samples_per_step": 2, "learning_rate": 0.03}),
        (10, {"algorithm": "ppo", "epochs": 1, "horizon": 4}),
        (0, {"algorithm": "ppo", "epochs": 1, "horizon": 4, "teacher": "expert", "imitation": 3}),
    ],
    ids=["dqn", "ppo", "ppo from a teacher alone"],
)
def test_online_learners_find_the_marked_foe(prize, keys):
    settings = OnlineSettings(steps=8000, actors=64, hidden=(16,), **keys)
    training = train_online(LineUp(prize=prize).open(64), settings, seeds=range(9000), seed=0)
    assert (choices(training.model) == winning(SEEDS)).all()


def test_d3rlpy_finds_the_marked_foe_in_random_logs():
    logs = []
    play(LineUp().open(500), random_policy, range(2000), logs.append)
    settings = OfflineSettings(updates=150, batch_size=64, hidden=(16,), learning_rate=0.02)
    assert (choices(train_offline(SPEC, logs, settings, seed=0).model) == winning(SEEDS)).all()


def test_only_ppo_takes_a_teacher():
    with pytest.raises(InputError, match='teacher: only a learner with algorithm = "ppo"'):
        OnlineSettings.parse({"teacher": "expert"}, "dqn")


def test_a_flat_model_stays_flat_among_rows_and_rows_need_their_own_scenario(spec):
    flat = Model(spec, [build_network(spec.vocabulary, NetworkSettings())], {})
    settings = OnlineSettings(algorithm="ppo", steps=8, actors=8, horizon=1)
    training = train_online(LineUp().open(8), settings, seeds=range(99), seed=0, start=flat)
    assert training.model.networks[0].kind == "flat"
    with pytest.raises(InputError, match="duel does not show the same rows"):
        adapt_model(new_model(), spec)
