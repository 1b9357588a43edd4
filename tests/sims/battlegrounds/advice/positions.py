"""Positions as a player would type them, from seeded lobbies of scripted experts."""

import random

from arenalab.sims.battlegrounds.engine.lobby import Bot, Lobby
from arenalab.sims.battlegrounds.formats.fights.minions import short_form

# Cards for which the order of play matters, and which experts seldom hold.
ORDER_MATTERS = [
    "Brann Bronzebeard",
    "Kalecgos",
    "Mama Bear",
    "Pack Leader",
    "Khadgar",
    "Coldlight Seer",
    "Felfin Navigator",
    "Houndmaster",
    "Alleycat",
    "Metaltooth Leaper",
    "Defender of Argus",
    "Twilight Emissary",
    "Murloc Tidehunter",
    "Crystalweaver",
]


def generated(seed, turn, held=0, lethal=False):
    """`held` adds cards to the hand. `lethal` leaves 1 to 4 health, half of the time with a foe."""
    dice, lobby = random.Random(seed), Lobby(seed)
    while lobby.turn < turn and lobby.players_left > 2:
        for seat in lobby.seats:
            if not seat.ready:
                seat.play_turn_as(Bot.EXPERT)
        lobby.finish_round()
    seat, other = dice.sample([seat for seat in lobby.seats if not seat.place], 2)
    board = seat.board[: 7 - held]
    names = [minion.name for minion in board]
    position = {
        "turn": lobby.turn,
        "hero": seat.hero,
        "tier": seat.tier,
        "upgrade_cost": seat.upgrade_cost,
        "health": dice.randint(1, 4) if lethal else seat.health,
        "gold": dice.randint(0, 4) if held else min(seat.gold, 10),
        "board": [short_form(minion) for minion in board],
        "tavern": [short_form(minion) for minion in seat.tavern],
        "hand": dice.sample([name for name in ORDER_MATTERS if name not in names], held),
    }
    if lethal and seed % 2:
        position["opponent"] = {"tier": other.tier, "board": [short_form(m) for m in other.board]}
    return position
