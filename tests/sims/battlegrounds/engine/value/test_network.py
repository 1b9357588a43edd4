from types import SimpleNamespace

import pytest
import safetensors.numpy

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.engine.native import ffi
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.engine.value import network as module
from arenalab.sims.battlegrounds.engine.value.network import (
    ANCHOR_WEIGHTS,
    WEIGHTS,
    Network,
    fitted_network,
    loaded_network,
)
from arenalab.sims.battlegrounds.engine.value.self_play import EXAMPLE
from arenalab.warehouse.ledger.integrity import digest


def test_weights_follow_their_cards_when_the_numbering_changes():
    patch = load_patch()
    cards = [patch.cards[0], patch.cards[1]._replace(id="NEW"), *patch.cards[1:]]
    moved = Network.from_bytes(WEIGHTS.read_bytes(), SimpleNamespace(cards=cards))
    rows, before = moved.layers["minion_cards"], fitted_network(patch).layers["minion_cards"]
    assert not rows[:, 1].any()
    assert rows[:, 2].any()
    assert (rows[:, 2] == before[:, 1]).all()


def test_a_patch_with_too_many_cards_is_refused():
    patch = SimpleNamespace(version="99", cards=2 * load_patch().cards)
    with pytest.raises(InputError, match=r"Patch 99 has \d+ cards.*room for 384"):
        Network(patch)


@pytest.mark.parametrize(
    "damage", [lambda file: b"", lambda file: file[:-9], lambda file: file[:-2] + b"\x01\x7b"]
)
def test_a_damaged_file_is_refused(damage):
    with pytest.raises(InputError, match="Model x is not a value network, or it is damaged"):
        Network.from_bytes(damage(WEIGHTS.read_bytes()), load_patch(), "Model x")


def test_weights_for_later_inputs_are_refused(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(module, "INPUTS_REVISION", 99)
        file = Network(load_patch()).to_bytes()
    with pytest.raises(InputError, match="of format 99, and this ArenaLab reads formats 2 to"):
        Network.from_bytes(file, load_patch())


def test_weights_of_2b498fb_load_whole_and_ignore_the_later_inputs():
    assert digest(ANCHOR_WEIGHTS) == "b99139e59bdd7435"
    stored = safetensors.numpy.load_file(ANCHOR_WEIGHTS)
    for name, layer in loaded_network(ANCHOR_WEIGHTS.read_bytes()).layers.items():
        assert (layer[tuple(map(slice, stored[name].shape))] == stored[name]).all()
        assert not layer[len(stored[name]) :].any()


def test_numpy_and_c_lay_an_example_out_alike():
    assert EXAMPLE.itemsize == ffi.sizeof("Example")
    inputs = dict(ffi.typeof("Inputs").fields)
    for name, (_, offset) in EXAMPLE.fields.items():
        assert offset == ffi.offsetof("Inputs" if name in inputs else "Example", name)
