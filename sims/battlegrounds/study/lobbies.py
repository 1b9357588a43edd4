"""Dealing and playing the lobbies of a study."""

import random
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.cards.traits import NO_TRIBE, Tribe
from arenalab.sims.battlegrounds.engine.bot_games import play_dealt_lobby
from arenalab.sims.battlegrounds.engine.lobby import Bot
from arenalab.sims.battlegrounds.engine.sizes import MAX_SEATS
from arenalab.sims.battlegrounds.players.search import ValueSearch
from arenalab.sims.battlegrounds.players.search.planning import SearchPlayer
from arenalab.sims.battlegrounds.study.changes import changed_patch, find_cards
from arenalab.sims.battlegrounds.study.settings import UNCHANGED, Change, Study

_COMPOSITION_SIZE = 4  # most of a full board


class StudiedGame:
    """The game under one change. A seed is dealt the same tribes and heroes under any other."""

    def __init__(self, study: Study, change: Change) -> None:
        self.patch, self._bot = changed_patch(change), study.bot
        forced = find_cards(study.forced_heroes, "hero", "forced_heroes")
        self.forced = [hero.name for hero in forced]
        absent = [name for name, hero in change.heroes.items() if not hero.present]
        self._absent = {hero.name for hero in find_cards(absent, "hero", "heroes")}
        self._heroes = [card for card in self.patch.cards if card.type == "hero"]
        self._needed = NO_TRIBE
        for hero in forced:
            self._needed |= hero.lobby_tribes
        if len(self._needed) > (room := self.patch.rules.tribes_in_lobby):
            raise InputError(
                f"forced_heroes: they need {len(self._needed)} tribes, and a lobby has {room}."
            )
        if sum(not h.lobby_tribes and h.name not in self._absent for h in self._heroes) < MAX_SEATS:
            raise InputError(f"heroes: leave at least {MAX_SEATS} that need no tribe.")

    def deal(self, seed: int) -> tuple[Tribe, list[str]]:
        """The lobby's tribes, and each seat's hero."""
        dice, rules = random.Random(seed), self.patch.rules
        drawn = dice.sample(list(rules.tribes), len(rules.tribes))
        drawn.sort(key=lambda tribe: tribe not in self._needed)
        tribes = Tribe(sum(drawn[: rules.tribes_in_lobby]))
        others = [
            hero.name
            for hero in dice.sample(self._heroes, len(self._heroes))
            if (not hero.lobby_tribes or hero.lobby_tribes & tribes)
            and hero.name not in self.forced
        ]
        deck = [*self.forced, *others]
        # An absent hero's seat goes to the next in the deck, so that the others keep theirs.
        spares = (hero for hero in deck[MAX_SEATS:] if hero not in self._absent)
        heroes = [next(spares) if hero in self._absent else hero for hero in deck[:MAX_SEATS]]
        dice.shuffle(heroes)  # seats shop in order, from one pool
        return tribes, heroes

    def play(self, seed: int) -> list[dict[str, Any]]:
        """A row of `battlegrounds_study_seats` for each seat, less its run and its change."""
        tribes, heroes = self.deal(seed)
        searching = SearchPlayer(ValueSearch(battles=1), seed=seed)
        bot = searching if self._bot == "mcts" else Bot[self._bot.upper()]
        lobby, records = play_dealt_lobby(self.patch, seed, tribes, heroes, bot)
        tribe_names = [_name(tribe) for tribe in tribes]
        return [
            {
                "seed": seed,
                "seat": seat.index,
                "hero": hero,
                "place": seat.place,
                "turns": len(record.bought),
                "tribes": tribe_names,
                "bought": record.bought,
                "compositions": [composition(tuple(sorted(board))) for board in record.fielded],
            }
            for seat, hero, record in zip(lobby.seats, heroes, records, strict=True)
        ]


def check_cards(study: Study, place: str) -> None:
    """Refuse a study that cannot be played. `place` starts the message."""
    for name, change in study.games.items():
        try:
            StudiedGame(study, change)
        except InputError as error:
            where = place if name == UNCHANGED else f"{place}.changes.{name}"
            raise InputError(f"{where}: {error}") from None


@cache
def composition(board: Sequence[int]) -> str:
    """The tribe of four minions or more, `menagerie` for four tribes or more, or else `mixed`.

    `board` has the tribes of each minion. One of every tribe stands in for whichever helps.
    """
    wild = board.count(Tribe.ALL)
    members = Counter(Tribe(tribes) for tribes in board if tribes not in (NO_TRIBE, Tribe.ALL))
    most = max(members.values(), default=0)
    leaders = [tribe for tribe, count in members.items() if count == most]
    if len(leaders) == 1 and most + wild >= _COMPOSITION_SIZE:
        return _name(leaders[0])
    return "menagerie" if len(members) + wild >= _COMPOSITION_SIZE else "mixed"


def _name(tribe: Tribe) -> str:
    return str(tribe.name).lower()
