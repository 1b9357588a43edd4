"""Where a file may be written for the user: never over an input, or over another kind of file."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from arenalab._errors import InputError

_JPEG, _TIFF, _POSTSCRIPT = rb"\xff\xd8\xff", rb"II\*\0|MM\0\*", rb"%!PS"
# How each kind of file begins. The picture formats go by matplotlib's names for them.
_SIGNATURES = {
    "html": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)",
    "model": rb'(?s).{8}\{"__metadata__":\{"arenalab":"\{\\"kind\\": \\"model\\"',
    "parquet": rb"PAR1",
    "gif": rb"GIF8[79]a",
    "png": rb"\x89PNG",
    "pdf": rb"%PDF",
    "svg": rb"(?s)(<\?xml[^>]*>)?\s*<(!DOCTYPE )?svg",
    "svgz": rb"\x1f\x8b",
    "webp": rb"(?s)RIFF....WEBP",
    "pgf": rb"%% Creator: Matplotlib",
    **dict.fromkeys(("jpg", "jpeg"), _JPEG),
    **dict.fromkeys(("tif", "tiff"), _TIFF),
    **dict.fromkeys(("ps", "eps"), _POSTSCRIPT),
}


def output_file(given: str | os.PathLike[str], kind: str, inputs: Iterable[Path] = ()) -> Path:
    """The real path of a file to write. What is there must be empty, or of the same `kind`."""
    path = Path(given).expanduser().resolve()
    if not path.exists():
        return path
    if not path.is_file():
        raise InputError(f"{given} is a folder or a device. Give the name of a file.")
    if any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{given} is the input itself, which would be lost. Give another name.")
    with path.open("rb") as file:
        start = file.read(1024)
    if start and not (kind in _SIGNATURES and re.match(_SIGNATURES[kind], start)):
        raise InputError(
            f"{given} exists and is no {kind} file, so it is not replaced. Give another name."
        )
    return path
