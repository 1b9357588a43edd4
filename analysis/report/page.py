"""Putting a profile's newest results on one page."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, get_args

import jinja2
import pandas as pd

from arenalab._files import locked, replacing
from arenalab.analysis.battlegrounds import charts as battlegrounds
from arenalab.analysis.charts import training
from arenalab.analysis.charts.drawing import Chart, colour, styled
from arenalab.analysis.charts.night import Night
from arenalab.analysis.charts.trend import trend
from arenalab.analysis.claims.estimates import Verdict
from arenalab.analysis.nethack import charts as nethack
from arenalab.analysis.report.location import report_path
from arenalab.warehouse.store import Connection, Warehouse

_TRAINING = (training.online_curves, training.offline_curves, training.returns, trend)
_CHARTS: dict[str, tuple[Callable[[Night], Iterator[Chart]], ...]] = {
    "nethack": (nethack.win_rates, nethack.figure_2, nethack.figure_3, *_TRAINING),
    "battlegrounds": (battlegrounds.places, battlegrounds.turns, *_TRAINING),
}
_RESULTS = {
    "nethack": ("nethack_results",),
    "battlegrounds": ("battlegrounds_lobby_results", "battlegrounds_turn_results"),
}
_MOST_PROBLEMS = 20


def write_report(store: Warehouse, profile: str) -> Path:
    """Replace the profile's report. A backfill adds to its trend, and leaves the rest newest."""
    path = report_path(store.home, profile)
    path.parent.mkdir(parents=True, exist_ok=True)
    # Under the lock, the later of two runs is also the one that read the later state.
    with locked(path.parent), store.connect() as connection, replacing(path) as scratch:
        for abandoned in path.parent.glob(".*.tmp"):
            abandoned.unlink()
        scratch.write_text(render(connection, profile), encoding="utf-8")
    return path


def render(connection: Connection, profile: str) -> str:
    """The page, which loads nothing from anywhere."""
    games = {}
    for game, tables in _RESULTS.items():
        rows = " UNION ALL ".join(f"SELECT day, profile FROM {table}" for table in tables)
        newest = f"SELECT max(day) FROM ({rows}) WHERE profile = ?"
        ((day,),) = connection.execute(newest, [profile]).fetchall()
        if day is not None:
            with styled():
                games[game] = _game(Night(connection, game, profile, day))
    problems = connection.execute(
        """SELECT day, asset, severity, expectation, offending[1] FROM validations
        WHERE profile = ? AND NOT success ORDER BY severity, day DESC, asset, expectation""",
        [profile],
    ).fetchall()
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["colour"] = colour
    return templates.get_template("page.html").render(
        profile=profile, games=games, problems=problems, most_problems=_MOST_PROBLEMS
    )


def _game(night: Night) -> dict[str, Any]:
    tables = {
        "claims": night.rows("paper_claims"),
        "champions": night.history("latest_champions"),
        "promotions": night.history("champions", "promoted"),
    }
    if night.game == "nethack":
        tables["results"] = night.rows("nethack_pooled_results", "monster = 'all'")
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
    charts = {
        draw.__name__: [
            {"title": chart.title, "caption": chart.caption, "address": chart.address("svg")}
            for chart in draw(night)
        ]
        for draw in _CHARTS[night.game]
    }
    seeds = [seed for table in _RESULTS[night.game] for seed in night.rows(table)["run_seed"]]
    facts = {"day": night.day, "run_seeds": sorted(set(seeds)), "charts": charts}
    facts["tally"] = _tally(tables["claims"])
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
