import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.formats.fights.documents import read_document, read_documents
from arenalab.sims.battlegrounds.formats.fights.limits import MAX_BYTES, MAX_DEPTH


@pytest.fixture
def read(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "f.txt").write_bytes(text.encode(encoding))
        return read_documents(tmp_path / "f.txt")

    return saved


@pytest.mark.parametrize(
    "text",
    [
        '{"a": "x"}\n\n{"a": "y"}\n',
        '# notes\n{"a": "x"}\n\ufeff{"a": "y"}',
        '[\n\t{"a": "x"},\n\t{"a": "y"}\n]',
        '[{"a": "x",}, {"a": "y"},]',
        'My fights\n\n```json\n// from the video\n{"a": "x"}\n{"a": "y"}\n```',
        "a: x\n---\na: y\n---\n",
        "- a: x\n-\N{NO-BREAK SPACE}a: y",
        "- &first {a: x}\n- {<<: *first, a: y}",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_format_is_told_from_the_text(read, text, encoding):
    documents = read(text.replace("\n", "\r\n"), encoding)
    assert [content for _, content in documents] == [{"a": "x"}, {"a": "y"}]


def test_one_of_several_documents_is_placed_by_its_line(read):
    assert read('{}\n\n{"a":\n1}\n{}')[2].place.endswith("f.txt: line 5")
    assert read("a: 1")[0].place.endswith("f.txt")


def test_yaml_does_not_reinterpret_words_or_numbers(read):
    assert read("{a: no, b: 010, c: 1:30, d: }")[0].content == {
        "a": "no",
        "b": "010",
        "c": "1:30",
        "d": None,
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("# nothing\n", "is empty"),
        ("{}\n" * 1_000_000, "more than the limit of 100,000 entries"),
        ('{"a": 1}\n{"a": 1 "b"}', "line 2, column 9: is not valid JSON"),
        ("a:\n\tb: 1", "line 2: is not valid YAML.* not tabs"),
        ("a: \x07", "control character"),
        ('{"a": 1, "a": 2}', "'a' is given twice"),
        ("a: 1\nb: 1\na: 2", "line 3: the key 'a' is given twice"),
        ("a: &loop [*loop]", "the alias \\*loop names nothing"),
        ("[a]: 1", "a key must be a word"),
        ('{"a": ' + "9" * 5000 + "}", "a number is far too long"),
        ("[" * (MAX_DEPTH + 1) + "]" * (MAX_DEPTH + 1), "nested more than 20 deep"),
        ("[" * 1_000_000, "nested more than 20 deep"),
        ("a: " + "[" * 30 + "]" * 30, "nested more than 20 deep"),
        (" " * (MAX_BYTES + 1), "larger than the limit"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_broken_file_is_refused_with_its_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_aliases_that_would_expand_past_the_limit_are_refused(read):
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 12)]
    with pytest.raises(InputError, match="line 7: passes YAML's limit"):
        read("\n".join(["a0: &a0 x", *levels]))


def test_a_file_of_several_is_refused_where_one_is_wanted(tmp_path):
    (tmp_path / "f").write_text(json.dumps([{}, {}]))
    with pytest.raises(InputError, match="holds 2 fights"):
        read_document(tmp_path / "f", "fight")


@given(
    st.lists(
        st.sampled_from([*"{}[]:,-?&*!|>'\"#%\n\t a1", ": ", "<<", "---", "&a ", "*a"]), max_size=25
    )
)
def test_any_text_is_read_or_refused(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "fuzzed"
    path.write_text("".join(pieces))
    try:
        outcome = read_documents(path)[0].place
    except InputError as error:
        outcome = str(error)
    assert outcome.startswith(str(path))
