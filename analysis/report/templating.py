"""The report's templates."""

from pathlib import Path

import jinja2


def load_templates() -> jinja2.Environment:
    """They escape all that they are given."""
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
