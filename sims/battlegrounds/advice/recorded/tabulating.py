"""A game's rows of `recorded_games` and `recorded_turns`, with our odds of its real battles."""

from collections.abc import Iterator, Sequence
from typing import Any

from arenalab.sims.battlegrounds.engine.battle import Matchup, Tally
from arenalab.sims.battlegrounds.engine.minion import with_printed_stats
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.formats.fights.minions import short_form
from arenalab.sims.battlegrounds.formats.recorded.cards import (
    as_minion,
    known_id,
    lacking_in_battle,
    lacking_in_turn,
    unusable_because,
)
from arenalab.sims.battlegrounds.formats.recorded.names import shown_name
from arenalab.sims.battlegrounds.formats.recorded.positions import (
    battle_warbands,
    left_out,
    lobby_tribes,
)
from arenalab.sims.battlegrounds.formats.recorded.record import Battle, Card, Game, Hero, Turn
from arenalab.sims.seeds import named_seed

BATTLES = 10_000

Row = dict[str, Any]


def rates(tally: Tally) -> Row:
    """The columns that every table of odds has."""
    totals = {"win": tally.wins, "tie": tally.ties, "loss": tally.losses}
    totals |= {"damage_dealt": tally.damage_dealt, "damage_taken": tally.damage_taken}
    return {"battles": tally.battles} | {name: n / tally.battles for name, n in totals.items()}


def players_hero(patch: Patch, game: Game) -> str | None:
    heroes = [turn.opening.hero for turn in game.turns if turn.opening]
    heroes += [turn.battle.player.hero for turn in game.turns if turn.battle]
    return _hero_name(patch, next(filter(None, heroes), None))


def game_row(patch: Patch, game: Game) -> Row:
    return {
        "game_id": game.game_id,
        "origin": game.origin,
        "build": game.build,
        "played_on": game.played_on,
        "hero": players_hero(patch, game),
        "turns": len(game.turns),
        "usable_turns": sum(unusable_because(patch, turn) is None for turn in game.turns),
        "record": game.to_json(),
    }


def turn_rows(patch: Patch, game: Game) -> Iterator[Row]:
    tribes = lobby_tribes(patch, game)
    for turn in game.turns:
        row: Row = {"game_id": game.game_id} | _turn_columns(patch, turn)
        if turn.battle:
            row |= _battle_columns(patch, turn.battle)
        if turn.battle and not lacking_in_battle(patch, turn.battle):
            player, opponent = battle_warbands(patch, turn.battle, turn.number)
            seed = named_seed(game.game_id, turn.number)
            lacking = row["lacking"] + left_out(patch, turn.battle, turn.number)
            row["lacking"] = list(dict.fromkeys(lacking))
            row |= rates(Matchup(player, [opponent], tribes).simulate(BATTLES, seed))
        yield row


def _turn_columns(patch: Patch, turn: Turn) -> Row:
    reason = unusable_because(patch, turn)
    return {
        "turn": turn.number,
        "usable": reason is None,
        "reason": reason,
        "lacking": lacking_in_turn(patch, turn),
        "tavern": _as_text(patch, turn.opening.tavern) if turn.opening else None,
        "refreshes": len(turn.refreshes),
    }


def _battle_columns(patch: Patch, battle: Battle) -> Row:
    return {
        "tier": battle.player.tier,
        "board": _as_text(patch, battle.player.board),
        "opponent_hero": _hero_name(patch, battle.opponent.hero),
        "opponent_tier": battle.opponent.tier,
        "opponent_board": _as_text(patch, battle.opponent.board),
        "result": battle.result,
        "damage": battle.damage,
    }


def _as_text(patch: Patch, cards: Sequence[Card]) -> list[str]:
    return [
        short_form(with_printed_stats(patch, as_minion(patch, card)))
        if known_id(patch, card, "minion")
        else shown_name(card)
        for card in cards
    ]


def _hero_name(patch: Patch, hero: Hero | None) -> str | None:
    if hero is None:
        return None
    card_id = known_id(patch, hero.card, "hero")
    return patch.cards[patch.find(card_id, "hero")].name if card_id else shown_name(hero.card)
