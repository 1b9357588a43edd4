"""The review of a whole game."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from arenalab.sims.battlegrounds.advice.recorded.tabulating import players_hero
from arenalab.sims.battlegrounds.advice.review.battles import luckier_than, review_battle
from arenalab.sims.battlegrounds.advice.review.scope import describe_scope, is_whole
from arenalab.sims.battlegrounds.advice.review.turns import (
    Decision,
    Interval,
    TurnReview,
    review_turn,
    total,
)
from arenalab.sims.battlegrounds.engine.battle import Progress
from arenalab.sims.battlegrounds.formats.fights.fields import as_whole_number
from arenalab.sims.battlegrounds.formats.fights.limits import MAX_SEED
from arenalab.sims.battlegrounds.formats.recorded.patches import build_note, patch_for
from arenalab.sims.battlegrounds.formats.recorded.positions import lobby_tribes
from arenalab.sims.battlegrounds.formats.recorded.record import Game
from arenalab.sims.seeds import named_seed

REVISION = 4
"""Raise it when reviews change, so that the stored ones are made again."""

EFFORT = 0.2
"""Of each search, beside 1 for `arenalab advise`."""


@dataclass(frozen=True)
class Review:
    """A game, turn by turn. Skill is in `places_lost`, and the dice are in `luck`."""

    game_id: str
    hero: str | None
    patch: str
    """The one that it is judged by."""
    scope: list[str]
    """Sentences on what was judged, and what was not."""
    whole_game: bool | None
    """Whether the record runs from turn 1 to the game's end, or None if it does not say."""
    judged_turns: list[int]
    """Those that `places_lost` covers."""
    notes: list[str]
    turns: list[TurnReview]
    costliest: list[Decision]
    """Three at most, the costliest first."""
    places_lost: float | None
    """Over the turns that can be judged, or None if none can."""
    interval: Interval | None
    luck: float | None
    """Wins above expectation, over the battles that have odds. A tie is half a win."""
    health_luck: float | None
    """Health kept above expectation, over the same battles."""
    luckier_than: float | None
    """The share of replays of those battles that would have won less."""

    def to_dict(self) -> dict[str, Any]:
        """As `arenalab review --json` prints it."""
        return asdict(self)


def review_game(game: Game, seed: int = 0, progress: Progress | None = None) -> Review:
    """The same game and seed give the same review. `progress` is told of each turn."""
    seed = named_seed(as_whole_number(seed, "seed", 0, MAX_SEED), game.game_id)
    patch, turns = patch_for(game), []
    tribes = lobby_tribes(patch, game)
    for turn in game.turns:
        own_seed = named_seed(seed, turn.number)
        reviewed = review_turn(patch, turn, tribes, own_seed, EFFORT)
        if turn.battle:
            battle = review_battle(patch, turn.battle, turn.number, tribes, own_seed)
            reviewed = replace(reviewed, battle=battle)
        turns.append(reviewed)
        if progress:
            progress(1)
    decisions = [decision for turn in turns for decision in turn.decisions]
    battles = [turn.battle for turn in turns if turn.battle and turn.battle.luck is not None]
    lost, interval = total(decisions) if decisions else (None, None)
    return Review(
        game_id=game.game_id,
        hero=players_hero(patch, game),
        patch=patch.version,
        scope=describe_scope(game, turns),
        whole_game=is_whole(game),
        judged_turns=[turn.turn for turn in turns if turn.decisions],
        notes=[note for note in (build_note(patch, game), _record_note(game)) if note],
        turns=turns,
        costliest=costliest(decisions),
        places_lost=lost,
        interval=interval,
        luck=sum(battle.luck or 0 for battle in battles) if battles else None,
        health_luck=sum(battle.health_luck or 0 for battle in battles) if battles else None,
        luckier_than=luckier_than(battles),
    )


def costliest(decisions: list[Decision]) -> list[Decision]:
    """Only those whose cost is clear."""
    clear = [decision for decision in decisions if decision.is_clear]
    return sorted(clear, key=lambda decision: -decision.places_lost)[:3]


def _record_note(game: Game) -> str | None:
    if game.origin == "typed":
        return "A typed game has no moves, so only its best lines and its battles are shown."
    if not any(turn.moves for turn in game.turns):
        return "No moves are stored for this game. If its log has them, import it again."
    return None
