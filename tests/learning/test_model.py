import pickle
from dataclasses import replace

import numpy as np
import pytest
import safetensors.torch
import torch

from arenalab._errors import InputError
from arenalab.learning.flat_network import FlatNetwork
from arenalab.learning.model import Model
from arenalab.learning.model_file import MODEL_FORMAT
from arenalab.learning.settings import NetworkSettings


@pytest.fixture
def model(spec):
    return Model(spec, [FlatNetwork(spec.vocabulary, NetworkSettings(hidden=(8, 4)))], {"seed": 3})


@pytest.fixture
def path(model, tmp_path):
    path = tmp_path / "modèles" / "duel.safetensors"
    model.save(path, {"policies": ["expert"], "day": "2026-01-01"})
    return path


def test_a_loaded_model_is_the_saved_one(model, path, spec, logged, same_weights):
    loaded = Model.load(path)
    assert same_weights(loaded, model)
    assert (loaded.spec, loaded.config) == (spec, {"seed": 3})
    assert loaded.lineage == {"policies": ["expert"], "day": "2026-01-01"}
    assert logged(loaded.policy(spec), 9)[0].steps == logged(model.policy(spec), 9)[0].steps
    before = path.read_bytes()
    loaded.save(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_its_scores_do_not_depend_on_the_batch(model, duel):
    seen = duel().open(50).reset(range(50), range(50))
    together = model.action_values(seen.features, seen.values, seen.legal)
    alone = model.action_values(seen.features[7:8], seen.values[7:8], seen.legal[7:8])
    assert np.array_equal(together[7:8], alone)


def test_another_vocabulary_is_refused(model, spec):
    reordered = replace(spec.vocabulary, actions=spec.vocabulary.actions[::-1])
    with pytest.raises(InputError, match=r"does not fit toy joust .* trained on toy duel"):
        model.policy(replace(spec, scenario="joust", vocabulary=reordered))


@pytest.mark.parametrize(
    "damage",
    [
        lambda good: b"",
        lambda good: good[: len(good) // 2],
        lambda good: good[:-1] + bytes([good[-1] ^ 1]),
        lambda good: good.replace(b"expert", b"export"),
        lambda good: pickle.dumps({"weights": 1}),
        lambda good: safetensors.torch.save({"weight": torch.ones(1)}),
    ],
    ids=["empty", "cut", "flipped weight", "edited lineage", "pickle", "foreign"],
)
def test_a_damaged_file_is_refused(path, damage):
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match="not an ArenaLab model, or it is damaged"):
        Model.load(path)


def test_a_newer_format_is_refused(path):
    replace(MODEL_FORMAT, version=MODEL_FORMAT.version + 1).write(path, {}, {})
    with pytest.raises(InputError, match="Upgrade ArenaLab"):
        Model.load(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"nothing\.safetensors: there is no such model"):
        Model.load(tmp_path / "nothing.safetensors")


@pytest.mark.parametrize(("weight", "cause"), [(np.nan, "weights"), (1e30, "scores")])
def test_a_model_that_scores_no_number_does_not_play(spec, logged, weight, cause):
    network = FlatNetwork(spec.vocabulary, NetworkSettings(hidden=(8, 4))).requires_grad_(False)
    for tensor in network.parameters():
        tensor.fill_(weight)
    with pytest.raises(InputError, match=f"the model's {cause} are not finite"):
        logged(Model(spec, [network], {}).policy(spec), 1)
