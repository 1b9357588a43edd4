import pytest

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.cards.traits import Keyword
from arenalab.sims.battlegrounds.engine.lobby import Action, Kind
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.search import Search
from arenalab.sims.battlegrounds.engine.value.network import fitted_network
from arenalab.sims.battlegrounds.players.bots import play_turn
from arenalab.sims.battlegrounds.players.search import BattleSearch, PaperSearch, ValueSearch
from arenalab.sims.battlegrounds.players.search.planning import (
    SearchPlayer,
    plan_turn,
)
from tests.sims.battlegrounds.engine.seating import names, sit, warband
from tests.sims.battlegrounds.environment.playing import midgame

PAPER, OURS = PaperSearch(battles=2000, battles_per_node=40), ValueSearch(battles=2000)
FOR_BATTLE = ValueSearch(battles=2000, objective="battle")
every_search = pytest.mark.parametrize(
    "search", [PAPER, OURS, FOR_BATTLE], ids=["mcts_paper", "mcts", "mcts_battle"]
)


def position(turn, **keys):
    seat = sit(seats=1, **keys)
    seat.lobby.c.turn = turn
    return seat


@every_search
def test_a_search_sees_no_hidden_board_pool_or_future_random_number(search):
    differs_by_seed = False
    for seed in range(16):
        seat = midgame(seed, 2 + seed % 9)
        plan = plan_turn(search, seat, seed=1)
        for other in seat.lobby.seats[1:]:
            other.set_board(2 * ["Ghastcoiler", "Alleycat"])
            other.set_hand(["Rat Pack", "Sellemental"])
            other.set_tavern(7 * ["Scallywag"])
        seat.lobby.reseed(1000 + seed)
        assert plan_turn(search, seat, seed=1) == plan
        differs_by_seed |= plan_turn(search, seat, seed=2) != plan
    assert differs_by_seed


@every_search
def test_a_search_keeps_to_its_budget_and_leaves_the_game_alone(search):
    seat = midgame(1, 8)
    before = seat.lobby.to_bytes()
    assert 0 < plan_turn(search, seat).battles <= search.battles
    assert seat.lobby.to_bytes() == before


@every_search
def test_every_line_can_be_played_until_chance_changes_the_seat(search):
    for seed in range(16):
        seat = midgame(seed, 1 + seed % 10)
        plan = plan_turn(search, seat)
        lines = (plan.best, *plan.alternatives)
        assert len({line.moves for line in lines}) == len(lines)
        for line in lines:
            copy = seat.lobby.copy().seats[0]
            assert line.move_for(copy) == line.moves[0]
            while not copy.c.ready and (move := line.move_for(copy)):
                copy.apply(move)


@every_search
@pytest.mark.parametrize("limit", [{"seconds": 0.02}, {}], ids=["clock", "one battle"])
def test_any_limit_gives_a_legal_move(search, limit):
    seat = midgame(2, 9)
    plan = plan_turn(search.model_copy(update={"battles": 1}), seat, **limit)
    assert seat.is_legal(plan.best.moves[0])


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), float("inf")])
def test_a_time_that_would_never_run_out_is_refused(seconds):
    with pytest.raises(InputError, match="more than 0 seconds"):
        plan_turn(OURS, sit(), seconds=seconds)


@every_search
@pytest.mark.parametrize("best", ["Yo-Ho-Ogre", "Piloted Shredder"])
def test_a_search_buys_the_minion_that_wins(search, best):
    seat = position(1, tavern=["Tabbycat", best, "Murloc Scout"], gold=3)
    play_turn(SearchPlayer(search), seat)
    assert names(seat.board) == [best]


@every_search
def test_a_known_opponent_changes_the_value(search):
    # With only one line there is nothing to choose, and `mcts` fights no battle.
    seat = position(3, board=["Yo-Ho-Ogre"], tavern=["Alleycat", "Scallywag"], gold=3)
    weak, strong = (warband([name]) for name in ("Tabbycat", "Voidlord"))
    values = [plan_turn(search, seat, opponent=known).best.value for known in (weak, strong)]
    assert values[0] > values[1]


@every_search
def test_a_seat_that_has_ended_its_turn_is_refused(search):
    seat = sit()
    seat.end_turn()
    with pytest.raises(InputError, match="ended its turn"):
        plan_turn(search, seat)


