import re

import pytest

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.advice.advice import advise
from arenalab.sims.battlegrounds.advice.futures import Adviser
from arenalab.sims.battlegrounds.advice.moves import tell_moves
from arenalab.sims.battlegrounds.advice.own_line import own_moves
from arenalab.sims.battlegrounds.advice.report import report
from arenalab.sims.battlegrounds.advice.seating import take_seat
from arenalab.sims.battlegrounds.engine.value.network import fitted_network
from arenalab.sims.battlegrounds.formats.fights.position import parse_position

POSITION = {
    "turn": 6,
    "hero": "Rakanishu",
    "tier": 3,
    "upgrade_cost": 9,
    "tavern": ["Houndmaster", "Bolvar, Fireblood", "Kaboom Bot"],
    "board": ["Kindly Grandmother", "Scavenging Hyena", "Rat Pack"],
}


def told(line):
    question = parse_position(POSITION | {"line": line}, "p")
    seat, _ = take_seat(question, fitted_network(question.fight.patch))
    return [move.text for move in tell_moves(seat, own_moves(Adviser(seat, 0), question))]


@pytest.mark.parametrize(
    "line",
    [
        "buy Bolvar, Fireblood; play bolvar in place 1, power on hyena",
        "1. Buy Bolvar.\n2. Play Bolvar in place 1.\n3. Use hero power on your Scavenging Hyena.",
        ["buy Bolvar", "Fireblood", {"play": "Bolvar in place 1"}, "hero power on Hyena", "end"],
    ],
)
def test_a_line_may_be_written_in_many_ways(line):
    assert told(line) == [
        "Buy Bolvar, Fireblood 1/7 divine shield.",
        "Play Bolvar, Fireblood 1/7 divine shield in place 1.",
        "Use your hero power, Tavern Lighting, on your Scavenging Hyena 2/2.",
        "End your turn.",
    ]


def test_the_board_takes_the_written_order():
    assert told([{"arrange": ["Rat Pack", "Hyena", "Grandmother"]}])[0] == (
        "Arrange the board: Rat Pack; Scavenging Hyena; Kindly Grandmother."
    )


def test_the_advice_as_ones_own_line_scores_the_same_and_a_blunder_worse():
    advice = advise(parse_position(POSITION, "p"))
    line = [move.text for move in advice.moves]
    own = advise(parse_position(POSITION | {"line": line}, "p")).own_line
    assert (own.moves, own.odds) == (advice.moves, advice.odds)
    assert own.expected_place == advice.expected_place
    question = parse_position(POSITION | {"line": "sell Hyena, sell Rat Pack, sell Kindly"}, "p")
    advice = advise(question)
    assert advice.own_line.expected_place > advice.expected_place
    assert "Your line" in report(question, advice)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (["bye Houndmaster"], 'p: line, move 1: unknown move "bye". Did you mean "buy"?'),
        ("buy", "move 1: says no card"),
        ("buy Junkbot", 'move 1: no "Junkbot" in the tavern by then. There is: Houndmaster;'),
        ("buy Bolvar; buy Kaboom; buy Houndmaster", "move 3: costs 3 gold, and you have 2"),
        ("buy Houndmaster; play Houndmaster", "move 2: needs a target"),
        ("buy Houndmaster; play Houndmaster on Bolvar", "move 2: cannot be aimed at that minion"),
        ("refresh; buy Bolvar", "move 2: comes after a move with a random result"),
        ("end turn; freeze", "move 2: comes after the end of the turn"),
        ("arrange Hyena", "move 1: names 1 minions, and the board has 3"),
        ("sell Hyena in place 1", 'move 1: "Hyena" is not in place 1'),
    ],
)
def test_a_move_that_cannot_be_made_is_named(line, message):
    with pytest.raises(InputError, match=re.escape(message)):
        told(line)
