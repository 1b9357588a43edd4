"""The names of the fighter's features and actions, in the order of their ids."""

from functools import cache
from itertools import count

from arenalab.sims.nethack.fighter.native import HEADER, functions
from arenalab.sims.spec import Term, Vocabulary

_PLACES = ("corridor", "stairs", "away")


@cache
def vocabulary() -> Vocabulary:
    """A part such as `row:monster 2` puts a feature in a row, and names an action's target."""
    native, ids = functions(), count()

    def next_names(width: int) -> list[str]:
        return [
            HEADER.string(native.fighter_feature_name(next(ids))).decode() for _ in range(width)
        ]

    monsters = [f"monster {row + 1}" for row in range(native.MONSTER_ROWS)]
    items = [f"item {row + 1}" for row in range(native.ITEM_ROWS)]
    places = [f"place {name}" for name in _PLACES]
    features = [Term(name) for name in next_names(native.HERO_WIDTH)]
    for rows, width in (
        (monsters, native.MONSTER_WIDTH),
        (items, native.ITEM_WIDTH),
        (places, native.PLACE_WIDTH),
    ):
        names = next_names(width)
        features += [Term(f"{row}: {name}", (f"row:{row}",)) for row in rows for name in names]

    plain = ("wait", "write Elbereth", "pray", "take the stairs", "close the door")
    retreats = ("retreat to a corridor", "retreat to the stairs", "flee")
    actions = [
        *(_action(verb, verb) for verb in plain),
        *(_action(verb, verb, place) for verb, place in zip(retreats, places, strict=True)),
        *(
            _action(f"{verb} {monster}", verb, monster)
            for verb in ("attack", "approach", "line up with")
            for monster in monsters
        ),
        *(_action(f"use {item}", "use", item) for item in items),
        *(
            _action(f"aim {item} at {monster}", "aim", item, monster)
            for item in items
            for monster in monsters
        ),
    ]
    return Vocabulary(tuple(features), tuple(actions))


def _action(name: str, verb: str, *targets: str) -> Term:
    return Term(name, (f"verb:{verb}", *(f"row:{target}" for target in targets)))
