"""Markdown tables."""

from collections.abc import Iterable, Sequence


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table whose cells may hold line breaks and bars."""
    head, *body = (
        "| " + " | ".join(" ".join(str(cell).split()).replace("|", r"\|") for cell in row) + " |"
        for row in (header, *rows)
    )
    return "\n".join([head, "|" + "---|" * len(header), *body])
