"""Reviews of made-up, simulated and real games. Nothing here depends on the network's weights."""

import pytest
from hearthstone.enums import BlockType, CardType, PlayState, Zone

from arenalab.sims.battlegrounds.advice.recorded.scripted import played_game
from arenalab.sims.battlegrounds.advice.review import review as reviewing
from arenalab.sims.battlegrounds.advice.review.decisions import cut
from arenalab.sims.battlegrounds.advice.review.page import review_page
from arenalab.sims.battlegrounds.advice.review.report import report
from arenalab.sims.battlegrounds.advice.review.review import review_game
from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.lines import after
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.formats.recorded.cards import as_recorded
from arenalab.sims.battlegrounds.formats.recorded.files import read_games
from arenalab.sims.battlegrounds.players.bots import expert_action
from benchmarks.battlegrounds_review import (
    PLAYERS,
    blundered_game,
    lost_a_turn,
    without_battles,
)
from tests.sims.battlegrounds.formats.recorded.logs import (
    ALLEYCAT,
    HUMAN,
    LIEUTENANT,
    SEAT,
    TYPED,
    WHELP,
    Log,
    only_game,
)


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    monkeypatch.setattr(reviewing, "EFFORT", 0.03)


@pytest.fixture
def reviewed(tmp_path):
    return lambda log: review_game(only_game(tmp_path, log.xml()))


def test_the_recorded_moves_lead_to_the_recorded_board():
    patch = load_patch()
    for turn in played_game(expert_action, seed=5, last_turn=10).turns:
        stretches, refused = cut(patch, turn, Tribe.ALL)
        assert (refused, sum((stretch.recorded for stretch in stretches), ())) == ([], turn.moves)
        assert all("refresh" not in [m.action for m in s.recorded[:-1]] for s in stretches)
        seat = after(stretches[-1].seat, stretches[-1].line[:-1])
        assert tuple(as_recorded(patch, m) for m in seat.board) == turn.moves[-1].before.board


@pytest.mark.parametrize("seed", [1, 2])
def test_a_blunder_is_the_costliest_decision(seed):
    game, turn = blundered_game(seed, PLAYERS["mcts"](seed), turns=5)
    assert review_game(without_battles(game)).costliest[0].turn == turn


def test_greedy_loses_more_places_than_the_search():
    games = [played_game(PLAYERS[name](0), 0, 6) for name in ("greedy", "mcts")]
    greedy, search = (lost_a_turn(review_game(without_battles(game))) for game in games)
    assert greedy > search


def test_neither_a_refresh_nor_the_opponent_is_seen_beforehand(reviewed):
    first, second = (
        reviewed(Log().recruit(3, refreshes=[offers]).end_turn().meet(enemies).begin().end())
        for offers, enemies in (([WHELP], [ALLEYCAT]), ([ALLEYCAT] * 3, [LIEUTENANT] * 7))
    )
    assert first.turns[0].decisions[0] == second.turns[0].decisions[0]
    assert [move.action for move in first.turns[0].decisions[0].moves] == ["refresh"]
    assert first.turns[0].battle.odds != second.turns[0].battle.odds


def test_a_win_against_the_odds_is_luck_and_the_better_order_is_shown(reviewed):
    """Selfless Hero's shield is of use only if she dies first."""
    board = [("CFM_315t", 9, 1), ("OG_221", 1, 1)]
    log = Log().recruit(1, board=board).meet([("CFM_315t", 5, 9)]).begin().end(2)
    review = reviewed(log)
    battle = review.turns[0].battle
    assert (battle.odds.win, battle.luck, battle.best_order) == (1, 0, [1, 2])
    log = Log().recruit(1, board=board).meet([("CFM_315t", 5, 15)]).begin().end(2)
    review = reviewed(log)
    battle = review.turns[0].battle
    assert (battle.odds.loss, battle.luck, review.luckier_than) == (1, 1, 1)
    assert (battle.best_order, battle.best_order_odds.tie) == ([2, 1], 1)
    assert battle.health_luck == 3
    assert "luckier than 100% of replays, over 1 of 1 battles." in "".join(report(review))


def test_a_held_card_that_the_patch_lacks_stops_the_judging_and_an_offer_does_not(reviewed):
    rider = ("BG25_001", 2, 1)
    log = Log().recruit(1, tavern=[ALLEYCAT, rider]).end_turn().meet().begin().end()
    offered, held = reviewed(log.recruit(2, board=[rider]).end_turn()).turns
    assert offered.places_lost is not None
    (warning,) = offered.notes
    assert warning.endswith("leaves out offers that the patch lacks: Risen Rider.")
    assert (held.places_lost, held.interval) == (None, None)
    assert held.notes == [
        "Not judged, as the player had cards that patch 20.0.2 lacks: Risen Rider (BG25_001)."
    ]


