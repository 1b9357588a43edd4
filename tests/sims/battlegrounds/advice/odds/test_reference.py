"""Agreement with other simulators. None of them is ground truth, so a few fights may differ."""

import json

import pytest

from arenalab.sims.battlegrounds.advice.odds.odds import fight_odds
from arenalab.sims.battlegrounds.formats.fights.fight import read_fights


@pytest.mark.parametrize(
    ("status", "points", "share"), [("confirmed", 4, 0.95), ("weakly_confirmed", 6, 0.8)]
)
def test_odds_agree_with_the_reference_fights(shared, status, points, share):
    path = shared / "battlegrounds" / "combat-reference.jsonl"
    records = [json.loads(line) for line in path.read_text().splitlines()]
    gaps = {}
    for record, fight in zip(records, read_fights(path), strict=True):
        if record["status"] == status:
            odds, expected = fight_odds(fight, 20_000), record["expected"]
            gaps[fight.id] = max(
                abs(getattr(odds, k) - expected[k]) for k in ("win", "tie", "loss")
            )
    misses = {name: round(gap, 3) for name, gap in gaps.items() if gap > points / 100}
    print(f"{len(gaps) - len(misses)} of {len(gaps)} {status} agree. The others: {misses}")
    assert len(misses) <= (1 - share) * len(gaps)


def live_fights(shared, name):
    path = shared / "battlegrounds" / "live" / name
    return zip(map(json.loads, path.read_text().splitlines()), read_fights(path), strict=True)


def test_the_certain_fights_of_season_14_are_exact(shared):
    for record, fight in live_fights(shared, "certain-fights.jsonl"):
        odds = fight_odds(fight, record["battles"])
        assert {key: getattr(odds, key) for key in record["expected"]} == record["expected"], (
            fight.id
        )


@pytest.mark.soak
def test_odds_agree_with_the_reference_fights_of_season_14(shared, sized):
    gaps = {}
    for record, fight in live_fights(shared, "combat-reference.jsonl"):
        if record["status"] != "disputed" and not record["suspect"]:
            odds, expected = fight_odds(fight, sized(2000, 20_000)), record["expected"]
            gaps[fight.id] = max(
                abs(getattr(odds, k) - expected[k]) for k in ("win", "tie", "loss")
            )
    misses = {name: round(gap, 3) for name, gap in gaps.items() if gap > 0.05}
    print(f"{len(gaps) - len(misses)} of {len(gaps)} agree. The others: {misses}")
    assert len(misses) <= 0.05 * len(gaps)
