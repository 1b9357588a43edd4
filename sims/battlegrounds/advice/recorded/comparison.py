"""Policies on a game's own taverns and opponents, beside the player who played it.

A policy has the player's hero power. It sits alone in a lobby until its turn has ended, so there
is no opponent for it to see.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile

from arenalab.sims.battlegrounds.advice.recorded.tabulating import Row, rates
from arenalab.sims.battlegrounds.cards.traits import Keyword
from arenalab.sims.battlegrounds.engine.battle import simulate
from arenalab.sims.battlegrounds.engine.lobby import Action, Kind, Lobby, Seat
from arenalab.sims.battlegrounds.engine.native import CData, lib
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.formats.recorded.cards import unusable_because
from arenalab.sims.battlegrounds.formats.recorded.record import Game, Refresh, Turn
from arenalab.sims.battlegrounds.formats.recorded.seating import (
    battle_seats,
    lobby_tribes,
    show_offers,
    sit_at,
)
from arenalab.sims.battlegrounds.players.bots import expert_action, greedy_action
from arenalab.sims.battlegrounds.players.search import SearchSettings
from arenalab.sims.battlegrounds.players.search.planning import SearchPlayer, play_turn
from arenalab.sims.seeds import named_seed

LAST_TURN = 6  # as in the paper

Player = Callable[[Seat], Action]

_BOTS: Mapping[str, Player] = {"greedy": greedy_action, "expert": expert_action}
_SPARE_HEALTH = 1000


class Comparison:
    """Each method gives one row a turn. All policies get the same draws and the same dice."""

    def __init__(self, patch: Patch, game: Game, battles: int, seed: int) -> None:
        self._patch, self._game, self._battles = patch, game, battles
        self._seed = named_seed(seed, game.game_id)
        self._tribes = lobby_tribes(patch, game)
        self.turns = [
            turn
            for turn in game.turns
            if turn.number <= LAST_TURN and unusable_because(patch, turn) is None
        ]
        pairs = takewhile(lambda pair: pair[0] == pair[1].number, enumerate(self.turns, 1))
        self._unbroken_turns = [turn for _, turn in pairs]

    def as_played(self) -> Iterator[Row]:
        """The boards that the game's own player took into battle, under both protocols."""
        for turn in self.turns:
            player, _ = self._seats(turn)
            row = self._row("same_position", turn, player)
            yield row
            if turn in self._unbroken_turns:
                yield row | {"protocol": "carried"}

    def same_position(self, policy: str | SearchSettings) -> Iterator[Row]:
        """Each turn starts where the player's did."""
        for turn in self.turns:
            seat = self._sit(turn)
            self._recruit(policy, seat, turn)
            yield self._row("same_position", turn, seat.c)

    def carried(self, policy: str | SearchSettings) -> Iterator[Row]:
        """The policy keeps all that it has, from turn 1 up to the first turn that is unusable."""
        for turn in self._unbroken_turns:
            if turn.number == 1:
                seat = self._sit(turn)
            else:
                _begin_turn(seat, turn)
            self._recruit(policy, seat, turn)
            yield self._row("carried", turn, seat.c)
            self._fight(seat, turn)

    def _sit(self, turn: Turn) -> Seat:
        assert turn.opening
        return sit_at(self._patch, turn.number, turn.opening, self._tribes, self._seed)

    def _seats(self, turn: Turn) -> list[CData]:
        assert turn.battle
        return battle_seats(self._patch, turn.battle)

    def _recruit(self, policy: str | SearchSettings, seat: Seat, turn: Turn) -> None:
        if isinstance(policy, str):
            player = _BOTS[policy]
        else:
            player = SearchPlayer(policy, seed=named_seed(self._seed, "search", turn.number))
        play_turn(_with_logged_refreshes(player, turn.refreshes), seat)

    def _row(self, protocol: str, turn: Turn, seat: CData) -> Row:
        _, opponent = self._seats(turn)
        seed = named_seed(self._seed, "odds", turn.number)
        tally = simulate(self._patch, seat, opponent, self._battles, seed, self._tribes)
        labels = {"protocol": protocol, "game_id": self._game.game_id, "turn": turn.number}
        return labels | {"tier": seat.tier} | rates(tally)

    def _fight(self, seat: Seat, turn: Turn) -> None:
        """One battle whose effects last. Nobody dies of it, so that every policy plays on."""
        seed = named_seed(self._seed, "battle", turn.number)
        ring = Lobby(seed, seats=2, hero_choices=0, tribes=self._tribes, patch=self._patch).c
        ring.turn, ring.pool = turn.number, seat.lobby.c.pool
        ring.tier_copies = seat.lobby.c.tier_copies
        _, opponent = self._seats(turn)
        for index, fighter in enumerate((seat.c, opponent)):
            ring.seats[index] = fighter[0]
            ring.seats[index].health += _SPARE_HEALTH
            ring.seats[index].ready, ring.seats[index].opponent = True, 1 - index
        lib.bg_fight_round(ring)
        seat.c[0] = ring.seats[0]
        seat.c.health = max(1, seat.c.health - _SPARE_HEALTH)
        seat.c.opponent = seat.c.last_opponent = lib.NO_SEAT


def _begin_turn(seat: Seat, turn: Turn) -> None:
    """Offers that the policy froze stay, in the place of as many logged ones."""
    assert turn.opening
    held_over = Keyword.FROZEN | Keyword.DORMANT
    kept = [offer for offer in seat.c.tavern[0 : seat.c.tavern_count] if offer.keywords & held_over]
    waking = sum(bool(offer.keywords & Keyword.DORMANT) and offer.level == 1 for offer in kept)
    count = len(kept) - waking
    seat.lobby.c.turn = turn.number
    lib.bg_begin_seat_turn(seat.lobby.c, seat.index)
    if seat.c.tier == turn.opening.tier:
        show_offers(seat, turn.opening.tavern, count)


def _with_logged_refreshes(player: Player, refreshes: Sequence[Refresh]) -> Player:
    """A refresh shows the next tavern that was logged at the seat's tier, or else its own draws."""
    unseen, refreshed = list(refreshes), False

    def act(seat: Seat) -> Action:
        nonlocal refreshed
        logged = next((refresh for refresh in unseen if refresh.tier == seat.c.tier), None)
        if refreshed and logged:
            unseen.remove(logged)
            show_offers(seat, logged.tavern)
        action = player(seat)
        refreshed = action.kind == Kind.REFRESH
        return action

    return act
