"""Limits on the files that are imported. A match's log is up to 50 MB, and an evening's 900 MB."""

from arenalab._errors import InputError

MAX_LOG_BYTES = 4_000_000_000  # of a Power.log, which is streamed, and of what it unzips to
MAX_BYTES = 256_000_000  # of any other file, which is read whole
MAX_GAME_LINES = 1_000_000  # that tell of one game's state; a long match has 200,000
MAX_EXPANSION = 100  # logs shrink to about a twentieth
MAX_XML_ELEMENTS = 1_000_000
MAX_LOG_LINE = 1000
MAX_TYPED_CHARACTERS = 4_000_000
MAX_GAMES = 1000  # in one file
MAX_TURN = 99
MAX_REFRESHES = 100  # kept for one turn
MAX_MOVES = 300  # kept for one turn


def check_game_count(count: int, place: str) -> None:
    if count > MAX_GAMES:
        raise InputError(f"{place}: has more than the limit of {MAX_GAMES:,} games. Split it.")
