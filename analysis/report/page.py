"""Putting a profile's newest results on one page."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import pandas as pd

from arenalab._files import locked, replacing
from arenalab.analysis.charts.drawing import colour
from arenalab.analysis.charts.night import Night
from arenalab.analysis.claims.estimates import Verdict
from arenalab.analysis.report.images import images
from arenalab.analysis.report.location import report_path
from arenalab.analysis.report.notice import with_notice
from arenalab.analysis.report.sections import SECTIONS
from arenalab.analysis.report.templating import load_templates
from arenalab.warehouse.home import DATA_FOLDER
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.store import Connection, Warehouse

_RESULTS = {
    "nethack": ("nethack_results",),
    "battlegrounds": ("battlegrounds_lobby_results", "battlegrounds_turn_results"),
}
_MOST_ROWS = 20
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
            page = render(connection, profile)
        scratch.write_text(with_notice(page, store, profile), encoding="utf-8")
    return path


def _fresh_files(ledger: Ledger, profile: str) -> Iterator[str]:
    """The report's queries see only these, so no view can pool a stale row with a fresh one."""
    for batch in ledger.find(profile=profile):
        stale = ledger.is_stale(batch)
        yield from (file for file in batch.files if not stale or file.startswith(_NEVER_STALE))


def render(connection: Connection, profile: str) -> str:
    """The page, which loads nothing from anywhere."""
    games = {}
    for game, tables in _RESULTS.items():
        rows = " UNION ALL ".join(f"SELECT day, profile FROM {table}" for table in tables)
        newest = f"SELECT max(day) FROM ({rows}) WHERE profile = ?"
        ((day,),) = connection.execute(newest, [profile]).fetchall()
        if day is not None:
            games[game] = _game(Night(connection, game, profile, day))
    problems = connection.execute(
        """SELECT day, asset, severity, expectation, offending[1] FROM validations
        WHERE profile = ? AND NOT success ORDER BY severity, day DESC, asset, expectation""",
        [profile],
    ).fetchall()
    stale = connection.execute(
        """SELECT day, run_seed, list(asset ORDER BY written_at) FROM batches
        WHERE profile = ? AND stale AND status = 'published'
        GROUP BY ALL ORDER BY day DESC, run_seed""",
        [profile],
    ).fetchall()
    templates = load_templates()
    templates.filters["colour"] = colour
    return templates.get_template("page.html").render(
        profile=profile, games=games, problems=problems, stale=stale, most_rows=_MOST_ROWS
    )


def _game(night: Night) -> dict[str, Any]:
    tables = {
        "claims": night.rows("paper_claims"),
        "champions": night.history("latest_champions"),
        "promotions": night.history("champions", "promoted"),
    }
    if night.game == "nethack":
        tables["results"] = night.rows("nethack_pooled_results", "monster = 'all'")
        totals = night.rows("nethack_dungeon_results", "split = 'all'")
        tables["failures"] = totals[totals["run_seed"] == totals["run_seed"].min()]
        tables["best_offline"] = night.rows("nethack_best_offline").sort_values(
            ["scenario", "run_seed", "among"], ascending=[False, True, False]
        )
    else:
        tables["results"] = night.rows("battlegrounds_pooled_results").sort_values(
            "field", kind="stable"
        )
        tables["turns"] = night.rows("battlegrounds_turn_summary").sort_values(
            ["source", "protocol"], kind="stable"
        )
    sections = SECTIONS[night.game]
    charts = {name: images(section, night) for name, section in sections.items()}
    left_out = {
        name: {"title": section.title, "reason": section.why_left_out(night)}
        for name, section in sections.items()
        if not (charts[name] if section.draw else len(tables[name]))
    }
    seeds = [seed for table in _RESULTS[night.game] for seed in night.rows(table)["run_seed"]]
    pooled = [seed for row in tables["results"]["pooled_seeds"] for seed in row] or seeds
    facts = {"day": night.day, "run_seeds": sorted(set(seeds)), "pooled_seeds": sorted(set(pooled))}
    facts |= {"charts": charts, "tally": _tally(tables["claims"]), "left_out": left_out}
    return facts | {name: _records(rows) for name, rows in tables.items()}


def _tally(claims: pd.DataFrame) -> dict[str, int]:
    """How many claims have each verdict. One on which the run seeds disagree is inconclusive."""
    verdicts = [
        found.iloc[0] if found.nunique() == 1 else "inconclusive"
        for _, found in claims.groupby("claim")["verdict"]
    ]
    return {verdict: verdicts.count(verdict) for verdict in get_args(Verdict)}


def _records(rows: pd.DataFrame) -> list[dict[str, Any]]:
    return list(rows.astype(object).where(rows.notna(), None).to_dict("records"))
