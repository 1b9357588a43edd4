import base64
import html
import re
from datetime import date, timedelta
from xml.etree import ElementTree

import pytest

from arenalab.analysis.battlegrounds.claims import BATTLEGROUNDS
from arenalab.analysis.charts.drawing import styled
from arenalab.analysis.charts.night import Night
from arenalab.analysis.charts.trend import trend
from arenalab.analysis.nethack.charts import figure_3
from arenalab.analysis.report import page
from arenalab.analysis.report.images import images
from arenalab.analysis.report.sections import SECTIONS
from arenalab.warehouse.store import Warehouse
from tests.commands import SMOKE_DAY


def pictures(text):
    """The words in each chart, by its title."""
    return {
        html.unescape(title): "\n".join(ElementTree.fromstring(base64.b64decode(svg)).itertext())
        for title, svg in re.findall(
            r'<img alt="(.*?)" src="data:image/svg\+xml;base64,(.*?)"', text
        )
    }


def add_results(made_up, rates, **shared):
    rows = [
        {"day": date(2026, 1, 1) + timedelta(night), "win_rate": rate}
        for night, rate in enumerate(rates)
    ]
    fixed = {"scenario": "weapons", "policy": "dqn", "monster": "all", "episodes": 100}
    made_up.add("nethack_results", rows, **fixed | shared)


def test_a_run_ends_with_a_report_that_needs_nothing_else(smoke_run):
    path = smoke_run.home / "reports" / "smoke.html"
    assert smoke_run.stdout.splitlines()[-1] == f"Report: {path}"
    text = path.read_text(encoding="utf-8")
    assert all(
        link.startswith(("data:", "#")) for link in re.findall('(?:src|srcset|href)="(.*?)"', text)
    )
    charts = pictures(text)
    assert "nalfeshnee" in charts["The paper's Figure 2: success by monster"]
    assert "all" in charts["The paper's Figure 3: actions in won fights, weapons"].split()
    assert "mcts_paper" in charts["The paper's Figures 2 to 4: scripted games, carried"]
    assert "offline_cql" in charts["Online against offline"]
    assert "<b>trained model:</b> dqn" in text
    assert "run seed 0: succeeded" in text
    assert {"Learning by playing", "Estimated against real return", "Trend over nights"} < set(
        charts
    )
    with Warehouse(smoke_run.home).connect() as connection:
        query = "SELECT claim FROM paper_claims UNION SELECT model_id FROM champions"
        facts = [fact for (fact,) in connection.execute(query).fetchall()]
    words = html.unescape(text)
    assert [fact for fact in (SMOKE_DAY, *facts) if fact not in words] == []


def test_names_from_users_stay_text(made_up):
    name = '_<script>"$a^$" & {{ 1 }} 名'
    shared = {"profile": name, "scenario": name, "policy": name}
    add_results(made_up, [0.5], **shared)
    made_up.add("paper_claims", [{"paper": "nethack", "measured": name}], **shared)
    made_up.add("validations", [{"offending": [name]}], **shared)
    text = page.render(made_up.connection, name)
    assert "<script" not in text
    assert html.unescape(text).count(name) >= 6
    assert [words.count(name) for words in pictures(text).values()] == [2, 2]


def test_it_shows_the_profiles_newest_day_with_its_run_seeds_pooled(made_up):
    add_results(made_up, [0.111, 0.6])
    add_results(made_up, [0.111, 0.7], run_seed=1)
    add_results(made_up, [0.222] * 3, profile="another")
    text = page.render(made_up.connection, "test")
    assert re.findall(r">([\d.]+)\s+<small>\(", text) == ["65.0"]
    assert "2026-01-02 · run seeds 0, 1" in text