@pytest.mark.parametrize(("gold", "board"), [(1, ["Tabbycat"]), (2, ["Voidlord"])])
def test_the_paper_sells_only_with_two_gold(gold, board):
    seat = position(4, board=["Tabbycat"], tavern=["Voidlord"], gold=gold)
    seat.c.minion_cost = gold + 1
    play_turn(SearchPlayer(PAPER), seat)
    assert names(seat.board) == board


def test_the_paper_scores_a_board_by_its_win_rate_plus_its_damage():
    seat = position(5, board=["Voidlord"], tavern=[], gold=0, tier=2)
    plan = plan_turn(PAPER, seat, opponent=warband([]))
    assert (plan.best.moves, plan.best.value) == ((Action(Kind.END_TURN),), 1 + 2 + 5)


def test_the_paper_takes_less_damage_where_it_cannot_win():
    seat = position(3, tavern=["Yo-Ho-Ogre"], gold=3)
    opponent = warband(["Tabbycat", "Tabbycat", Minion("Imp", 50, 50)])
    play_turn(SearchPlayer(PAPER, opponent=opponent), seat)
    assert names(seat.board) == ["Yo-Ho-Ogre"]


def test_the_paper_never_refreshes_freezes_reorders_or_uses_a_power():
    turns = (play_turn(SearchPlayer(PAPER), midgame(seed, 7)) for seed in range(20))
    kinds = {move.kind for moves in turns for move in moves} - {Kind.CHOOSE}
    assert kinds == {Kind.BUY, Kind.SELL, Kind.PLAY, Kind.UPGRADE, Kind.END_TURN}


def test_ours_uses_every_kind_of_move():
    search = ValueSearch(battles=100)
    turns = (play_turn(SearchPlayer(search), midgame(s, 5 + s % 5)) for s in range(200))
    assert {move.kind for moves in turns for move in moves} == set(Kind)


def test_ours_levels_though_it_costs_the_coming_battle():
    seat = position(2, board=["Sellemental"], tavern=["Micro Machine", "Fiendish Servant"], gold=4)
    seat.c.upgrade_cost = 4
    assert plan_turn(OURS, seat).best.moves[0].kind == Kind.UPGRADE
    assert plan_turn(PAPER, seat).best.moves[0].kind == Kind.BUY
    play_turn(SearchPlayer(FOR_BATTLE), seat)
    assert seat.tier == 1
    assert len(seat.board) >= 2


def test_for_the_battle_ours_values_a_line_as_the_paper_does():
    seat = position(5, board=["Voidlord"], tavern=["Alleycat"], gold=0, tier=2)
    plan = plan_turn(FOR_BATTLE, seat, opponent=warband([]))
    assert plan.best.value == pytest.approx(1 + 2 + 5, abs=0.1)
    assert plan == plan_turn(BattleSearch(battles=2000), seat, opponent=warband([]))


def test_ours_plans_nothing_beyond_a_refresh():
    lines = []
    for seed in range(10):
        plan = plan_turn(OURS, midgame(seed, 9))
        lines += [[move.kind for move in line.moves] for line in (plan.best, *plan.alternatives)]
    assert any(kinds[-1] == Kind.REFRESH for kinds in lines)
    assert not any(Kind.REFRESH in kinds[:-1] for kinds in lines)


def test_ours_merges_orders_of_moves_that_reach_the_same_state():
    seat = position(4, tavern=["Yo-Ho-Ogre", "Harvest Golem"], gold=6, tier=2)
    plan, ends = plan_turn(OURS, seat), []
    for line in (plan.best, *plan.alternatives):
        copy = seat.lobby.copy().seats[0]
        for move in line.moves:
            copy.apply(move)
        ends.append((frozenset(copy.board), frozenset(copy.hand), copy.c.tier, move.kind))
    assert len(set(ends)) == len(ends) == 4


@pytest.mark.parametrize("search", [OURS, FOR_BATTLE], ids=["mcts", "mcts_battle"])
def test_battles_overrule_the_experts_order(search):
    """The expert would send the big minion first, into the shield."""
    seat = position(8, board=[Minion("Crystalweaver", 10, 1), "Tabbycat"], tavern=[], gold=0)
    shielded = Minion("Sellemental", 1, 10, keywords=Keyword.DIVINE_SHIELD)
    opponent = warband([shielded])
    assert Search(seat, opponent, seed=0, battles=200).order(fitted_network(seat.patch)) == (1, 0)
    play_turn(SearchPlayer(search, opponent=opponent), seat)
    assert names(seat.board) == ["Tabbycat", "Crystalweaver"]
