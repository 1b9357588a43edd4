"""What must hold of any advice, whatever the network's weights, over generated positions."""

from collections import Counter
from itertools import combinations

import pytest

from arenalab.sims.battlegrounds.advice.futures import END_TURN, NETWORK_ERROR, Judge
from arenalab.sims.battlegrounds.advice.plans import judged, make_plans, spends_limited_power
from arenalab.sims.battlegrounds.advice.seating import take_seat
from arenalab.sims.battlegrounds.cards.traits import Keyword
from arenalab.sims.battlegrounds.engine.lines import after, is_certain
from arenalab.sims.battlegrounds.engine.lobby import NO_TARGET, Action, Kind, in_tavern
from arenalab.sims.battlegrounds.engine.position import make_warbands
from arenalab.sims.battlegrounds.formats.fights.position import parse_position
from tests.sims.battlegrounds.advice.positions import generated

pytestmark = pytest.mark.soak

ZONES = {
    Kind.BUY: "tavern",
    Kind.SELL: "board",
    Kind.PLAY: "hand",
    Kind.MAGNETISE: "hand",
    Kind.CHOOSE: "choices",
}


def judge_of(position, effort=0.3):
    question = parse_position(position, "p")
    fight = question.fight
    known = fight.opponent and make_warbands(fight.patch, fight.player, fight.opponent)[1]
    return Judge(take_seat(question)[0], 0, effort, known)


def named(seat, move):
    card = getattr(seat, ZONES[move.kind])[move.source].name if move.kind in ZONES else None
    if move.target == NO_TARGET:
        return move.kind, card, None
    offer = move.target - in_tavern(0)
    return move.kind, card, (seat.tavern[offer] if offer >= 0 else seat.board[move.target]).name


def shopping(plan):
    return [move for move in plan.moves if move.kind not in (Kind.MOVE, Kind.FREEZE, Kind.END_TURN)]


def cards(seat):
    zones = (seat.board, seat.hand)
    return sorted((n, m.name, m.attack, m.health) for n, zone in enumerate(zones) for m in zone)


def every_order(seat, left, seen):
    """The cards after each order of the named moves, by a search that shares nothing with C's."""
    key = (tuple(cards(seat)), seat.gold, frozenset(left.items()))
    if key in seen:
        return
    seen.add(key)
    if not left:
        yield cards(seat)
    kinds = {kind for kind, _, _ in left}
    for move in seat.legal_actions():
        if move.kind in kinds and move.position in (0, len(seat.board)):
            name = named(seat, move)
            if name in left and is_certain(seat, move):
                yield from every_order(after(seat, [move]), left - Counter([name]), seen)


def beats(first, second):
    pairs = list(zip(first, second, strict=False))
    same_cards = len(first) == len(second) and all(a[:2] == b[:2] for a, b in pairs)
    return same_cards and first != second and all(a[2] >= b[2] and a[3] >= b[3] for a, b in pairs)


@pytest.fixture(scope="module")
def advised(sized):
    """Half have cards in hand whose order matters."""
    count = sized(16, 200)
    judges = [judge_of(generated(seed, 3 + seed % 7, held=3 * (seed % 2))) for seed in range(count)]
    return [(judge.seat, make_plans(judge)) for judge in judges]


def test_no_line_is_beaten_by_another_order_of_its_moves(advised):
    order_mattered = 0
    for seat, plans in advised:
        for plan in plans:
            moves = shopping(plan)
            if not plan.ends_turn or len(moves) > 8:
                continue
            names = Counter(named(after(seat, moves[:n]), move) for n, move in enumerate(moves))
            results, own = list(every_order(seat, names, set())), cards(after(seat, moves))
            assert not any(beats(result, own) for result in results), names
            order_mattered += any(beats(own, result) for result in results)
    assert order_mattered


def test_no_plain_minion_is_left_in_hand_beside_an_empty_place(advised):
    may_wait = Keyword.BATTLECRY | Keyword.GOLDEN | Keyword.MAGNETIC
    for seat, plans in advised:
        end = after(seat, shopping(plans[0]))
        if plans[0].ends_turn and len(end.board) < 6:  # the last place may be kept for a token
            assert [m.name for m in end.hand if m.health and not m.keywords & may_wait] == []


def test_no_move_is_for_nothing(advised):
    for seat, plans in advised:
        moves = shopping(plans[0])
        if not plans[0].ends_turn or len(moves) > 8:
            continue
        end = after(seat, moves)
        names = Counter(named(after(seat, moves[:n]), move) for n, move in enumerate(moves))
        for card in {card for kind, card, _ in names if kind == Kind.BUY}:
            churn = Counter((kind, card, None) for kind in (Kind.BUY, Kind.PLAY, Kind.SELL))
            if churn <= names:
                assert cards(end) not in every_order(seat, names - churn, set()), names


def test_no_safer_plan_is_within_the_error_of_the_advised_one(advised):
    for seat, (best, *others) in advised:
        for plan in others:
            gain = plan.outlook.odds().win - best.outlook.odds().win
            is_close = plan.outlook.place - best.outlook.place <= NETWORK_ERROR
            assert not (is_close and gain > 0.3) or spends_limited_power(seat, plan.moves)


def test_no_two_plans_end_the_turn_with_the_same_cards_and_tier(advised):
    for seat, plans in advised:
        ended = [p for p in plans if p.ends_turn and not spends_limited_power(seat, p.moves)]
        for first, second in combinations([after(seat, shopping(plan)) for plan in ended], 2):
            assert (cards(first), first.tier) != (cards(second), second.tier)


def test_at_lethal_health_no_advice_survives_clearly_less_often_than_standing_still(sized):
    saved = 0
    for seed in range(sized(10, 150)):
        judge = judge_of(generated(seed, 5 + seed % 6, lethal=True))
        (best,) = make_plans(judge, wanted=1)
        fresh = Judge(judge.seat, 1, 1, judge.opponent)
        advised, still = (judged(fresh, m).outlook.odds() for m in (best.moves, (END_TURN,)))
        assert advised.intervals["lethal_loss"][0] <= still.lethal_loss + 0.05, seed
        saved += advised.lethal_loss < still.lethal_loss - 0.05
    assert saved


def test_a_demon_is_not_played_where_that_kills_the_hero():
    position = {"turn": 5, "tier": 2, "health": 1, "board": ["Wrath Weaver"], "tavern": []}
    judge = judge_of(position | {"hand": ["Imprisoner"], "gold": 0})
    assert all(Action(Kind.PLAY, 0, 1) not in plan.moves for plan in make_plans(judge))
    assert judged(judge, (Action(Kind.PLAY, 0, 1),)).outlook.odds().lethal_loss == 1


def test_a_discovery_is_judged_by_later_turns_unless_death_is_near():
    position = generated(0, 7) | {"health": 40, "gold": 0, "hand": []}
    position |= {"discover": ["Kalecgos", "Imp Mama"]}
    judge, choose = judge_of(position, effort=1), Action(Kind.CHOOSE)
    sales = (Action(Kind.SELL),) * len(judge.seat.board)
    kept, sold = (judge.looking_ahead((choose, *rest, END_TURN), 32) for rest in ((), sales))
    assert 1 <= round(kept.mean(), 6) < sold.mean() <= 8.000001
    assert judge_of(position | {"health": 1, "board": []}).looking_ahead((choose,), 32) is None
