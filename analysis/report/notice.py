"""The notice at the top of a report: how the last night went, and what needs the reader.

It can be replaced alone, with no query and no chart, as whatever stopped a run may stop those too.
"""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import timedelta

from arenalab._errors import InputError
from arenalab._files import locked, replacing
from arenalab.analysis.report.location import report_path
from arenalab.analysis.report.templating import load_templates
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.ledger.database import Ledger
from arenalab.warehouse.ledger.records import Attempt
from arenalab.warehouse.ledger.run_log import attempts
from arenalab.warehouse.store import Warehouse

_PLACE = re.compile(r'<main>(<section id="nights".*?</section>)?', re.DOTALL)
_CHORES = re.compile(r'<ul id="chores">.*?</ul>', re.DOTALL)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_WORST_FIRST = ("failed", "killed", "interrupted", "missed")
_SHOWN_FOR = timedelta(days=30)


def update_notice(store: Warehouse, profile: str) -> None:
    """Bring the profile's report up to date. Without one, the notice gets a page of its own."""
    path = report_path(store.home, profile)
    if not path.exists() and not unmended(store, profile):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with locked(path.parent):
        page = path.read_text("utf-8") if path.exists() else _render("bare.html", profile=profile)
        if (updated := with_notice(page, store, profile)) != page:
            with replacing(path) as scratch:
                scratch.write_text(updated, encoding="utf-8")


def with_notice(page: str, store: Warehouse, profile: str) -> str:
    """The page, with the present notice in the place of any earlier one."""
    nights, chores = unmended(store, profile), _CHORES.search(page)
    own = _attempts(store, profile)
    last_night = _last_night(own, nights)
    notice = _render(
        "notice.html",
        last_night=last_night,
        in_part=not all(_reached_results(own, attempt.partition) for attempt in last_night),
        groups=_grouped(nights),
        chores=chores[0] if chores else "",  # found by queries, so they stay as they were
    )
    return _PLACE.sub(lambda _: f"<main>{notice}", page, count=1)


def unmended(store: Warehouse, profile: str) -> list[Attempt]:
    """Each partition's last failure whose work no later run has done, newest day first."""
    own = _attempts(store, profile)
    ledger = Ledger(store.home)
    with suppress(InputError):  # which may be the very failure
        ledger = store.ledger()
    found: dict[Partition, Attempt] = {}
    for number, attempt in enumerate(own, start=1):
        failed = attempt.status not in ("running", "succeeded")
        recent = own[-1].started_at - attempt.started_at < _SHOWN_FOR
        if failed and recent and not _is_mended(attempt, own[number:], ledger):
            found[attempt.partition] = attempt
    return sorted(found.values(), key=lambda attempt: attempt.partition.day, reverse=True)


def _attempts(store: Warehouse, profile: str) -> list[Attempt]:
    return [attempt for attempt in attempts(store.home) if attempt.partition.profile == profile]


def _last_night(own: list[Attempt], failures: list[Attempt]) -> list[Attempt]:
    """For each run seed of the newest day, its standing failure or else its last attempt."""
    day = max((attempt.partition.day for attempt in own), default=None)
    by_seed = {a.partition.run_seed: a for a in (*own, *failures) if a.partition.day == day}
    return [by_seed[seed] for seed in sorted(by_seed)]


def _reached_results(own: list[Attempt], night: Partition) -> bool:
    """A run of a few assets can succeed and leave the night without results."""
    runs = (a for a in own if (a.partition, a.status) == (night, "succeeded"))
    return any(asset.endswith("_results") for run in runs for asset in run.assets)


def _grouped(failures: list[Attempt]) -> list[list[Attempt]]:
    """Failures by their cause, and after them the other nights by their status."""
    groups = defaultdict[tuple[str, str], list[Attempt]](list)
    for attempt in sorted(failures, key=lambda attempt: _WORST_FIRST.index(attempt.status)):
        cause = _DAY.sub("", attempt.error or "") if attempt.status == "failed" else ""
        groups[attempt.status, cause].append(attempt)
    return list(groups.values())


def _is_mended(failure: Attempt, later: list[Attempt], ledger: Ledger) -> bool:
    successes = [a for a in later if (a.partition, a.status) == (failure.partition, "succeeded")]
    done = {asset for success in successes for asset in success.assets} | {
        asset
        for asset, batch in ledger.published(failure.partition).items()
        if batch.written_at >= failure.started_at
    }
    return bool(successes) and done >= set(failure.assets)


def _render(template: str, **facts: object) -> str:
    return load_templates().get_template(template).render(facts).strip()
