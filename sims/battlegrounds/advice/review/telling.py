"""A record's moves and cards in English, whether or not the patch has them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from arenalab.sims.battlegrounds.advice.moves import Move
from arenalab.sims.battlegrounds.formats.fights.minions import KEYWORDS
from arenalab.sims.battlegrounds.formats.recorded import record
from arenalab.sims.battlegrounds.formats.recorded.names import shown_name


@dataclass(frozen=True)
class ShownCard:
    """A card as the player saw it. Only a minion has stats."""

    name: str
    attack: int | None
    health: int | None
    golden: bool
    keywords: list[str]

    def __str__(self) -> str:
        stats = [f"{self.attack}/{self.health}"] if self.health else []
        return " ".join([*["golden"] * self.golden, self.name, *stats, *self.keywords])


def shown_card(card: record.Card) -> ShownCard:
    keywords = [word for word in KEYWORDS if word in (card.keywords or ())]
    words = [word.replace("_", " ") for word in (*keywords, *card.deathrattles)]
    return ShownCard(shown_name(card), card.attack, card.health, card.golden, words)


def shown_cards(cards: Iterable[record.Card]) -> list[ShownCard]:
    return list(map(shown_card, cards))


def tell_recorded(moves: Sequence[record.Move]) -> list[Move]:
    """Worded as advice words its own. A run of steps that reorder is one move."""
    told = []
    for move, following in zip(moves, (*moves[1:], None), strict=False):
        if move.action != "move":
            told.append(_told(move))
        elif not (following and following.action == "move"):
            board = following.before.board if following and following.before else ()
            order = f": {'; '.join(map(shown_name, board))}" if board else ""
            told.append(Move("arrange", f"Arrange the board{order}."))
    return told


def _told(move: record.Move) -> Move:
    card = shown_card(move.card) if move.card else "a card"
    owner = "Bob's" if move.target_in_tavern else "your"
    aim = f"{owner} {shown_card(move.target)}" if move.target else ""
    place = move.source + 1 if move.action in ("buy", "sell") else None
    if move.action == "play" and move.position is not None:
        place = move.position + 1
    seen = move.before
    upgrade = f" to tier {seen.tier + 1}, for {seen.upgrade_cost} gold" if seen else ""
    texts = {
        "buy": f"Buy {card}.",
        "sell": f"Sell {card}, in place {place}.",
        "play": f"Play {card} in place {place}{aim and f', aimed at {aim}'}."
        if place
        else f"Cast {card}{aim and f' on {aim}'}.",
        "magnetise": f"Magnetise {card} onto {aim}.",
        "choose": f"Choose {card}.",
        "power": f"Use {card}{aim and f' on {aim}'}.",
        "upgrade": f"Upgrade{upgrade}.",
        "refresh": "Refresh the tavern.",
        "freeze": f"{'Unfreeze' if seen and seen.frozen else 'Freeze'} the tavern.",
        "end_turn": "End your turn.",
    }
    name, target = (shown_name(named) if named else None for named in (move.card, move.target))
    return Move(move.action, texts[move.action], name, place, target)
