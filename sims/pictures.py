"""Drawing a game's text as pictures, for videos and GIFs."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from arenalab._files import replacing

_CELL_WIDTH, _CELL_HEIGHT, _FONT_SIZE = 8, 16, 13
_BACKGROUND, _INK, _ACCENT = "#14161c", "#d8dce4", "#f2c14e"
_FRAME_MILLISECONDS, _LAST_FRAME_MILLISECONDS = 400, 2500


def draw_text(text: str, columns: int, rows: int) -> Image.Image:
    """A terminal of this size, with a margin. Its sides are multiples of 16, as codecs want."""
    size = (columns + columns % 2 + 2) * _CELL_WIDTH, (rows + 1) * _CELL_HEIGHT
    image = Image.new("RGB", size, _BACKGROUND)
    for row, line in enumerate(text.splitlines()[:rows]):
        for column, letter in enumerate(line[:columns]):
            if letter != " ":
                corner = (column + 1) * _CELL_WIDTH, row * _CELL_HEIGHT + _CELL_HEIGHT // 2
                image.paste(_ACCENT if letter == "@" else _INK, corner, _glyph(letter))
    return image


def captioned(picture: Image.Image, caption: str) -> Image.Image:
    """The picture with a line of text above it."""
    image = Image.new("RGB", (picture.width, picture.height + 2 * _CELL_HEIGHT), _BACKGROUND)
    image.paste(picture, (0, 2 * _CELL_HEIGHT))
    ImageDraw.Draw(image).text((_CELL_WIDTH, _CELL_HEIGHT // 2), caption, _ACCENT, _font())
    return image


def write_gif(path: Path, pictures: Iterable[Image.Image]) -> None:
    """A looping animation that rests on its last picture."""
    first, *rest = (picture.quantize(32, Image.Quantize.FASTOCTREE) for picture in pictures)
    durations = [_FRAME_MILLISECONDS] * len(rest) + [_LAST_FRAME_MILLISECONDS]
    with replacing(path) as scratch:
        first.save(scratch, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


@cache
def _font() -> ImageFont.FreeTypeFont:
    file = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSansMono.ttf")
    return ImageFont.truetype(file, _FONT_SIZE)


@cache
def _glyph(letter: str) -> Image.Image:
    mask = Image.new("L", (_CELL_WIDTH, _CELL_HEIGHT))
    ImageDraw.Draw(mask).text((0, 0), letter, 255, _font())
    return mask
