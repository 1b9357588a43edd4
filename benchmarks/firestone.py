"""Firestone's simulator as a peer: a Node process that fights our fights."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from arenalab.sims.battlegrounds.cards.facts import Facts
from arenalab.sims.battlegrounds.engine.minion import Minion, read_minion
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.engine.position import Position, make_warbands
from arenalab.sims.battlegrounds.engine.warband import Warband
from arenalab.sims.battlegrounds.formats.fights.fight import Fight
from arenalab.sims.battlegrounds.formats.fights.minions import KEYWORDS

Json = dict[str, Any]

_SCRIPTS = {"20.0.2": "firestone_battles.js", "37.0.0": "firestone_battles_37.js"}
_KEYWORDS = {"divine_shield": "divineShield", "mega_windfury": "megaWindfury"}
_IDLE_HERO = "Patchwerk"  # the peer needs a hero, and this one does nothing in combat
_NUMBERS_SWAPPED = {"Dazzling Dagger"}  # the peer looks for its attack in the first
_COUNTERS = {
    "blood_gem_attack": "BloodGemAttackBonus",
    "blood_gem_health": "BloodGemHealthBonus",
    "beetle_attack": "BeetleAttackBuff",
    "beetle_health": "BeetleHealthBuff",
    "undead_attack": "UndeadAttackBonus",
    "eternal_knights_dead": "EternalKnightsDeadThisGame",
    "deathrattles_triggered": "DeathrattlesTriggeredThisGame",
    "tavern_spells_cast": "TavernSpellsCastThisGame",
    "tavern_spell_attack": "TavernSpellAttackBuff",
    "tavern_spell_health": "TavernSpellHealthBuff",
    "lobster_improvements": "TastyLobstersBuff",
}


class Timing(NamedTuple):
    """What one simulator did in one round."""

    battles: int
    wins: int
    ties: int
    seconds: float


class Peer(Protocol):
    """Fights until it has spent the CPU-seconds. On 37.0.0 it also fights at least `battles`."""

    def __call__(self, fight: Fight, seconds: float, battles: int = 0) -> Timing: ...


@contextmanager
def firestone(folder: Path, version: str) -> Iterator[Peer]:
    """One Node process serves every round, so it stays warm."""
    command = ["node", str(Path(__file__).with_name(_SCRIPTS[version])), str(folder)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as node:

        def peer(fight: Fight, seconds: float, battles: int = 0) -> Timing:
            sides = fight.player, fight.opponent or Position()
            first, second = make_warbands(fight.patch, *sides)
            request = {
                "player": _side(sides[0], first, friendly=True),
                "opponent": _side(sides[1], second, friendly=False),
                "seconds": seconds,
                "battles": battles,
            }
            print(json.dumps(request), file=node.stdin, flush=True)
            if not (answer := node.stdout and node.stdout.readline()):
                raise SystemExit(f"Firestone did not run from {folder}. See --help.")
            return Timing(**json.loads(answer))

        yield peer


def _card(patch: Patch, name: str, card_type: str) -> Facts:
    return patch.cards[patch.find(name, card_type)]


def _minion(patch: Patch, minion: Minion, entity: int, friendly: bool) -> Json:
    card = _card(patch, minion.name, "minion")
    words = {word: bit for word, bit in KEYWORDS.items() if bit in patch.rules.keywords}
    return {
        "entityId": entity,
        "cardId": card.golden.id if minion.golden else card.id,
        "attack": minion.attack,
        "health": minion.health,
        "friendly": friendly,
    } | {_KEYWORDS.get(word, word): minion.has(bit) for word, bit in words.items()}


def _side(side: Position, warband: Warband, friendly: bool) -> Json:
    patch, entities = warband.patch, count(1 if friendly else 100)
    hero = _card(patch, _IDLE_HERO, "hero")
    board = [_minion(patch, minion, next(entities), friendly) for minion in warband.board]
    described = {"cardId": hero.id, "heroPowerId": hero.power, "tavernTier": side.tier}
    if not patch.rules.phased_combat:
        return {"board": board, "hero": described}

    def entity(name: str, card_type: str) -> Json:
        card = _card(patch, name, card_type)
        numbers = card.plain.numbers[:: -1 if name in _NUMBERS_SWAPPED else 1]
        return {"entityId": next(entities), "cardId": card.id, "numbers": numbers}

    for row, minion in zip(board, side.board, strict=True):
        row["gifts"] = [_card(patch, gift, "gift").enchantments[0] for gift in minion.gifts]
    hand = [read_minion(patch, card) for card in warband.c.hand[0 : warband.c.hand_count]]
    counters = dict(side.counters)
    return {
        "board": board,
        "hero": described,
        "power": entity(warband.power or str(hero.power), "power"),
        "hand": [_minion(patch, minion, next(entities), friendly) for minion in hand],
        "trinkets": [entity(name, "trinket") for name in side.trinkets],
        "secrets": [entity(name, "secret") for name in side.secrets],
        "deity": side.deity and _minion(patch, side.deity, next(entities), friendly),
        "counters": {theirs: counters.get(ours, 0) for ours, theirs in _COUNTERS.items()},
    }
