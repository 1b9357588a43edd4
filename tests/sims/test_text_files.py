import pytest

from arenalab.sims.errors import InputError
from arenalab.sims.text_files import read_text

TEXT = "Mal\N{RIGHT SINGLE QUOTATION MARK}Ganis\né\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_editor_gives_the_same_text(tmp_path, encoding, line_end):
    (path := tmp_path / "typed").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(path, 100) == TEXT


@pytest.mark.parametrize(
    ("contents", "cause"),
    [(b"x" * 101, "larger than the limit"), (b"PK\3\4\0\0", "not a text file")],
)
def test_other_files_are_refused(tmp_path, contents, cause):
    (path := tmp_path / "typed").write_bytes(contents)
    with pytest.raises(InputError, match=cause):
        read_text(path, 100)
