"""Policies on a game's own taverns and opponents, beside the player who played it.

A policy has the player's hero power. It plays in a lobby of one seat, so it sees no opponent.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from arenalab.sims.battlegrounds.advice.recorded.tabulating import Row, rates
from arenalab.sims.battlegrounds.engine.battle import Matchup
from arenalab.sims.battlegrounds.engine.lobby import Action, Kind, Seat
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.engine.warband import Warband
from arenalab.sims.battlegrounds.formats.recorded.cards import as_minions, unusable_because
from arenalab.sims.battlegrounds.formats.recorded.positions import (
    battle_warbands,
    lobby_tribes,
    opening_position,
)
from arenalab.sims.battlegrounds.formats.recorded.record import Game, Refresh, Turn
from arenalab.sims.battlegrounds.players.bots import Player, expert_action, greedy_action, play_turn
from arenalab.sims.battlegrounds.players.search import SearchSettings
from arenalab.sims.battlegrounds.players.search.planning import SearchPlayer
from arenalab.sims.seeds import named_seed

LAST_TURN = 6  # as in the paper

_BOTS: Mapping[str, Player] = {"greedy": greedy_action, "expert": expert_action}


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
            player, _ = self._warbands(turn)
            row = self._row("same_position", turn, player)
            yield row
            if turn in self._unbroken_turns:
                yield row | {"protocol": "carried"}

    def same_position(self, policy: str | SearchSettings) -> Iterator[Row]:
        """Each turn starts where the player's did."""
        for turn in self.turns:
            seat = self._sit(turn)
            self._recruit(policy, seat, turn)
            yield self._row("same_position", turn, seat)

    def carried(self, policy: str | SearchSettings) -> Iterator[Row]:
        """The policy keeps all that it has, from turn 1 up to the first turn that is unusable."""
        for turn in self._unbroken_turns:
            if turn.number == 1:
                seat = self._sit(turn)
            else:
                _begin_turn(seat, turn)
            self._recruit(policy, seat, turn)
            yield self._row("carried", turn, seat)
            seat.fight(self._warbands(turn)[1], named_seed(self._seed, "battle", turn.number))

    def _sit(self, turn: Turn) -> Seat:
        assert turn.opening
        position = opening_position(self._patch, turn.number, turn.opening)
        return position.seat(self._patch, turn.number, self._tribes, self._seed)

    def _warbands(self, turn: Turn) -> list[Warband]:
        assert turn.battle
        return battle_warbands(self._patch, turn.battle, turn.number)

    def _recruit(self, policy: str | SearchSettings, seat: Seat, turn: Turn) -> None:
        if isinstance(policy, str):
            player = _BOTS[policy]
        else:
            player = SearchPlayer(policy, seed=named_seed(self._seed, "search", turn.number))
        play_turn(_with_logged_refreshes(player, turn.refreshes), seat)

    def _row(self, protocol: str, turn: Turn, player: Warband) -> Row:
        _, opponent = self._warbands(turn)
        seed = named_seed(self._seed, "odds", turn.number)
        tally = Matchup(player, [opponent], self._tribes).simulate(self._battles, seed)
        labels = {"protocol": protocol, "game_id": self._game.game_id, "turn": turn.number}
        return labels | {"tier": player.tier} | rates(tally)


def _begin_turn(seat: Seat, turn: Turn) -> None:
    """Offers that the policy froze stay, in the place of as many logged ones."""
    assert turn.opening
    kept = seat.begin_turn(turn.number)
    if seat.tier == turn.opening.tier:
        seat.set_tavern(as_minions(seat.patch, turn.opening.tavern[kept:]), kept)


def _with_logged_refreshes(player: Player, refreshes: Sequence[Refresh]) -> Player:
    """A refresh shows the next tavern that was logged at the seat's tier, or else its own draws."""
    unseen, refreshed = list(refreshes), False

    def act(seat: Seat) -> Action:
        nonlocal refreshed
        logged = next((refresh for refresh in unseen if refresh.tier == seat.tier), None)
        if refreshed and logged:
            unseen.remove(logged)
            seat.set_tavern(as_minions(seat.patch, logged.tavern))
        action = player(seat)
        refreshed = action.kind == Kind.REFRESH
        return action

    return act
