"""Observations of NLE's shape, drawn by hand."""

import numpy as np
import pytest

from arenalab.sims.nethack.catalog import species_named

TERRAIN_GLYPHS = 2359
TERRAIN = {" ": 0, "|": 1, "-": 2, "'": 13, ".": 19, "#": 21, "<": 23, ">": 24, "^": 42}
MONSTERS = {"@": "valkyrie", "d": "jackal", "e": "floating eye", "G": "gnome", "W": "watchman"}
MONSTERS |= {"a": "soldier ant", "F": "brown mold"}
KITTEN = 381 + species_named("kitten").id
CLASSES = {"potion": 8, "scroll": 9, "wand": 11, "ration": 7}
WEAPONS = 2
STATS = {"health": 10, "max_health": 11, "depth": 12, "turn": 20, "hunger": 21, "floor": 24}


def text(line, size):
    return np.frombuffer(line.encode().ljust(size, b"\0"), np.uint8).copy()


@pytest.fixture
def observe():
    def make(*rows, pack=(), message="", cursor=None, **stats):
        glyphs = np.full((21, 79), TERRAIN_GLYPHS, np.int16)
        blstats = np.array(
            [0, 0, *[16] * 7, 0, 40, 40, 3, 0, 5, 5, 6, 0, 4, 0, 900, 1, 0, 0, 3, 0, 0]
        )
        for y, row in enumerate(rows, 3):
            for x, symbol in enumerate(row, 30):
                if symbol in MONSTERS:
                    glyphs[y, x] = species_named(MONSTERS[symbol]).id
                else:
                    glyphs[y, x] = KITTEN if symbol == "f" else TERRAIN_GLYPHS + TERRAIN[symbol]
                if symbol == "@":
                    blstats[:2] = x, y
        for name, value in stats.items():
            blstats[STATS[name]] = value
        lines = ["a +1 long sword (weapon in hand)", *pack]
        classes = [next((n for w, n in CLASSES.items() if w in line), WEAPONS) for line in lines]
        screen = np.full((24, 80), ord(" "), np.uint8)
        screen[0, : len(message)] = list(message.encode())
        return {
            "glyphs": glyphs,
            "blstats": blstats,
            "message": text(message, 256),
            "inv_letters": text("abcdefghij"[: len(lines)], 55),
            "inv_oclasses": text("".join(map(chr, classes)), 55),
            "inv_strs": np.array([text(line, 80) for line in lines + [""] * (55 - len(lines))]),
            "tty_chars": screen,
            "tty_cursor": np.array(cursor or (blstats[1] + 1, blstats[0]), np.uint8),
        }

    return make
