import ast
from pathlib import Path

import pytest

from arenalab.sims import battlegrounds
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.engine.position import Position
from arenalab.sims.battlegrounds.formats.fights.minions import short_form
from tests.sims.battlegrounds.engine.seating import names, sit, tiers
from tests.sims.battlegrounds.environment.playing import midgame


def as_written(position):
    """Marks such as frozen are the game's own, and a position does not fill them in."""
    zones = ("board", "hand", "tavern", "choices")
    return position._replace(**{z: [*map(short_form, getattr(position, z))] for z in zones})


@pytest.mark.parametrize("seed", range(30))
def test_a_position_read_from_a_game_fills_a_seat_that_reads_the_same(seed):
    seat = midgame(seed, 2 + seed % 11)
    position = Position.of(seat)
    filled = position.seat(seat.patch, seat.lobby.turn, seat.lobby.tribes)
    assert as_written(Position.of(filled)) == as_written(position)


def test_a_gained_deathrattle_is_read_from_a_seat():
    seat = sit(board=["Junkbot"], hand=["Replicating Menace"])
    seat.magnetise(0, 0)
    assert Position.of(seat).board[0].deathrattles == ("microbots",)


def test_a_spell_keeps_the_tier_that_it_discovers_from():
    seat = Position(tier=2, hand=(Minion("Triple Reward", discovers=6),)).seat(load_patch(), 5)
    seat.play()
    assert tiers(seat, seat.choices) == [6, 6, 6]


@pytest.mark.parametrize(("turn", "board"), [(1, ["Amalgam"]), (2, [])])
def test_a_heros_gift_is_kept_only_before_the_first_turn(turn, board):
    seat = Position(hero="The Curator", effects_pending=True).seat(load_patch(), turn)
    assert names(seat.board) == board


def test_only_the_engine_reaches_into_c_structs():
    """import-linter guards `ffi` and `lib`, but cannot see an attribute."""
    root = Path(battlegrounds.__file__).parent
    reaching = [
        f"{path.relative_to(root)}:{node.lineno}"
        for path in root.rglob("*.py")
        if not path.is_relative_to(root / "engine")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Attribute) and node.attr == "c"
    ]
    assert reaching == []
