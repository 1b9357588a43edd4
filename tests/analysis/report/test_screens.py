"""The report in a browser, on a phone and on a desktop."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from arenalab.analysis.report.page import render

OUTSIDE_THE_SCREEN = """[...document.querySelectorAll("img, td, .tile, p")]
    .filter(part => part.getBoundingClientRect().right > innerWidth).map(part => part.tagName)"""
SCALES = "[...document.images].map(image => image.width / image.naturalWidth)"


def test_nothing_is_cut_off_or_shrunk_on_a_phone_or_a_desktop(made_up):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on the path")
    players = [("baseline", "default"), ("dqn", "default"), ("offline_cql", "expert_and_random")]
    rows = [
        {"policy": policy, "variant": variant, "monster": monster}
        for policy, variant in players
        for monster in ("all", "baluchitherium", "disenchanter", "green dragon", "lich", "troll")
    ]
    made_up.add("nethack_results", rows, scenario="weapons", episodes=1000, win_rate=0.5)
    claim = {"paper": "nethack", "claim": "The DQN wins more. " * 5, "verdict": "holds"}
    made_up.add("paper_claims", [claim])
    made_up.add("batches", [{"asset": "nethack_model_scores"}], status="published", stale=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        report = render(made_up.connection, "test")
        for width in (390, 1440):
            page = browser.new_page(viewport={"width": width, "height": 800})
            page.set_content(report)
            assert page.evaluate(OUTSIDE_THE_SCREEN) == []
            assert page.evaluate("document.documentElement.scrollWidth") == width
            assert page.evaluate(SCALES) == pytest.approx([1] * 3, abs=0.1)
            assert page.get_by_role("alert").bounding_box()["y"] < 400
