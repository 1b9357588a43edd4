"""Records of games among scripted experts, which stand in while no real game is imported."""

from arenalab.sims.battlegrounds.advice.recorded.comparison import LAST_TURN
from arenalab.sims.battlegrounds.cards.traits import Keyword
from arenalab.sims.battlegrounds.engine.lobby import (
    NO_TARGET,
    Action,
    Bot,
    Kind,
    Lobby,
    Seat,
    in_tavern,
)
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.formats.recorded.cards import as_recorded
from arenalab.sims.battlegrounds.formats.recorded.positions import ZONES
from arenalab.sims.battlegrounds.formats.recorded.record import (
    Battle,
    Card,
    Game,
    Move,
    Opening,
    Refresh,
    Side,
    Turn,
)
from arenalab.sims.battlegrounds.players.bots import Player, expert_action, play_turn


def scripted_game(seed: int) -> Game:
    """The opening turns of a scripted expert."""
    return played_game(expert_action, seed, LAST_TURN)


def played_game(player: Player, seed: int, last_turn: int) -> Game:
    """The player's view from the first seat of a lobby without heroes."""
    lobby, turns = Lobby(seed, hero_choices=0), []
    seat, *others = lobby.seats
    while lobby.turn <= last_turn and not seat.place:
        turn = _play_and_record(player, seat)
        for other in others:
            other.play_turn_as(Bot.EXPERT)
        battle = Battle(player=_side(seat), opponent=_side(lobby.seats[seat.opponent]))
        turns.append(turn.model_copy(update={"battle": battle}))
        lobby.finish_round()
    return Game(game_id=f"lobby-{seed}", origin="scripted", turns=tuple(turns))


def _play_and_record(player: Player, seat: Seat) -> Turn:
    opening, refreshes, moves = _opening(seat), [], list[Move]()

    def act(seat: Seat) -> Action:
        if moves and moves[-1].action == "refresh":
            refreshes.append(Refresh(tier=seat.tier, tavern=_cards(seat, seat.tavern)))
        action = player(seat)
        moves.append(_move(seat, action))
        return action

    play_turn(act, seat)
    number = seat.lobby.turn
    return Turn(number=number, opening=opening, refreshes=tuple(refreshes), moves=tuple(moves))


def _move(seat: Seat, action: Action) -> Move:
    fields = {"action": action.kind.name.lower(), "source": action.source, "before": _opening(seat)}
    if action.kind in ZONES:
        card = getattr(seat, ZONES[action.kind])[action.source]
        is_placed = card.health and action.kind in (Kind.PLAY, Kind.MOVE)
        fields["card"] = as_recorded(seat.patch, card)
        fields["position"] = action.position if is_placed else None
    if action.target != NO_TARGET:
        is_offer = action.target >= in_tavern(0)
        place = action.target - is_offer * in_tavern(0)
        target = as_recorded(seat.patch, (seat.tavern if is_offer else seat.board)[place])
        fields |= {"target": target, "target_place": place, "target_in_tavern": is_offer}
    return Move.model_validate(fields)


def _opening(seat: Seat) -> Opening:
    rivals = [other for other in seat.lobby.seats if other.index != seat.index and not other.place]
    return Opening(
        tier=seat.tier,
        upgrade_cost=seat.upgrade_cost,
        tavern=_cards(seat, seat.tavern),
        board=_cards(seat, seat.board),
        hand=_cards(seat, seat.hand),
        choices=_cards(seat, seat.choices),
        frozen=bool(seat.tavern) and all(offer.has(Keyword.FROZEN) for offer in seat.tavern),
        health=max(1, seat.health),
        rivals=tuple(max(1, other.health) for other in rivals),
        gold=seat.gold,
        refresh_cost=seat.refresh_price,
    )


def _side(seat: Seat) -> Side:
    return Side(tier=seat.tier, board=_cards(seat, seat.board))


def _cards(seat: Seat, minions: list[Minion]) -> tuple[Card, ...]:
    return tuple(as_recorded(seat.patch, minion) for minion in minions)