def test_a_review_leads_with_what_it_did_not_judge(reviewed):
    log = Log().recruit(2).end_turn().meet().begin().end()
    review = reviewed(log.recruit(3, board=[("BG25_001", 2, 1)]).end_turn())
    assert (review.whole_game, review.judged_turns) == (False, [2])
    assert report(review)[1:5] == [
        "This is not the whole game: the record misses turn 1.",
        "This is not the whole game: the record is cut off in turn 3, before the end.",
        "Decisions are judged in 1 of 2 turns: 2.",
        "Decisions are not judged in turn 3, as the player had cards that patch 20.0.2 lacks.",
    ]
    assert "Skill: Only 1 of 2 turns can be judged" in "".join(report(review))
    assert all(sentence in review_page([review]) for sentence in review.scope)
    log = Log().recruit(1).end_turn().meet().begin().end()
    log.set(HUMAN, PLAYSTATE=PlayState.CONCEDED)
    assert reviewed(log).whole_game is True


def test_a_costly_decision_is_shown_with_its_position_and_its_warning(reviewed):
    log = Log()
    log.create("CFM_816", CardType.MINION, SEAT, ZONE=Zone.HAND, ATK=40, HEALTH=50)
    review = reviewed(log.recruit(5, tavern=[WHELP, ("BG25_001", 2, 1)]).end_turn())
    text = "\n".join(report(review)).partition("Costliest")[2].partition("\n\n")[0]
    card = review_page([review]).partition("Costliest")[2].partition("Turn by turn")[0]
    for shown in ("Tabbycat", "Virmen Sensei", "Red Whelp", "gold 7", "Less sure"):
        assert (shown in text, shown in card) == (True, True), shown


def test_a_freeze_of_offers_that_the_patch_lacks_is_allowed(reviewed):
    log = Log().recruit(1, tavern=[("BG25_001", 2, 1)])
    with log.block(BlockType.PLAY, log.create("TB_BaconShopLockAll_Button", 12, SEAT)):
        pass
    (turn,) = reviewed(log.end_turn()).turns
    assert [move.action for move in turn.decisions[0].moves] == ["freeze", "end_turn"]
    assert not turn.judged_in_part


def test_no_line_of_a_real_game_is_better_than_itself(shared):
    (game,), _ = read_games(shared / "battlegrounds" / "games" / "ten-rounds-2019.xml.gz")
    (turn,) = review_game(without_battles(game.model_copy(update={"turns": game.turns[2:3]}))).turns
    assert turn.moves[0].text == "Cast Triple Reward."
    for decision in turn.decisions:
        texts = [[move.text for move in line] for line in (decision.moves, decision.best)]
        assert texts[0] != texts[1] or decision.places_lost == 0


def test_a_game_without_moves_has_best_lines_and_luck_and_its_names_stay_text(tmp_path):
    review = review_game(only_game(tmp_path, TYPED.replace("Harvest Golem", "?<script>x")))
    assert [turn.places_lost for turn in review.turns] == [None] * 3
    assert all(turn.best for turn in review.turns)
    assert review.luck is not None
    assert "Skill: No turn can be judged." in report(review)
    page = review_page([review])
    assert "&lt;script&gt;x" in page
    assert "<script" not in page


def test_a_season_14_battle_counts_a_gift_and_names_what_is_not_modelled(reviewed):
    def battle(*cards):
        log = Log(build=255790).recruit(1, board=[("BG25_008", 4, 2)]).end_turn()
        for card_id, kind in cards:
            log.create(card_id, kind, SEAT, ATTACHED=log.board[0])
        review = reviewed(log.meet([("BG25_008", 4, 7)]).begin().end(0))
        assert (review.patch, review.places_lost) == ("37.0.0", None)
        return review.turns[0].battle

    hostility = "BG36_MidGameEffect_000t71e", CardType.ENCHANTMENT  # doubles its attack
    plain, gifted = battle(), battle(hostility, ("BG99_X", CardType.BATTLEGROUND_TRINKET))
    assert (plain.odds.loss, plain.luck, plain.not_modelled) == (1, 0.5, [])
    assert (gifted.odds.tie, gifted.luck, gifted.not_modelled) == (1, 0, ["BG99_X"])


def test_growth_that_is_not_read_from_a_log_is_named_beside_the_odds(reviewed):
    ids = {card.name: card.id for card in load_patch("37.0.0").cards}
    log = Log(build=255790).recruit(1, board=[(ids["Hopebringer"], 4, 2)]).end_turn()
    for trinket in ("Fang Anklet", "Automaton Portrait", "Beetle Band (Lesser)", "Holy Mallet"):
        log.create(ids[trinket], CardType.BATTLEGROUND_TRINKET, SEAT)
    battle = reviewed(log.meet([("BG25_008", 4, 7)]).begin().end(0)).turns[0].battle
    grown = ("Hopebringer", "Fang Anklet", "Automaton Portrait")
    assert battle.not_modelled == [f"the growth of {name}" for name in grown]
