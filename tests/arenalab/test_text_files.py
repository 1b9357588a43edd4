import pytest

from arenalab._errors import InputError
from arenalab._text_files import decode, read_text, read_toml

TEXT = "Mal\N{RIGHT SINGLE QUOTATION MARK}Ganis\né\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_editor_gives_the_same_text(tmp_path, encoding, line_end):
    (path := tmp_path / "typed").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(path, 100) == TEXT


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id: \xe9\n", "cp1252"),
        ("id: \u201cx\u201d \xbd \u20ac\n", "cp1252"),
        ("id: Zo\xeb \xc4\xd6\xdc\xdf\n", "utf-8"),
        ("id: \u200b\n", "utf-8"),
        ("# coding: cp1252\nid: \xe9", "utf-8"),
        ("id: \U0001f468\u200d\U0001f3a8", "utf-16-le"),
    ],
)
def test_short_texts_that_mislead_a_statistical_detector_are_read(text, encoding):
    assert decode(text.encode(encoding), "f") == text


def test_toml_may_stand_in_a_markdown_fence(tmp_path):
    (path := tmp_path / "typed").write_text("```toml\nsteps = 3\n```\n")
    assert read_toml(path) == {"steps": 3}


@pytest.mark.parametrize(
    ("contents", "cause"),
    [(b"x" * 101, "larger than the limit"), (b"PK\3\4\0\0", "not a text file")],
)
def test_other_files_are_refused(tmp_path, contents, cause):
    (path := tmp_path / "typed").write_bytes(contents)
    with pytest.raises(InputError, match=cause):
        read_text(path, 100)


@pytest.mark.parametrize("part", ["a", '"a b"', " 'a' ", "\u201ca\u201d"])
@pytest.mark.parametrize("line", ["{} = 1", "[{}]", "[[{}]]", "x = {{ {} = 1 }}"])
def test_a_deeply_dotted_key_is_refused_unparsed(tmp_path, part, line):
    (tmp_path / "deep.toml").write_text("\n" + line.format(".".join([part] * 10_000)))
    with pytest.raises(InputError, match="line 2: a key is nested more than 20 deep"):
        read_toml(tmp_path / "deep.toml")
