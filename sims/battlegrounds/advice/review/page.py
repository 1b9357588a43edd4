"""Reviews as one HTML page, which needs no script and no other file."""

from collections.abc import Sequence
from pathlib import Path

import jinja2

from arenalab.sims.battlegrounds.advice.review import report
from arenalab.sims.battlegrounds.advice.review.review import Review


def review_page(reviews: Sequence[Review]) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(reviews=reviews, say=report)
