from arenalab.analysis.battlegrounds.claims import BATTLEGROUNDS, compared_games
from tests.analysis.made_up import RUN


def add(made_up, source, policy, wins, protocol="carried", turns=range(1, 7)):
    rows = [
        {"game_id": str(game), "turn": turn, "win": win, "loss": 1 - win}
        | {"damage_dealt": 10 * win, "damage_taken": 10 - 10 * win}
        for game, win in enumerate(wins)
        for turn in turns
    ]
    made_up.add("battlegrounds_turn_results", rows, source=source, policy=policy, protocol=protocol)


def judged(made_up):
    return BATTLEGROUNDS.judge(compared_games(made_up.connection, RUN))


def test_with_nothing_imported_it_compares_on_scripted_games_and_says_so(made_up):
    add(made_up, "scripted", "expert", [0.3, 0.4, 0.5])
    add(made_up, "scripted", "mcts_paper", [0.59, 0.7, 0.81])
    rows = judged(made_up)
    assert [row["verdict"] for row in rows] == ["holds"] * 6 + ["untested"] * 6
    assert rows[0]["measured"].startswith(
        "70.0% against 40.0%: +30.0 points (+27.5 to +32.5). Beside the scripted expert in 3 "
        "scripted games, as no usable game is imported."
    )
    assert "mcts_paper under same_position" in rows[6]["reason"]


def test_recorded_games_are_preferred_and_only_turns_that_both_played_count(made_up):
    add(made_up, "scripted", "expert", [0, 0])
    add(made_up, "scripted", "mcts_paper", [1, 1])
    for protocol in ("carried", "same_position"):
        add(made_up, "recorded", "human", [0.5, 0.6], protocol, turns=[1, 2, 7])
        add(made_up, "recorded", "expert", [0, 0], protocol)
        for policy in ("mcts_paper", "mcts"):
            add(made_up, "recorded", policy, [0.3, 0.401], protocol, turns=[1, 2])
            add(made_up, "recorded", policy, [1, 1], protocol, turns=[3, 7])
    rows = judged(made_up)
    assert {row["verdict"] for row in rows} == {"fails"}
    assert all("Beside the human in 2 recorded games" in row["measured"] for row in rows)


def test_a_lead_smaller_than_the_papers_holds_in_direction_only(made_up):
    add(made_up, "recorded", "human", [0.5] * 3)
    add(made_up, "recorded", "mcts_paper", [0.54, 0.55, 0.56])
    assert [row["verdict"] for row in judged(made_up)[:4]] == ["holds", "fails", "holds", "fails"]
