"""Putting a profile's newest results on one page."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import pandas as pd

from arenalab._files import locked, replacing
from arenalab.analysis.battlegrounds.claims import BATTLEGROUNDS
from arenalab.analysis.charts.night import Night, records
from arenalab.analysis.charts.totals import FAILURES, WINS
from arenalab.analysis.claims.estimates import Verdict
from arenalab.analysis.report.fight import shown_fight
from arenalab.analysis.report.images import images
from arenalab.analysis.report.location import report_path
from arenalab.analysis.report.notice import with_notice
from arenalab.analysis.report.offline import offline_learners
from arenalab.analysis.report.sections import SECTIONS
from arenalab.analysis.report.templating import load_templates
from arenalab.analysis.report.titles import titles
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.store import Connection, Warehouse
from arenalab.warehouse.tables.queries import fetch_rows

_RESULTS = {
    "nethack": ("nethack_results",),
    "battlegrounds": ("battlegrounds_lobby_results", "battlegrounds_turn_results"),
}
# Staleness does not undo a check that was made, nor a title that a model holds.
_NEVER_STALE = (f"{DATA_FOLDER}/validations/", f"{DATA_FOLDER}/champions/")


def write_report(store: Warehouse, profile: str) -> Path:
    """Replace the profile's report. A backfill adds to its trend, and leaves the rest newest."""
    path = report_path(store.home, profile)
    path.parent.mkdir(parents=True, exist_ok=True)
    # Under the lock, the later of two runs is also the one that read the later state.
    with locked(path.parent), replacing(path) as scratch:
        for abandoned in path.parent.glob(".*.tmp"):
            abandoned.unlink()
        ledger = store.ledger()
        with store.connect_to(ledger, _fresh_files(ledger, profile)) as connection:
            page = render(connection, profile, store)
        scratch.write_text(with_notice(page, store, profile), encoding="utf-8")
    return path


def _fresh_files(ledger: Ledger, profile: str) -> Iterator[str]:
    """The report's queries see only these, so no view can pool a stale row with a fresh one."""
    for batch in ledger.find(profile=profile):
        stale = ledger.is_stale(batch)
        yield from (file for file in batch.files if not stale or file.startswith(_NEVER_STALE))


def render(connection: Connection, profile: str, store: Warehouse | None = None) -> str:
    """The page, which loads nothing from anywhere. Without the store, it replays no fight."""
    games = {}
    for game, tables in _RESULTS.items():
        rows = " UNION ALL ".join(f"SELECT day, profile FROM {table}" for table in tables)
        newest = f"SELECT max(day) FROM ({rows}) WHERE profile = ?"
        ((day,),) = connection.execute(newest, [profile]).fetchall()
        if day is not None:
            games[game] = _game(Night(connection, game, profile, day))
    problems = fetch_rows(
        connection,
        """SELECT severity, asset, expectation, list(day) AS days, max(day) AS newest,
            arg_max(offending[1], day) AS offender
        FROM validations WHERE profile = ? AND NOT success
        GROUP BY ALL ORDER BY severity, newest DESC, asset, expectation""",
        [profile],
    )
    stale = fetch_rows(
        connection,
        """SELECT run_seed, assets, list(day) AS days FROM (
            SELECT day, run_seed, list(asset ORDER BY asset) AS assets FROM batches
            WHERE profile = ? AND stale AND status = 'published' GROUP BY ALL
        ) GROUP BY ALL ORDER BY max(day) DESC, run_seed""",
        [profile],
    )
    fights = {
        title["name"]: shown_fight(store, challenge)
        for title in games.get("nethack", {}).get("titles", ())
        for challenge in title["challenges"][:1]
        if store and challenge["is_dungeon"]
    }
    page = load_templates().get_template("page.html")
    return page.render(profile=profile, games=games, problems=problems, stale=stale, fights=fights)


def _game(night: Night) -> dict[str, Any]:
    tables = {
        "claims": night.rows("paper_claims"),
        "champions": night.history("latest_champions"),
        "promotions": night.history("champions", "promoted"),
    }
    if night.game == "nethack":
        tables["results"] = night.rows(WINS)
        tables["failures"] = night.rows(FAILURES)
        tables["best_offline"] = night.rows("nethack_best_offline").sort_values(
            ["scenario", "run_seed", "among"], ascending=[False, True, False]
        )
    else:
        tables["results"] = night.rows("battlegrounds_pooled_results").sort_values(
            "field", kind="stable"
        )
        tables["ladder"] = night.rows("battlegrounds_ladder").sort_values(["run_seed", "elo"])
        tables["turns"] = night.rows("battlegrounds_turn_summary").sort_values(
            ["source", "protocol"], kind="stable"
        )
    tables["claims"]["is_ours"] = tables["claims"]["claim"].isin(BATTLEGROUNDS.ours)
    lists = {name: records(rows) for name, rows in tables.items()}
    lists |= {"offline": offline_learners(night), "titles": titles(night)}
    sections = SECTIONS[night.game]
    charts = {name: images(section, night) for name, section in sections.items()}
    left_out = {
        name: {"title": section.title, "reason": section.why_left_out(night)}
        for name, section in sections.items()
        if not (charts[name] if section.draw else lists[name])
    }
    seeds = [seed for table in _RESULTS[night.game] for seed in night.rows(table)["run_seed"]]
    totals = lists["results"] + lists.get("failures", [])
    pooled = [seed for row in totals for seed in row["pooled_seeds"]] or seeds
    facts = {"day": night.day, "run_seeds": sorted(set(seeds)), "pooled_seeds": sorted(set(pooled))}
    facts |= {"charts": charts, "tally": _tally(tables["claims"]), "left_out": left_out}
    return facts | lists


def _tally(claims: pd.DataFrame) -> dict[str, int]:
    """The paper's own claims by verdict. One on which the run seeds disagree is inconclusive."""
    verdicts = [
        found.iloc[0] if found.nunique() == 1 else "inconclusive"
        for _, found in claims[~claims["is_ours"]].groupby("claim")["verdict"]
    ]
    return {verdict: verdicts.count(verdict) for verdict in get_args(Verdict)}
