"""No command replaces its input, or a file of another kind than it writes."""

import pytest

from arenalab._commands.main import main
from arenalab._errors import InputError
from arenalab._outputs import output_file
from tests.sims.battlegrounds.formats.recorded.logs import TYPED, Log


def test_a_page_does_not_replace_the_first_of_two_logs(tmp_path):
    logs, text = [tmp_path / "a.log", tmp_path / "b.log"], Log().play(1).power_log()
    for log in logs:
        log.write_text(text)
    assert main(["review", "--html", *map(str, logs)]) == 2
    assert logs[0].read_text() == text


def test_an_input_is_known_under_any_name(tmp_path):
    page, link = tmp_path / "page.html", tmp_path / "link.html"
    page.write_text("<!doctype html>")
    link.symlink_to(page)
    assert output_file(link, "html") == page
    with pytest.raises(InputError, match="the input itself"):
        output_file(link, "html", [page])


@pytest.mark.parametrize(
    ("name", "query", "status"),
    [("old.csv", "SELECT 2", 0), ("Power.log", "SELECT 2", 2), ("in.csv", "FROM '{}'", 2)],
)
def test_a_copy_replaces_only_an_earlier_result(tmp_path, name, query, status):
    file = tmp_path / name
    file.write_text("a\n1\n")
    (tmp_path / "fight.csv").write_text(TYPED)
    assert main(["import", str(tmp_path / "fight.csv")]) == 0
    assert main(["sql", f"COPY ({query.format(file)}) TO '{file}'"]) == status
    assert (file.read_text() == "a\n1\n") == bool(status)
