import json
import subprocess
import sys

import pexpect
import pytest

from tests.commands import COMMAND, arenalab, environment

ROW = """SELECT 1.5 AS n, '=1+1' AS text, [1, 2] AS list, NULL AS nothing, 'nan'::DOUBLE AS n,
    DATE '2026-01-02' AS day, '{"a": 1}'::JSON AS details"""


def test_json_is_an_array_of_objects(smoke_run):
    done = arenalab("sql", ROW, "--format", "json", home=smoke_run.home)
    row = {"n": 1.5, "text": "=1+1", "list": [1, 2], "nothing": None, "n_1": None}
    assert json.loads(done.stdout) == [row | {"day": "2026-01-02", "details": {"a": 1}}]


def test_csv_keeps_text_from_running_in_a_spreadsheet(smoke_run):
    query = "SELECT -1 AS n, '=1+1' AS formula, '-2' AS number, 'a,b' AS comma"
    done = arenalab("sql", "--format", "csv", home=smoke_run.home, stdin=query)
    assert done.stdout == 'n,formula,number,comma\n-1,\'=1+1,-2,"a,b"\n'


@pytest.mark.parametrize(
    ("query", "cause"),
    [("FROM episode", 'Did you mean "episodes"'), ("DROP VIEW steps", "read-only")],
)
def test_a_mistake_or_a_write_is_bad_input(smoke_run, query, cause):
    done = arenalab("sql", query, home=smoke_run.home)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_the_prompt_outlives_a_mistake(smoke_run):
    prompt = pexpect.spawn(
        COMMAND[0], [*COMMAND[1:], "sql"], env=environment(smoke_run.home), timeout=60
    )
    for typed, answer in (("FROM nowhere;", "does not exist"), ("SELECT 6 *\n7;", "42")):
        prompt.expect("arenalab> ")
        prompt.sendline(typed)
        prompt.expect(answer)
    prompt.expect("arenalab> ")
    prompt.sendeof()
    assert prompt.wait() == 0


def test_importing_arenalab_loads_neither_torch_nor_dagster():
    script = "import arenalab, sys; arenalab.connect, arenalab.evaluate; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], env=environment(), text=True)
    assert not {"torch", "dagster", "great_expectations"} & set(loaded.split())
