from arenalab._commands.formats import write_table


def test_a_table_aligns_numbers_keeps_text_as_typed_and_escapes_control_characters(capsys):
    write_table(["name\a", "n"], iter([("\x1b[2J\n", 0.123456), (" 007", None), ("1e3", 2**60)]))
    assert capsys.readouterr().out.splitlines() == [
        r"name\x07                      n",
        r"----------  -------------------",
        r"\x1b[2J\n                0.1235",
        r" 007                       NULL",
        r"1e3         1152921504606846976",
    ]


def test_a_table_without_rows_shows_its_columns(capsys):
    write_table(["name", "n"], iter([]))
    assert capsys.readouterr().out.split()[:2] == ["name", "n"]
