"""Random legal play that reaches the late game."""

import random

from arenalab.sims.battlegrounds.cards.traits import VISIBLE_KEYWORDS, Keyword, Tribe
from arenalab.sims.battlegrounds.engine.lobby import Kind, Lobby
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.native import ffi, lib

# A uniform choice would mostly reorder the board and end the turn with its gold unspent.
WEIGHTS = {
    Kind.END_TURN: 0.1,
    Kind.BUY: 8,
    Kind.SELL: 0.3,
    Kind.PLAY: 8,
    Kind.MAGNETISE: 20,
    Kind.MOVE: 0.1,
    Kind.REFRESH: 1,
    Kind.FREEZE: 0.1,
    Kind.UPGRADE: 8,
    Kind.POWER: 8,
    Kind.CHOOSE: 1,
}


class RandomPlayer:
    """Plays every seat. `watch(lobby)` is called after each action and each round."""

    def __init__(self, seed, watch=lambda lobby: None):
        self.random = random.Random(seed)
        self.watch = watch
        self.actions = ffi.new("Action[]", lib.MAX_ACTIONS)

    def act(self, lobby, index):
        count = lib.bg_legal_actions(lobby.c, index, self.actions)
        assert 0 < count <= lib.MAX_ACTIONS
        kinds = ffi.buffer(self.actions, 4 * count)[:][::4]
        present = sorted(set(kinds))
        (kind,) = self.random.choices(present, [WEIGHTS[kind] for kind in present])
        chosen = self.random.choice([i for i in range(count) if kinds[i] == kind])
        assert lib.bg_apply(lobby.c, index, self.actions[chosen])
        self.watch(lobby)

    def play_round(self, lobby):
        seats = lobby.c.seats
        while waiting := [i for i in range(lobby.c.seat_count) if not seats[i].ready]:
            self.act(lobby, self.random.choice(waiting))
        lobby.finish_round()
        self.watch(lobby)

    def play_game(self, lobby):
        while not lobby.over:
            self.play_round(lobby)


def wild_lobby(seed):
    """Two seats in a position that play would rarely reach: any cards, golden or not, anywhere."""
    chance = random.Random(seed)
    lobby = Lobby(seed, seats=2, hero_choices=0, tribes=Tribe.ALL, last_turn=3)
    patch = lobby.patch
    # A few names make for many copies, and so for triples and stacked effects.
    cast = chance.sample(patch.names(), chance.choice([3, 8, 100]))

    def minions(most):
        return [
            Minion(
                chance.choice(cast),
                chance.choice([None, None, 0, 30, lib.MAX_STAT]),
                chance.choice([None, None, 1, 30, lib.MAX_STAT]),
                chance.random() < 0.5,
                chance.choice([None, Keyword(chance.getrandbits(6)) & VISIBLE_KEYWORDS]),
            )
            for _ in range(chance.randint(0, most))
        ]

    for seat in lobby.seats:
        seat.set_hero(chance.choice(patch.names("hero")))
        seat.set_board(minions(7))
        seat.set_hand(minions(6) + chance.sample(patch.names("spell"), chance.randint(0, 4)))
        seat.c.tier, seat.c.gold = chance.randint(1, 6), 10
        secrets = chance.sample(patch.names("secret"), chance.randint(0, 3))
        seat.c.ongoing = [patch.find(name, "secret") for name in secrets]
        seat.c.ongoing_count = len(secrets)
    return lobby
