import importlib
import inspect
from pathlib import Path

from arenalab.sims.battlegrounds.cards.patch_20_0_2.retired import RETIRED
from arenalab.sims.battlegrounds.engine.patch import load_patch
from tests.sims.battlegrounds.cards.minions.rulings import minion_of


def test_every_minion_with_an_effect_is_tested_plain_and_golden():
    tested = set()
    for path in Path(__file__).parent.glob("test_*.py"):
        module = importlib.import_module(f"{__package__}.{path.stem}")
        for name, test in inspect.getmembers(module, inspect.isfunction):
            if name.startswith("test_") and "this" in inspect.signature(test).parameters:
                tested.add(minion_of(name))
    # Retired minions are not of the patch, and are tested together.
    retired = (Path(__file__).parents[1] / "test_retired.py").read_text()
    tested |= {minion.name for minion in RETIRED if f'"{minion.name}"' in retired}
    minions = [card for card in load_patch().cards if card.type == "minion"]
    assert {card.name for card in minions if card.has_effect} - tested == set()