def test_it_names_the_run_seeds_that_are_pooled_and_those_that_are_not(made_up):
    for seed, rate in enumerate([0.1, 0.5, 0.1]):
        model = {"model_id": str(seed), "run_seed": seed, "policy": "dqn"}
        made_up.add("models", [model], settings=f'{{"learning_rate": {rate}}}')
        add_results(made_up, [0.5], **model)
    add_results(made_up, [0.5], policy="baseline", run_seed=2)
    text = page.render(made_up.connection, "test")
    assert "2026-01-01 · run seeds 0, 2<" in text
    assert "Not pooled: run seed 1," in text
    assert re.findall(r"(\d+) <small>\((run seed.*?)\)", text) == [("100", "run seed 2")]


def test_a_claim_holds_overall_only_if_it_holds_for_every_run_seed(made_up):
    add_results(made_up, [0.5])
    cases = [("holds", "holds"), ("holds", "fails"), ("fails", "fails"), ("untested", "untested")]
    for claim, verdicts in enumerate(cases):
        rows = [{"run_seed": seed, "verdict": verdict} for seed, verdict in enumerate(verdicts)]
        made_up.add("paper_claims", rows, paper="nethack", claim=str(claim), number=claim)
    text = page.render(made_up.connection, "test")
    assert "1 of 3 tested hold" in text
    assert "1 fail, 1 inconclusive" in text
    assert "1 of 4 claims untested" in text


def test_a_profile_without_results_says_so(made_up):
    assert "no NetHack results yet" in page.render(made_up.connection, "test")


def tiles(made_up):
    found = re.findall('class="tile">(.*)', page.render(made_up.connection, "test"))
    return [" ".join(re.sub("<.*?>", " ", tile).split()) for tile in found]


def test_a_tile_shows_the_champion_though_another_did_better_in_evaluation(made_up):
    add_results(made_up, [0.95], model_id="lucky")
    add_results(
        made_up, [0.9], policy="offline_cql", model_id="chosen", ci_low=0.826, ci_high=0.945
    )
    title = {"scenario": "weapons", "policy": "offline_cql", "model_id": "chosen"}
    made_up.add("champions", [title], game="nethack", promoted=True)
    (tile,) = tiles(made_up)
    assert re.search("offline_cql 90.0% wins.*82.6% to 94.5% in 100 fights.*one training", tile)


def test_battlegrounds_has_one_tile_which_names_the_opponents(made_up):
    rows = [
        {"policy": "greedy", "field": "random", "mean_place": 1},
        {"policy": "dqn", "field": "greedy", "mean_place": 1.2, "model_id": "policy"},
        {"policy": "mcts", "field": "greedy", "mean_place": 1.1, "model_id": "network"},
        {"policy": "mcts", "field": "expert", "mean_place": 2.5, "model_id": "network"},
    ]
    made_up.add("battlegrounds_lobby_results", rows, games=40, ci_low=1, ci_high=3)
    titles = [
        {"scenario": "lobby", "policy": "dqn", "model_id": "policy"},
        {"scenario": "value_network", "policy": "mcts", "model_id": "network"},
    ]
    made_up.add("champions", titles, game="battlegrounds", promoted=True)
    (tile,) = tiles(made_up)
    assert "among seven scripted experts, champion: mcts Place 2.50" in tile
    assert "the budget of evaluation_battles" in tile


def test_our_own_claims_are_not_counted_among_the_papers(made_up):
    made_up.add("battlegrounds_lobby_results", [{"policy": "expert", "games": 2, "mean_place": 4}])
    rows = [
        words | {"number": number, "verdict": "holds" if "Our" in words["claim"] else "fails"}
        for number, (words, _) in enumerate(BATTLEGROUNDS.claims)
    ]
    made_up.add("paper_claims", rows, paper="battlegrounds")
    assert "0 of 6 tested hold 6 fail" in tiles(made_up)[0]


