"""The patch under which a recorded game is judged, and where its own build departs from that."""

from collections.abc import Iterator

from arenalab.sims.battlegrounds.engine.patch import DEFAULT_PATCH, Patch, known_patches, load_patch
from arenalab.sims.battlegrounds.formats.recorded.cards import known_id
from arenalab.sims.battlegrounds.formats.recorded.names import shown_name
from arenalab.sims.battlegrounds.formats.recorded.record import Card, Game

BUILDS = {"20.0.2": 79904, "37.0.0": 255790}

_SEASONS = {"37.0.0": 14}
_FIRST_SEASON = range(2019, 2023)


def patch_for(game: Game) -> Patch:
    """The patch nearest to the game's build. A replay that has none is placed by its date."""
    build = game.build
    if build is None:
        is_early = game.played_on is None or game.played_on.year in _FIRST_SEASON
        build = BUILDS[DEFAULT_PATCH] if is_early else max(BUILDS.values())
    versions = BUILDS.keys() & known_patches()
    return load_patch(min(sorted(versions), key=lambda version: abs(BUILDS[version] - build)))


def patch_title(version: str) -> str:
    return f"patch {version}" + (f" (Season {_SEASONS[version]})" if version in _SEASONS else "")


def differing_cards(patch: Patch, game: Game) -> list[str]:
    """The minions that the patch lacks, and the offers that it prints with other stats.

    A log does not hold a card's text, so a change to that alone goes unseen.
    """
    if game.build == BUILDS[patch.version]:
        return []
    lacking = {shown_name(card) for card in _minions(game) if not known_id(patch, card, "minion")}
    differences = [f"{name} is not in the patch" for name in lacking]
    for offer in game.printed:
        if card_id := known_id(patch, offer, "minion"):
            ours = patch.cards[patch.find(card_id)]
            logged, here = (f"{form.attack}/{form.health}" for form in (offer, ours.plain))
            if logged != here and not patch.is_golden_id(card_id):
                differences.append(f"{ours.name} is {logged} in the log and {here} in the patch")
    return sorted(differences)


def build_note(patch: Patch, game: Game) -> str | None:
    """One sentence on a log from another build than the patch's, if any card shows it."""
    if game.origin == "typed" or not (differences := differing_cards(patch, game)):
        return None
    origin = f"is from build {game.build}" if game.build else "names no build"
    return (
        f"The game {origin}, and is judged by patch {patch.version}, build "
        f"{BUILDS[patch.version]}. Cards that differ: {'; '.join(differences)}."
    )


def _minions(game: Game) -> Iterator[Card]:
    for turn in game.turns:
        for shown in (turn.opening, *turn.refreshes):
            yield from shown.tavern if shown else ()
        if turn.battle:
            yield from (*turn.battle.player.board, *turn.battle.opponent.board)
