"""The user's code is an input: it is hashed, and an edit makes what it produced stale."""

import sys
from datetime import date
from pathlib import Path

import pytest

import arenalab
from arenalab._commands.main import main
from arenalab._errors import InputError
from arenalab._provenance import package_commit, package_version
from arenalab.experiments import user_code
from arenalab.experiments.user_code import UserCode
from tests.commands import sql

PROFILE = """
base = "smoke"
[nethack]
scenarios.weapons.monsters = ["jackal"]
online = false
offline.offline_cql = false
offline.own = { algorithm = "learner:train", curve_episodes = 0 }
evaluation = { fights_per_monster = 8, selection_fights_per_monster = 1, policies = ["random"] }
policies.first = "mine:first"
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(user_code, "_imported", {})

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)

    yield write
    for name, module in list(sys.modules.items()):
        if str(tmp_path) in str(vars(module).get("__spec__")):
            del sys.modules[name]


def test_the_users_imports_count_and_libraries_do_not(write, tmp_path):
    imports = "import json, numpy, arenalab\nfrom nets import wide\n"
    later = "def f():\n    import late, absent\n    importlib.import_module('named')\n"
    used = {
        "mine.py": imports + later,
        "nets/__init__.py": "",
        "nets/wide.py": "from .layers import N\nimport mine",
        "nets/layers.py": "N = 1",
        "late.py": "import bare.part",
        "bare/part.py": "",
        "named.py": "",
    }
    write(used | {"unused.py": "", "nets/unused.py": ""})
    files = UserCode.find("mine:f", [tmp_path]).files
    assert {str(Path(file).relative_to(tmp_path)) for file in files} == set(used)


def test_an_edit_is_never_run_under_the_old_hash_nor_the_old_code_under_the_new(write, tmp_path):
    write({"mine.py": "from helper import N\ndef f(): return N", "helper.py": "N = 1"})
    before = UserCode.find("mine:f", [tmp_path])
    assert before.load()() == 1
    write({"helper.py": "N = 2"})
    with pytest.raises(InputError, match="has changed since the run began"):
        before.load()
    assert UserCode.find("mine:f", [tmp_path]).load()() == 2
    write({"helper.py": "N = 1"})
    assert UserCode.find("mine:f", [tmp_path]) == before


def test_an_edit_makes_results_stale_and_keeps_seeds_apart(write):
    def run(seed):
        words = ["--profile", "study.toml", "--only", "nethack", "--day", "2026-03-01"]
        steps = ["behaviour_episodes", "online_models", "offline_models", "evaluation_episodes"]
        words += [f"--select=nethack_{name}" for name in [*steps, "results"]]
        assert main(["run", *words, "--seed", str(seed)]) == 0

    def stale():
        return {row["asset"] for row in sql("SELECT asset FROM batches WHERE stale")}

    def pooled():
        rows = sql("FROM nethack_pooled_results WHERE monster = 'all' AND policy = 'own'")
        return [row["pooled_seeds"] for row in rows]

    write(
        {
            "study.toml": PROFILE,
            "mine.py": "def first(seen): return seen['legal'][0]",
            "learner.py": "import size\ndef train(data, *_): return data.network(hidden=[size.N])",
            "size.py": "N = 4",
        }
    )
    run(0)
    assert not stale()
    (model,) = sql("SELECT lineage FROM models")
    (batch,) = sql("FROM batches WHERE asset = 'nethack_offline_models'")
    assert batch["user_code"] == {"own": model["lineage"]["user_code"]}
    for made in (batch, model["lineage"]):
        assert made["package_version"] == package_version()
        assert made["package_commit"] == package_commit()

    write({"size.py": "N = 5"})
    assert stale() == {"nethack_offline_models", "nethack_evaluation_episodes", "nethack_results"}
    with pytest.raises(InputError, match="stale"):
        arenalab.compare("study")
    run(1)
    assert pooled() == [[1]]
    assert set(arenalab.compare("study", day=date(2026, 3, 1)).table["runs"]) == {1}

    Path("size.py").unlink()  # as on another machine: nothing is stale, and the hashes still differ
    assert not stale()
    assert pooled() == [[1]]
    with pytest.warns(UserWarning, match="Run seed 0 of own is left out: .* your code"):
        runs = arenalab.compare("study").table.set_index("policy")["runs"]
    assert (runs["own"], runs["first"]) == (1, 2)

    write({"mine.py": "def first(seen): return 0"})
    assert stale() == {"nethack_evaluation_episodes", "nethack_results"}
