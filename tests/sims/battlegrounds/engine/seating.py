"""Positions for tests of the recruit phase."""

from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.lobby import Lobby
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.native import lib
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.engine.position import Position, make_warbands

WALL = Minion("Tabbycat", 100, 1000)


def sit(hero=None, *, board=(), hand=(), tavern=None, against=(), tier=1, gold=10, seats=2, seed=0):
    """Seat 0 at turn 1 of a lobby with every tribe. Every other seat has the board `against`."""
    lobby = Lobby(seed, seats=seats, hero_choices=0, tribes=Tribe.ALL)
    seat, *others = lobby.seats
    seat.c.tier = tier
    seat.set_board(board)
    seat.set_hand(hand)
    if hero:
        seat.set_hero(hero)
    lib.bg_begin_seat_turn(lobby.c, 0)
    if tavern is not None:
        seat.set_tavern(tavern)
    if gold is not None:
        seat.c.gold = gold
    for other in others:
        other.set_board(against)
    return seat


def warband(board):
    minions = (Minion(minion) if isinstance(minion, str) else minion for minion in board)
    return make_warbands(load_patch(), Position(board=tuple(minions)))[0]


def next_turn(seat, turns=1):
    for _ in range(turns):
        seat.lobby.finish_round()


def rival(seat):
    return seat.lobby.seats[1]


def names(minions):
    return [minion.name for minion in minions]


def stats(minions):
    return [(minion.attack, minion.health) for minion in minions]


def facts(seat, minion):
    patch = seat.lobby.patch
    return patch.cards[patch.find(minion.name, patch.type_of(minion.name))]


def tiers(seat, minions):
    return [facts(seat, minion).tier for minion in minions]


def bonus(seat, minion):
    """The stats that a minion has beyond those printed on it."""
    card = facts(seat, minion)
    form = card.golden if minion.golden else card.plain
    return minion.attack - form.attack, minion.health - form.health


def can(seat, kind):
    return any(action.kind == kind for action in seat.legal_actions())
