"""A real battle beside its odds: how lucky it was, and which order would have been best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from arenalab.sims.battlegrounds.advice.odds.odds import Odds, odds_of
from arenalab.sims.battlegrounds.advice.odds.orders import best_order, score
from arenalab.sims.battlegrounds.advice.review.telling import ShownCard, shown_cards
from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.battle import Matchup, Tally
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.formats.recorded.cards import lacking_in_battle
from arenalab.sims.battlegrounds.formats.recorded.names import shown_name
from arenalab.sims.battlegrounds.formats.recorded.positions import battle_warbands, left_out
from arenalab.sims.battlegrounds.formats.recorded.record import Battle, Result
from arenalab.sims.seeds import named_seed

BATTLES = 10_000

_POINTS = {"win": 1.0, "tie": 0.5, "loss": 0.0}
_CLEAR_GAIN = 0.03  # in `score`: about the sampling error of a difference at this many battles


@dataclass(frozen=True)
class BattleReview:
    """The figures are None if the patch lacks a card in the battle."""

    board: list[ShownCard]
    opponent: str | None
    opponent_board: list[ShownCard]
    result: Result | None
    damage: int | None
    not_modelled: list[str]
    """The cards in the battle that the odds leave out, or for want of which there are none."""
    odds: Odds | None = None
    luck: float | None = None
    """The result less its expectation, with 1 for a win and a half for a tie."""
    health_luck: float | None = None
    """The damage that the player could expect to take, less what they took."""
    best_order: list[int] | None = None
    """Against this very opponent: from the left, each minion's place in `board`, from 1."""
    best_order_odds: Odds | None = None

    @property
    def better_board(self) -> list[ShownCard]:
        """The board in its best order, if that is not the order that it had."""
        order = self.best_order or []
        return [] if order == sorted(order) else [self.board[place - 1] for place in order]


def review_battle(
    patch: Patch, battle: Battle, turn: int, tribes: Tribe, seed: int
) -> BattleReview:
    lacking, hero = lacking_in_battle(patch, battle), battle.opponent.hero
    review = BattleReview(
        board=shown_cards(battle.player.board),
        opponent=shown_name(hero.card) if hero else None,
        opponent_board=shown_cards(battle.opponent.board),
        result=battle.result,
        damage=battle.damage,
        not_modelled=lacking or left_out(patch, battle, turn),
    )
    if lacking:
        return review
    player, opponent = battle_warbands(patch, battle, turn)
    matchup = Matchup(player, [opponent], tribes)
    tally = matchup.simulate(BATTLES, seed)
    order, reordered = _best_order(matchup, tally, seed)
    odds, best = (
        replace(odds_of(one, patch.version), not_modelled=review.not_modelled)
        for one in (tally, reordered)
    )
    taken = battle.damage if battle.result == "loss" else 0
    return replace(
        review,
        odds=odds,
        luck=_POINTS[battle.result] - odds.win - odds.tie / 2 if battle.result else None,
        health_luck=odds.damage_taken - taken if battle.result and taken is not None else None,
        best_order=[place + 1 for place in order],
        best_order_odds=best,
    )


def _best_order(matchup: Matchup, as_played: Tally, seed: int) -> tuple[Sequence[int], Tally]:
    order = best_order(matchup, named_seed(seed, "order"))
    tally = matchup.reordered(order).simulate(BATTLES, seed)
    if score(tally) - score(as_played) < _CLEAR_GAIN:
        return sorted(order), as_played
    return order, tally


def luckier_than(battles: Sequence[BattleReview]) -> float | None:
    """The share of replays of these battles that would win less, with half of those that tie."""
    chances, half_wins = np.ones(1), 0
    for battle in battles:
        if battle.odds and battle.result:
            chances = np.convolve(chances, [battle.odds.loss, battle.odds.tie, battle.odds.win])
            half_wins += round(2 * _POINTS[battle.result])
    return float(chances[:half_wins].sum() + chances[half_wins] / 2) if len(chances) > 1 else None
