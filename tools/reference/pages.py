"""The pages of the reference, and the code that each is made from."""

from pathlib import Path

from arenalab.sims.battlegrounds.cards.patch_37_0_0 import CARDS
from tools.reference import cards, commands, keys, python, tables

FOLDER = Path(__file__).parents[2] / "docs" / "reference"
_NOTICE = "<!-- Generated from the code by `make reference`. Do not edit. -->"


def pages() -> dict[str, str]:
    """Each page's Markdown, by the name of its file."""
    blocks = {
        "commands.md": commands.page(),
        "profiles.md": keys.profiles_page(),
        "settings.md": keys.settings_page(),
        "tables.md": tables.page(),
        "python.md": python.page(),
        "season-14.md": cards.page(CARDS),
    }
    return {name: "\n\n".join([_NOTICE, *page]) + "\n" for name, page in blocks.items()}
