"""Each test hands over a faulty line, so that it does not matter what the search would propose."""

from arenalab.sims.battlegrounds.advice.futures import Judge
from arenalab.sims.battlegrounds.advice.moves import tell_moves
from arenalab.sims.battlegrounds.advice.own_line import own_moves
from arenalab.sims.battlegrounds.advice.seating import take_seat
from arenalab.sims.battlegrounds.advice.tidying import tidied
from arenalab.sims.battlegrounds.engine.lines import after
from arenalab.sims.battlegrounds.formats.fights.position import parse_position


def mended(line, **keys):
    question = parse_position({"turn": 5, "tier": 3, "tavern": [], "line": line} | keys, "p")
    judge = Judge(take_seat(question)[0], seed=0)
    draft = tidied(judge, judge.draft(own_moves(judge, question)))
    return [f"{move.action} {move.card}" for move in tell_moves(after(judge.seat), draft.moves)]


def test_brann_comes_before_battlecries():
    moves = mended(
        "play Seer; play Felfin; play Brann",
        board=["Rockpool Hunter"],
        hand=["Coldlight Seer", "Felfin Navigator", "Brann"],
    )
    assert moves[0] == "play Brann Bronzebeard"


def test_kalecgos_is_bought_before_a_battlecry_is_played():
    moves = mended(
        "play Alleycat; buy Kalecgos; play Kalecgos", tavern=["Kalecgos"], hand=["Alleycat"]
    )
    assert moves[-1] == "play Alleycat"


def test_a_random_battlecry_waits_for_brann_too():
    board = ["Rat", "Imp", "Micro Machine", "Scallywag"]
    moves = mended("play Mug", board=board, hand=["Menagerie Mug", "Brann"], gold=0)
    assert moves == ["play Brann Bronzebeard", "play Menagerie Mug"]


def test_a_bought_minion_is_played():
    assert mended("buy Kaboom", tavern=["Kaboom Bot"]) == ["buy Kaboom Bot", "play Kaboom Bot"]


def test_a_minion_is_not_bought_played_and_sold_for_nothing():
    line = "buy Alleycat; play Alleycat; sell Alleycat; sell Tabbycat"
    assert mended(line, board=["Rat"], tavern=["Alleycat"]) == []


def test_a_minion_may_be_bought_for_its_battlecry_and_sold_for_room():
    line = "buy Houndmaster; play Houndmaster; sell Houndmaster"
    assert mended(line, board=["Rat"], tavern=["Houndmaster"]) == [
        "buy Houndmaster",
        "play Houndmaster",
    ]
    full = ["Rat", "Imp", "Micro Machine", "Scallywag", "Red Whelp", "Tabbycat"]
    line = "buy Houndmaster; play Houndmaster on Rat; sell Houndmaster; play Imprisoner"
    assert len(mended(line, board=full, tavern=["Houndmaster"], hand=["Imprisoner"])) == 4


def test_only_the_sales_that_pay_for_something_stay():
    moves = mended("sell Rat; sell Imp; upgrade", board=["Rat", "Imp"], gold=4, upgrade_cost=5)
    assert [move.split()[0] for move in moves] == ["sell", "upgrade"]
