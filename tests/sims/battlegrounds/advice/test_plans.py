"""What must hold of any advice, whatever the network's weights, over generated positions."""

from collections import Counter
from dataclasses import replace

import pytest

from arenalab.sims.battlegrounds.advice.futures import Adviser
from arenalab.sims.battlegrounds.advice.seating import take_seat
from arenalab.sims.battlegrounds.engine.lines import END_TURN, after, is_certain
from arenalab.sims.battlegrounds.engine.lobby import NO_TARGET, Action, Kind, in_tavern
from arenalab.sims.battlegrounds.engine.position import make_warbands
from arenalab.sims.battlegrounds.engine.value.network import fitted_network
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


def adviser_of(position):
    question = parse_position(position, "p")
    fight = question.fight
    known = fight.opponent and make_warbands(fight.patch, fight.player, fight.opponent)[1]
    return Adviser(take_seat(question, fitted_network(fight.patch))[0], 0, known)


def named(seat, move):
    card = getattr(seat, ZONES[move.kind])[move.source].name if move.kind in ZONES else None
    if move.target == NO_TARGET:
        return move.kind, card, None
    offer = move.target - in_tavern(0)
    return move.kind, card, (seat.tavern[offer] if offer >= 0 else seat.board[move.target]).name


def shopping(line):
    return [move for move in line if move.kind not in (Kind.MOVE, Kind.FREEZE, Kind.END_TURN)]


def cards(seat):
    zones = (seat.board, seat.hand)
    return sorted((n, m.name, m.attack, m.health) for n, zone in enumerate(zones) for m in zone)


def every_order(seat, left, seen):
    """The seat after each order of the named moves, by a search that shares nothing with C's."""
    key = (tuple(cards(seat)), seat.gold, frozenset(left.items()))
    if key in seen:
        return
    seen.add(key)
    if not left:
        yield seat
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
    positions = (generated(seed, 3 + seed % 7, held=3 * (seed % 2)) for seed in range(count))
    return [(adviser.seat, adviser.lines(12_000)[0]) for adviser in map(adviser_of, positions)]


def test_no_line_is_beaten_by_another_order_of_its_moves(advised):
    order_mattered = 0
    for seat, line in advised:
        moves = shopping(line if line[-1].kind != Kind.REFRESH else line[:-1])
        if line[-1].kind not in (Kind.END_TURN, Kind.REFRESH) or len(moves) > 8:
            continue
        names = Counter(named(after(seat, moves[:n]), move) for n, move in enumerate(moves))
        results = [cards(end) for end in every_order(seat, names, set())]
        own = cards(after(seat, moves))
        assert not any(beats(result, own) for result in results), names
        order_mattered += any(beats(own, result) for result in results)
    assert order_mattered


def test_no_minion_is_left_in_hand_beside_an_empty_place(advised):
    for seat, line in advised:
        end = after(seat, shopping(line))
        if line[-1] == END_TURN and len(end.board) < 6:  # the last place may be kept for a token
            assert [m.name for m in end.hand if m.health] == []


def test_no_turn_ends_with_gold_to_refresh_and_buy(advised):
    ended = [after(seat, shopping(line)) for seat, line in advised if line[-1] == END_TURN]
    assert ended
    assert all(end.gold < end.refresh_price + end.c.minion_cost for end in ended)


def test_no_move_is_for_nothing(advised):
    for seat, line in advised:
        moves = shopping(line)
        if line[-1] != END_TURN or len(moves) > 8:
            continue
        end = after(seat, moves)
        names = Counter(named(after(seat, moves[:n]), move) for n, move in enumerate(moves))
        for card in {card for kind, card, _ in names if kind == Kind.BUY}:
            churn = Counter((kind, card, None) for kind in (Kind.BUY, Kind.PLAY, Kind.SELL))
            if churn <= names:
                # Deck Swabbie leaves the same cards, but a cheaper upgrade.
                others = every_order(seat, names - churn, set())
                kept = [(cards(other), other.upgrade_cost) for other in others]
                assert (cards(end), end.upgrade_cost) not in kept, names


def test_at_lethal_health_no_advice_survives_clearly_less_often_than_standing_still(sized):
    saved = 0
    for seed in range(sized(10, 150)):
        adviser = adviser_of(generated(seed, 5 + seed % 6, lethal=True))
        lines, fresh = (adviser.lines(16_000)[0], (END_TURN,)), replace(adviser, seed=1)
        advised, still = (fresh.measure(line).rollouts.odds() for line in lines)
        assert advised.intervals["lethal_loss"][0] <= still.lethal_loss + 0.05, seed
        saved += advised.lethal_loss < still.lethal_loss - 0.05
    assert saved


def test_a_demon_is_not_played_where_that_kills_the_hero():
    position = {"turn": 2, "tier": 2, "health": 1, "board": ["Wrath Weaver 9/9"], "tavern": []}
    adviser = adviser_of(position | {"hand": ["Imprisoner"], "gold": 0})
    assert adviser.lines()[0] == (END_TURN,)
    assert adviser.measure((Action(Kind.PLAY, 0, 1),)).rollouts.odds().lethal_loss == 1
