"""A section's charts as images, which are drawn again only if their rows have changed.

Drawing takes most of a report's time, and a run of both games writes the report twice.
"""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

import pyarrow as pa

from arenalab.analysis.charts.drawing import styled
from arenalab.analysis.charts.night import Night
from arenalab.analysis.report.sections import Section


class _Drawn(NamedTuple):
    profile: str
    day: date
    answers: dict[str, pa.Table]
    images: list[dict[str, str]]

    def shows(self, night: Night) -> bool:
        return (self.profile, self.day) == (night.profile, night.day) and all(
            night.answer(query).equals(rows) for query, rows in self.answers.items()
        )


_last_drawn: dict[tuple[str, Section], _Drawn] = {}


def images(section: Section, night: Night) -> list[dict[str, str]]:
    """Each chart's words, and its image for a wide screen and for a phone."""
    if section.draw is None:
        return []
    if (last := _last_drawn.get((night.game, section))) and last.shows(night):
        return last.images
    night = replace(night)  # with no answers yet, so that it notes this section's alone
    with styled():
        charts = [
            {"title": chart.title, "caption": chart.caption, "wide": chart.address("svg")}
            for chart in section.draw(night)
        ]
    with styled(narrow=True):
        for drawn, chart in zip(charts, section.draw(night), strict=True):
            drawn["narrow"] = chart.address("svg")
    _last_drawn[night.game, section] = _Drawn(night.profile, night.day, night.answers, charts)
    return charts
