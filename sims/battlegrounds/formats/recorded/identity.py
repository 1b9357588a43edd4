"""Telling a mended typed game from another game. No cell of one is safe from a typing mistake."""

from collections import Counter
from collections.abc import Mapping

from arenalab.sims.battlegrounds.formats.recorded.record import Game, game_id

_Cells = dict[tuple[int, str], Counter[str]]
_ENOUGH_TO_DIFFER = 6  # cells, which is three turns


def identified(game: Game, known: Mapping[str, Game]) -> Game:
    """The typed game under the id of the known one that it mends, or else under a free id."""
    cells = _dealt_cards(game)
    likeness = {key: _likeness(cells, _dealt_cards(other)) for key, other in known.items()}
    best = max(likeness, key=lambda key: (likeness[key], key == game.game_id), default=None)
    if best and likeness[best]:
        return game.model_copy(update={"game_id": best})
    namesake = known.get(game.game_id)
    if namesake and len(cells.keys() & _dealt_cards(namesake).keys()) >= _ENOUGH_TO_DIFFER:
        # Two games that happen to open alike.
        return game.model_copy(update={"game_id": game_id(game.to_json())})
    return game


def _dealt_cards(game: Game) -> _Cells:
    """What chance gave in each turn. A player's own boards are much the same in every game."""
    cells: _Cells = {}
    for turn in game.turns:
        if turn.opening:
            cells[turn.number, "tavern"] = Counter(card.id for card in turn.opening.tavern)
        if turn.battle:
            cells[turn.number, "opponent"] = Counter(card.id for card in turn.battle.opponent.board)
    return cells


def _likeness(new: _Cells, old: _Cells) -> int:
    """How many cells agree, or 0 if that is too few for the two to be one game."""
    shared = new.keys() & old.keys()
    same = [zone for turn, zone in shared if new[turn, zone] == old[turn, zone]]
    if len(same) >= max(len(shared) / 2, 2 if "tavern" in same else 3):
        return len(same)
    # A game of one row has no other to tell by, so all but one of its cards must agree.
    if len(old) == len(shared) == len(new) == 2:
        gained = sum((new[key] - old[key]).total() for key in shared)
        lost = sum((old[key] - new[key]).total() for key in shared)
        return int(max(gained, lost) <= 1)
    return 0
