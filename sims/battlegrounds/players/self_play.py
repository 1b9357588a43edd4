"""The lobbies that the value network learns from, and the duel of two networks."""

import random
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.lobby import Bot, Lobby, Seat
from arenalab.sims.battlegrounds.engine.sizes import MAX_SEATS
from arenalab.sims.battlegrounds.engine.value.network import Network
from arenalab.sims.battlegrounds.engine.value.self_play import Entrant, Table
from arenalab.sims.battlegrounds.players.search.settings import SelfPlaySettings

_LAST_TURN = 30
_UNUSUAL_LOBBIES = 0.08  # each without heroes, and with every tribe, as typed positions often are
_LATEST_TAKEOVER, _LOW_HEALTH = 12, 12
_BUILD_TURNS, _MOST_TRIBE_BIAS = range(5, 13), 0.05


class LearnersGame(NamedTuple):
    """The game of one learning seat."""

    seed: int
    seat: Seat
    entrant: Entrant
    lobby: list[str]
    """Who played each seat: `learner`, or an opponent's name."""
    examples: NDArray[np.void]
    """Valid until the next game is asked for."""


def learners_games(
    network: Network,
    opponents: Mapping[str, Sequence[Network]],
    settings: SelfPlaySettings,
    seeds: range,
) -> Iterator[LearnersGame]:
    """Play a lobby for each seed. `opponents` has the networks for each name that is no bot's."""
    patch = network.patch
    table = Table(patch, settings.noise, settings.random_steps)
    for seed in seeds:
        dice = random.Random(seed)
        learners = dice.choice(settings.learners)
        names = dice.choices([*settings.opponents], [*settings.opponents.values()], k=MAX_SEATS)
        names[:learners] = learners * ["learner"]
        # The seats shop in order, and the later ones see the earlier ones' new tiers.
        dice.shuffle(names)
        lobby = Lobby(
            seed,
            hero_choices=0 if dice.random() < _UNUSUAL_LOBBIES else 4,
            tribes=Tribe.ALL if dice.random() < _UNUSUAL_LOBBIES else None,
            last_turn=_LAST_TURN,
            patch=patch,
        )
        entrants = [
            _learner(network, settings, lobby.tribes, dice)
            if name == "learner"
            else Entrant(dice.choice(opponents[name]))
            if name in opponents
            else Entrant(bot=Bot[name.upper()])
            for name in names
        ]
        played = table.play(lobby, entrants, seed)
        for seat, entrant, examples in zip(lobby.seats, entrants, played, strict=True):
            if len(examples):
                yield LearnersGame(seed, seat, entrant, names, examples)


def duel(first: Network, second: Network, seeds: range) -> Iterator[tuple[float, float]]:
    """For each seed, the mean places of the two in a lobby where each has four seats."""
    table = Table(first.patch)
    for seed in seeds:
        sides = [(seed + seat) % 2 for seat in range(MAX_SEATS)]
        lobby = Lobby(seed, patch=first.patch)
        table.play(lobby, [Entrant((first, second)[side]) for side in sides], seed)
        place = fmean(seat.place for seat in lobby.seats if sides[seat.index] == 0)
        yield place, MAX_SEATS + 1 - place


def _learner(
    network: Network, settings: SelfPlaySettings, tribes: Tribe, dice: random.Random
) -> Entrant:
    learner = Entrant(
        network,
        learning=True,
        is_dealt=dice.random() < settings.dealt_heroes,
        tier_bias=settings.tier_bias * max(0, dice.uniform(-0.7, 1)),
        power_bias=settings.power_bias * dice.choice([-1, 0, 1, 1]) * dice.random(),
        card_bias=settings.card_bias * dice.random(),
    )
    if dice.random() < settings.builds:
        return learner._replace(
            tribe=dice.choice([0, *tribes]),
            tribe_bias=_MOST_TRIBE_BIAS * dice.random(),
            build_turn=dice.choice(_BUILD_TURNS),
        )
    if dice.random() >= settings.odd_positions:
        return learner
    bot = dice.choice([Bot.EXPERT, Bot.EXPERT, Bot.EXPERT, Bot.GREEDY, Bot.RANDOM])
    health = dice.choice([0, dice.randint(1, _LOW_HEALTH)])
    return learner._replace(bot=bot, first_turn=dice.randint(2, _LATEST_TAKEOVER), health=health)
