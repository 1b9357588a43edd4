"""A written position as a seat in a lobby, with a guess for whatever it leaves out."""

from collections.abc import Sequence
from statistics import fmean

from arenalab.sims.battlegrounds.engine import rivals, sizes
from arenalab.sims.battlegrounds.engine.lobby import Seat
from arenalab.sims.battlegrounds.engine.opponents import played_pool, typical_opponents
from arenalab.sims.battlegrounds.engine.position import make_warbands
from arenalab.sims.battlegrounds.engine.value.network import Network
from arenalab.sims.battlegrounds.engine.warband import Warband
from arenalab.sims.battlegrounds.formats.fights.fight import Fight
from arenalab.sims.battlegrounds.formats.fights.position import Question, Rival

# The turn on which players commonly reach each tier, from the first.
_USUAL_TURNS = (1, 2, 5, 7, 9, 11)
_OLDEST_BOARD = 3  # in turns; one that was seen longer ago says less than a typical one


def take_seat(question: Question, network: Network) -> tuple[Seat, list[str]]:
    """The player's seat, and a sentence for each guess that had to be made.

    What is typical of a turn comes from the network's own lobbies.
    """
    fight = question.fight
    if question.heroes:
        return rivals.choosing_hero(fight.patch, question.heroes, fight.tribes), []
    seat, guesses = _sit_alone(fight)
    turn = seat.lobby.turn
    for rival in question.others:
        if rival.seen_on and rival.seen_on == turn - 1:
            rivals.remember(seat, make_warbands(fight.patch, rival.warband)[0])
    if question.players_left is None:
        return seat, [*guesses, f"players_left: as is typical of turn {turn}"]
    described = [*filter(None, [fight.opponent]), *(rival.warband for rival in question.others)]
    stated = [warband.health for warband in described]
    stated += [None] * (question.players_left - 1 - len(stated))
    usual = round(fmean(warband.health for warband in _typical(network, turn)))
    if unknown := stated.count(None):
        guesses.append(f"others: {unknown} with {usual} health, as is typical of turn {turn}")
    if stale := sum(bool(r.seen_on) and not _is_fresh(r, turn) for r in question.others):
        guesses.append(f"others: typical boards for {stale} seen over {_OLDEST_BOARD} turns ago")
    healths, tiers = [health or usual for health in stated], [warband.tier for warband in described]
    return rivals.among(seat, healths, tiers, bool(fight.opponent), network), guesses


def possible_opponents(question: Question, network: Network) -> rivals.OpponentPool | None:
    """A pool in which each other player is as likely. None if none is described."""
    fight, others = question.fight, list[Rival | None](question.others)
    if fight.opponent or not others or not question.players_left:
        return None
    turn = fight.turn or 1
    others += [None] * (question.players_left - 1 - len(others))
    if len(others) > 1:  # nobody meets the same player twice in a row while there is another
        others = [r for r in others if not (r and r.seen_on == turn - 1)] or others
    seen = {r: _grown(fight, r, network) for r in others if r and _is_fresh(r, turn)}
    warbands = []
    for number, typical in enumerate(_typical(network, turn)):
        rival = others[number % len(others)]
        warband = seen.get(rival, typical) if rival else typical
        warbands.append(
            rivals.with_health(warband, (rival and rival.warband.health) or typical.health)
        )
    return rivals.pool_of(warbands, turn, played_pool(network, True))


def _typical(network: Network, turn: int) -> list[Warband]:
    return typical_opponents(network.patch, turn, network=network)


def _is_fresh(rival: Rival, turn: int) -> bool:
    return rival.seen_on is not None and turn - rival.seen_on <= _OLDEST_BOARD


def _grown(fight: Fight, rival: Rival, network: Network) -> Warband:
    """The board that was seen, with its stats grown as much as typical boards have since."""
    patch = fight.patch
    now, then = (_stats(_typical(network, t or 1)) for t in (fight.turn, rival.seen_on))
    board = []
    for minion in make_warbands(patch, rival.warband)[0].board:
        attack, health = (
            min(round((stat or 0) * max(now / then, 1)), sizes.MAX_STAT)
            for stat in (minion.attack, minion.health)
        )
        board.append(minion._replace(attack=attack, health=health))
    return make_warbands(patch, rival.warband._replace(board=tuple(board)))[0]


def _stats(warbands: Sequence[Warband]) -> float:
    boards = (warband.board for warband in warbands)
    return fmean(sum((m.attack or 0) + (m.health or 0) for m in board) for board in boards)


def _sit_alone(fight: Fight) -> tuple[Seat, list[str]]:
    patch, rules, turn, guesses = fight.patch, fight.patch.rules, fight.turn or 1, []
    gold = min(rules.first_gold + turn - 1, rules.max_gold)
    position = fight.player._replace(turn_gold=gold)
    unguessed = position.seat(patch, turn)
    if position.gold is None:
        position = position._replace(gold=gold)
        guesses.append(f"gold: {gold}, as at the start of the turn")
    if position.health is None:
        guesses.append(f"health: {unguessed.health}, as at the start of the game")
    if position.upgrade_cost is None:
        cost = _usual_upgrade_cost(unguessed)
        position = position._replace(upgrade_cost=cost)
        if 1 < position.tier < sizes.MAX_TIER:
            guesses.append(f"upgrade_cost: {cost}, as after upgrading at the usual pace")
    return position.seat(patch, turn, fight.tribes), guesses


def _usual_upgrade_cost(seat: Seat) -> int:
    """The seat still has the cost of the first upgrade, with any surcharge of its hero."""
    tier, costs = seat.tier, seat.patch.rules.upgrade_cost
    if tier > len(costs):
        return 0
    turns_at_tier = max(seat.lobby.turn - _USUAL_TURNS[tier - 1], tier > 1)
    return max(0, costs[tier - 1] + seat.upgrade_cost - costs[0] - turns_at_tier)
