"""The notice of failed and missed nights, at the top of a report.

It can be replaced alone, with no query and no chart, as whatever stopped a run may stop those too.
"""

import re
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
    nights = unmended(store, profile)
    notice = _render("notice.html", nights=nights) if nights else ""
    return _PLACE.sub(lambda _: f"<main>{notice}", page, count=1)


def unmended(store: Warehouse, profile: str) -> list[Attempt]:
    """Each partition's last failure whose work no later run has done, newest day first."""
    own = [attempt for attempt in attempts(store.home) if attempt.partition.profile == profile]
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


def _is_mended(failure: Attempt, later: list[Attempt], ledger: Ledger) -> bool:
    successes = [a for a in later if (a.partition, a.status) == (failure.partition, "succeeded")]
    done = {asset for success in successes for asset in success.assets} | {
        asset
        for asset, batch in ledger.published(failure.partition).items()
        if batch.written_at >= failure.started_at
    }
    return bool(successes) and done >= set(failure.assets)


def _render(template: str, **facts: object) -> str:
    return load_templates().get_template(template).render(facts)