def test_equal_policies_have_their_own_colours_and_places_in_the_trend(made_up):
    for number in range(12):
        add_results(made_up, [0.5, 0.5], policy=f"mine{number}")
    add_results(made_up, [0.3], scenario="dungeon")
    total = {"scenario": "dungeon", "policy": "dqn", "split": "all", "failure_rate": 0.1}
    made_up.add("nethack_dungeon_results", [total], episodes=100)
    with styled():
        (chart,) = trend(Night(made_up.connection, "nethack", "test", date(2026, 1, 2)))
    weapons, dungeon = chart.figure.axes
    assert len({line.get_color() for line in weapons.lines}) == 12
    assert len({line.get_xdata()[0] for line in weapons.lines}) == 12
    assert (dungeon.get_ylabel(), list(dungeon.lines[0].get_ydata())) == ("fights failed", [0.1])


def test_a_section_that_is_left_out_says_why(made_up):
    add_results(made_up, [0.5])
    batches = [
        {"asset": "nethack_online_models"},
        {"asset": "nethack_offline_models", "status": "quarantined"},
        {"asset": "nethack_model_scores", "stale": True},
    ]
    rows = [batch | {"batch_id": batch["asset"]} for batch in batches]
    made_up.add("batches", rows, status="published")
    text = html.unescape(page.render(made_up.connection, "test"))
    reasons = dict(re.findall("<b>(.*)</b>: left out. (.*)</p>", text))
    assert reasons["Learning by playing"].startswith("No online learner")
    assert reasons["Learning from logs"] == "nethack_offline_models failed validation."
    assert reasons["Estimated against real return"] == "nethack_model_scores is stale."
    assert "has not been materialised for 2026-01-01" in reasons["The paper's Figure 3"]


def test_captions_name_only_what_is_drawn(made_up):
    for monster in ("all", "lich"):
        add_results(made_up, [0.5], policy="baseline", monster=monster)
    text = page.render(made_up.connection, "test")
    captions = " ".join(re.findall(r"<figcaption>(.*)</figcaption>\s*<picture>", text))
    assert "marks the baseline." in captions
    assert not re.search("expert|offline|black|learns|line is level", captions)


@pytest.mark.parametrize("nights", [2, 400])
def test_the_trend_has_every_night_up_to_its_own(made_up, nights):
    rates = [night / 500 for night in range(nights + 1)]
    add_results(made_up, rates)
    day = date(2026, 1, 1) + timedelta(nights - 1)
    with styled():
        (chart,) = trend(Night(made_up.connection, "nethack", "test", day))
    assert list(chart.figure.axes[0].lines[0].get_ydata()) == rates[:-1]


def test_a_chart_is_drawn_again_only_when_its_rows_change(made_up):
    def win_rates():
        night = Night(made_up.connection, "nethack", "test", date(2026, 1, 1))
        return images(SECTIONS["nethack"]["win_rates"], night)

    add_results(made_up, [0.5])
    first = win_rates()
    made_up.add("paper_claims", [{"paper": "nethack"}])
    assert win_rates() is first
    made_up.connection.execute("UPDATE nethack_results SET win_rate = 0.6")
    assert win_rates() != first


def test_figure_3_keeps_its_bars_whole_when_actions_outnumber_the_colours(made_up):
    rows = [{"action_name": f"zap {number}", "share": 1 / 25} for number in range(25)]
    made_up.add("nethack_action_shares", rows, policy="dqn", monster="all", wins=9)
    with styled():
        (chart,) = figure_3(Night(made_up.connection, "nethack", "test", date(2026, 1, 1)))
    slices = [path.get_extents() for path in chart.figure.axes[0].collections[0].get_paths()]
    assert [box.width for box in slices] == pytest.approx([1 / 25] * 18 + [7 / 25])
    assert chart.figure.legends[0].texts[-1].get_text() == "further actions"


def test_a_report_that_cannot_be_finished_leaves_the_last_one(smoke_home, monkeypatch):
    path = smoke_home / "reports" / "smoke.html"
    before = path.read_bytes()
    monkeypatch.setattr(page, "render", lambda *_: "half a page, then \ud800")
    with pytest.raises(UnicodeError):
        page.write_report(Warehouse(), "smoke")
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == before
