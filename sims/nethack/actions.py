"""A scenario's actions: their names, their commands, and the items that they belong to."""

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.nethack.native import Tables
from arenalab.sims.nethack.settings import ArenaSettings
from arenalab.sims.nethack.variants import variants_of
from arenalab.sims.nethack.wire import COMMAND, KINDS, VARIANTS, Records, Verb
from arenalab.sims.spec import Term

_PRIMITIVES = [verb for verb in Verb if verb < Verb.EQUIP]
_OWN_VERB = {
    **dict.fromkeys(("weapon", "launcher", "armor"), Verb.EQUIP),
    "projectile": Verb.FIRE,
    "scroll": Verb.READ,
    "wand": Verb.ZAP,
    "potion": Verb.QUAFF,
}


class Actions:
    """The nine primitives, then one action for each use of each state of each item."""

    def __init__(self, scenario: ArenaSettings) -> None:
        terms = [Term(verb.name.lower().replace("_", " ")) for verb in _PRIMITIVES]
        commands = [(verb, 0, 0) for verb in _PRIMITIVES]
        self._uses = np.full(KINDS * VARIANTS, -1, np.int32)
        self._throws = self._uses.copy()
        for item in scenario.items:
            tables = {_OWN_VERB[item.category]: self._uses}
            if item.category == "potion":
                tables[Verb.THROW] = self._throws
            for verb, table in tables.items():
                for variant in variants_of(item):
                    table[variant.key] = len(terms)
                    terms.append(variant.term(verb.name.lower()))
                    commands.append((verb, item.id, variant.number))
        self.terms = tuple(terms)
        self.commands = np.array(commands, COMMAND)
        """What the engine is sent for each action id."""

        # The nearest projectile can be approached or picked up, never both.
        self.max_legal = len(_PRIMITIVES) - 1 + scenario.pack_size + scenario.most_drawn("potion")
        self.tables = Tables(
            "action_tables", width=self.max_legal, uses=self._uses, throws=self._throws
        )

    def uses(self, views: Records, keys: NDArray[np.intp]) -> NDArray[np.int32]:
        """For each pack entry, the action that equips, fires, reads, zaps or quaffs it, or -1."""
        return np.asarray(self._uses.take(keys * views["pack"]["usable"]))

    def throws(self, views: Records, keys: NDArray[np.intp]) -> NDArray[np.int32]:
        """For each pack entry, the action that throws it, or -1."""
        return np.asarray(self._throws.take(keys * views["pack"]["throwable"]))
