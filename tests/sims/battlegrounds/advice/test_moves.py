from arenalab.sims.battlegrounds.advice.moves import Move, tell_moves
from arenalab.sims.battlegrounds.engine.lobby import Action, Kind, in_tavern
from tests.sims.battlegrounds.engine.seating import sit


def test_each_move_names_its_cards_as_they_are_by_then():
    seat = sit(
        "Edwin VanCleef",
        board=["Junkbot", "Tabbycat", "Imp"],
        hand=["Gold Coin", "Replicating Menace"],
        tavern=["Houndmaster", "Rat"],
    )
    actions = [
        Action(Kind.BUY, 0),
        Action(Kind.PLAY, 0),
        Action(Kind.MAGNETISE, 0, target=0),
        Action(Kind.PLAY, 0, 0, 1),
        Action(Kind.POWER, target=in_tavern(0)),
        Action(Kind.SELL, 3),
        Action(Kind.UPGRADE),
        Action(Kind.FREEZE),
        Action(Kind.MOVE, 0, 2),
        Action(Kind.MOVE, 0, 1),
        Action(Kind.END_TURN),
    ]
    moves = tell_moves(seat, actions)
    assert [move.text for move in moves] == [
        "Buy Houndmaster 4/3.",
        "Cast Gold Coin.",
        "Magnetise Replicating Menace 3/1 onto your Junkbot 1/5.",
        "Play Houndmaster 4/3 in place 1, aimed at your Tabbycat 1/1.",
        "Use your hero power, Sharpen Blades, on Bob's Rat 1/1.",
        "Sell Imp 1/1, in place 4.",
        "Upgrade to tier 2, for 5 gold.",
        "Freeze the tavern.",
        "Arrange the board: Tabbycat; Junkbot; Houndmaster.",
        "End your turn.",
    ]
    assert moves[3] == Move("play", moves[3].text, "Houndmaster", 1, "Tabbycat")


def test_a_triple_is_pointed_out():
    (move,) = tell_moves(sit(board=["Rat", "Rat"], tavern=["Rat"]), [Action(Kind.BUY)])
    assert move.text == "Buy Rat 1/1. That makes a triple."
