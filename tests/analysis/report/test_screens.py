"""The report in a browser, on a phone and on a desktop."""

import shutil
from datetime import timedelta

import pytest
from playwright.sync_api import sync_playwright

from arenalab.analysis.report.notice import with_notice
from arenalab.analysis.report.page import render
from arenalab.warehouse.ledger import run_log
from arenalab.warehouse.ledger.records import Attempt
from tests.analysis.made_up import RUN

PHONE, DESKTOP = {"width": 390, "height": 844}, {"width": 1440, "height": 800}
ANSWERS_END = 'document.querySelector("#distances").getBoundingClientRect().bottom'
UNFOLD = 'document.querySelectorAll("details").forEach(part => part.open = true)'
OUTSIDE_THE_SCREEN = """[...document.querySelectorAll("img, td, .tile, p")]
    .filter(part => part.getBoundingClientRect().right > innerWidth).map(part => part.tagName)"""
SCALES = "[...document.images].map(image => image.width / image.naturalWidth)"


@pytest.fixture(scope="module")
def tab():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on the path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_page()


@pytest.fixture
def opened(tab, made_up, store):
    """Opens the report on a phone, and gives its four answers."""

    def open_report():
        tab.set_viewport_size(PHONE)
        tab.set_content(with_notice(render(made_up.connection, "test"), store, "test"))
        assert tab.evaluate(ANSWERS_END) < PHONE["height"]
        return [" ".join(text.split()) for text in tab.locator(".answer").all_inner_texts()]

    return open_report


def run(night, run_seed=0):
    return RUN.model_copy(update={"day": RUN.day + timedelta(night), "run_seed": run_seed})


def ended(store, partition, status, error=None, asset="nethack_results"):
    attempt = Attempt(partition=partition, launched_by="schedule", assets=(asset,))
    run_log.append(store.home, attempt.ended(status, error))


def add_night(made_up, partition, win_rate, **title):
    """A model of this win rate beside an expert of 80%. By default it takes the title."""
    model = {"policy": "offline_cql", "model_id": str(win_rate), "scenario": "weapons"}
    lead = {"win_rate": win_rate, "over_expert": win_rate - 0.8, "over_expert_margin": 0.02}
    rows = [model | lead, {"policy": "expert", "scenario": "weapons", "win_rate": 0.8}]
    made_up.add("nethack_results", rows, monster="all", episodes=1000, **dict(partition))
    shared = {"game": "nethack", **dict(partition)}
    made_up.add("champions", [model | title], promoted=True, **shared)
    data = [
        {"data_policy": name, "data_kind": kind, "data_score": score, "over_data": win_rate - score}
        for name, kind, score in [
            ("packaged", "trained model", 0.95),
            ("baseline", "script", 0.5),
            ("all", "script and trained model", 0.7),
        ]
    ]
    rows = [
        row | {"data_variant": "all" if row["data_policy"] == "all" else "default"} for row in data
    ]
    facts = {"measure": "win rate", "score": win_rate, "over_data_margin": 0.03}
    made_up.add("offline_results", rows, **model, **facts, **shared)


def test_after_several_nights_the_first_screen_has_the_four_answers(made_up, store, opened, tab):
    add_night(made_up, run(0), 0.85)
    add_night(made_up, run(1), 0.84, model_id="0.85", promoted=False, defender_id="0.85")
    add_night(made_up, run(2), 0.9, defender_id="0.85", gain=0.25, gain_margin=0.1)
    for night in (1, 2, 0):
        ended(store, run(night), "succeeded")
    night, needs, change, distance = opened()
    assert "Yes. 2026-01-03, run seed 0: succeeded" in night
    assert "me? No." in needs
    assert "offline_cql won the duel by +0.25 ± 0.10 in return (85.0% → 90.0%)" in change
    assert "weapons ahead, +10.0 ± 2.0 points" in distance
    offline = " ".join(tab.locator("#offline tbody").first.inner_text().split())
    assert "70.0% beat it +20.0 ± 3.0 95.0% packaged below it -5.0 ± 3.0" in offline
    assert "trained model: packaged" in offline
    assert tab.evaluate("document.documentElement.scrollHeight") < 5 * PHONE["height"]


def test_pooled_run_seeds_widen_the_intervals_and_say_so(made_up, opened, tab):
    for seed, win_rate in enumerate([0.82, 0.86, 0.9]):
        add_night(made_up, run(0, seed), win_rate)
    *_, distance = opened()
    assert "no clear gap, +6.0 ± 9.9 points" in distance
    assert "the spread between 3 runs" in distance
    assert "86.0% wins" in tab.locator(".tile").inner_text()
    assert "+16.0 ± 9.9" in tab.locator("#offline tbody").first.inner_text()


def test_a_failed_night_shows_before_any_number_of_missed_and_stale_ones(
    made_up, store, opened, tab
):
    add_night(made_up, run(0), 0.85)
    ended(store, run(1), "failed", "the disk is full")
    for night in range(2, 32):
        ended(store, run(night), "missed", "The scheduler was off.")
        batch = {"batch_id": str(night), "asset": "nethack_model_scores", **dict(run(night))}
        made_up.add("batches", [batch], status="published", stale=True)
    night, needs, *_ = opened()
    assert "No. 2026-02-01, run seed 0: missed" in night
    order = [
        "31 nights",
        "the disk is full",
        "missed 2026-01-03 to 2026-02-01",
        "30 runs have stale",
    ]
    assert sorted(order, key=needs.index) == order
    assert tab.locator("#stale tbody tr").count() == 1


def test_a_run_of_one_early_asset_is_not_the_nights_success(made_up, store, opened):
    add_night(made_up, run(0), 0.85)
    ended(store, run(1), "succeeded", asset="nethack_behaviour_episodes")
    assert "succeed? In part: its results have not been run. 2026-01-02" in opened()[0]
    ended(store, run(1), "succeeded")
    ended(store, run(1), "succeeded", asset="nethack_report")
    assert "succeed? Yes." in opened()[0]


def test_stale_batches_alone_need_the_reader(made_up, store, opened):
    add_night(made_up, run(0), 0.85)
    ended(store, run(0), "succeeded")
    made_up.add("batches", [{"asset": "nethack_model_scores"}], status="published", stale=True)
    night, needs, *_ = opened()
    assert "succeed? Yes." in night
    assert "me? Yes. 1 run has stale results" in needs


def test_nothing_is_cut_off_or_shrunk_on_a_phone_or_a_desktop(made_up, opened, tab):
    add_night(made_up, RUN, 0.85)
    players = [("baseline", "default"), ("dqn", "default"), ("offline_cql", "expert_and_random")]
    rows = [
        {"policy": policy, "variant": variant, "monster": monster}
        for policy, variant in players
        for monster in ("all", "baluchitherium", "disenchanter", "green dragon", "lich", "troll")
    ]
    made_up.add("nethack_results", rows, scenario="weapons", episodes=1000, win_rate=0.5)
    claim = {"paper": "nethack", "claim": "The DQN wins more. " * 5, "verdict": "holds"}
    made_up.add("paper_claims", [claim])
    opened()
    tab.evaluate(UNFOLD)
    for screen in (PHONE, DESKTOP):
        tab.set_viewport_size(screen)
        tab.wait_for_function(f"() => {SCALES}.every(scale => Math.abs(scale - 1) < 0.1)")
        assert tab.locator("img").count() == 4
        assert tab.evaluate(OUTSIDE_THE_SCREEN) == []
        assert tab.evaluate("document.documentElement.scrollWidth") == screen["width"]
