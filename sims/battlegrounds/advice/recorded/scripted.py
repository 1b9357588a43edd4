"""Records of games among scripted experts, which stand in while no real game is imported."""

from arenalab.sims.battlegrounds.advice.recorded.comparison import LAST_TURN
from arenalab.sims.battlegrounds.engine.lobby import Action, Bot, Kind, Lobby, Seat
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.formats.recorded.cards import as_recorded
from arenalab.sims.battlegrounds.formats.recorded.record import (
    Battle,
    Card,
    Game,
    Opening,
    Refresh,
    Side,
    Turn,
)
from arenalab.sims.battlegrounds.players.bots import expert_action, play_turn


def scripted_game(seed: int) -> Game:
    """The first seat's view of the opening turns of a lobby without heroes."""
    lobby, turns = Lobby(seed, hero_choices=0), []
    seat, *others = lobby.seats
    while lobby.turn <= LAST_TURN and not seat.place:
        opening, refreshes = _opening(seat), _play_noting_refreshes(seat)
        for other in others:
            other.play_turn_as(Bot.EXPERT)
        battle = Battle(player=_side(seat), opponent=_side(lobby.seats[seat.opponent]))
        turns.append(Turn(number=lobby.turn, opening=opening, refreshes=refreshes, battle=battle))
        lobby.finish_round()
    return Game(game_id=f"lobby-{seed}", origin="scripted", turns=tuple(turns))


def _play_noting_refreshes(seat: Seat) -> tuple[Refresh, ...]:
    refreshes, refreshed = [], False

    def act(seat: Seat) -> Action:
        nonlocal refreshed
        if refreshed:
            refreshes.append(Refresh(tier=seat.tier, tavern=_cards(seat, seat.tavern)))
        action = expert_action(seat)
        refreshed = action.kind == Kind.REFRESH
        return action

    play_turn(act, seat)
    return tuple(refreshes)


def _opening(seat: Seat) -> Opening:
    return Opening(
        tier=seat.tier,
        upgrade_cost=seat.upgrade_cost,
        tavern=_cards(seat, seat.tavern),
        board=_cards(seat, seat.board),
        hand=_cards(seat, seat.hand),
        health=seat.health,
        gold=seat.gold,
        refresh_cost=seat.refresh_price,
    )


def _side(seat: Seat) -> Side:
    return Side(tier=seat.tier, board=_cards(seat, seat.board))


def _cards(seat: Seat, minions: list[Minion]) -> tuple[Card, ...]:
    return tuple(as_recorded(seat.patch, minion) for minion in minions)
