"""A whole lobby of one bot, with a record of what each seat bought and fielded."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.lobby import Action, Bot, Kind, Lobby, Seat
from arenalab.sims.battlegrounds.engine.native import CData, lib
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.engine.ratings import compile_ratings


class SeatRecord(NamedTuple):
    """Both lists have an entry for each turn that the seat lasted."""

    bought: list[list[str]]
    fielded: list[tuple[int, ...]]
    """The tribes of each minion that it took into battle, as the bits of `Tribe`."""


def play_dealt_lobby(
    patch: Patch,
    seed: int,
    tribes: Tribe,
    heroes: Sequence[str],
    bot: Bot | Callable[[Seat], Action],
) -> tuple[Lobby, list[SeatRecord]]:
    """Play to the end, with one of these heroes in each seat.

    The bot is a script other than the random one, or gives a seat's next move.
    """
    lobby = Lobby(seed, seats=len(heroes), hero_choices=1, tribes=tribes, patch=patch)
    seats = [lobby.c.seats[index] for index in range(len(heroes))]
    for seat, hero in zip(seats, heroes, strict=True):
        seat.choices[0] = patch.c.cards[patch.find(hero, "hero")].forms[0].printed
    ratings, records = compile_ratings(patch), [SeatRecord([], []) for _ in seats]
    while not lobby.over:
        for index, (seat, record) in enumerate(zip(seats, records, strict=True)):
            if seat.place:
                continue
            if isinstance(bot, Bot):
                bought = _shop(lobby.c, index, ratings, int(bot))
            else:
                bought = _shop_as(bot, Seat(lobby, index))
            if lobby.turn > 0:
                record.bought.append([patch.cards[card].name for card in bought])
                record.fielded.append(tuple(m.tribes for m in seat.board[0 : seat.board_count]))
        lobby.finish_round()
    return lobby, records


def _shop_as(player: Callable[[Seat], Action], seat: Seat) -> list[int]:
    bought = []
    while not seat.ready:
        move = Action(Kind.END_TURN) if seat.must_end_turn else player(seat)
        if move.kind == Kind.BUY:
            bought.append(seat.c.tavern[move.source].card)
        seat.apply(move)
    return bought


def _shop(lobby: CData, index: int, ratings: CData, bot: int) -> list[int]:
    """Play a seat's turn as `bg_play_bot_turn` does, and return the cards that it bought."""
    seat, bought = lobby.seats[index], []
    next_action, apply, buy = lib.bg_bot_action, lib.bg_apply, lib.ACT_BUY
    while not seat.ready:
        action = next_action(lobby, index, ratings, bot)
        offer = seat.tavern[action.source].card if action.kind == buy else None
        if not apply(lobby, index, action):
            break
        if offer is not None:
            bought.append(offer)
    return bought
