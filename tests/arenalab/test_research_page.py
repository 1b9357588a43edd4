"""docs/research.md, from top to bottom. Only `make soak` runs it at its own sizes."""

import re
import shlex

import pytest
from PIL import Image

import arenalab
from arenalab._commands.main import main
from tests.commands import ROOT
from tests.test_docs import blocks

PAGE = ROOT / "docs" / "research.md"
SMALL = """
base = "page.toml"
[nethack]
scenarios.weapons.monsters = ["jackal", "troll"]
behaviour.episodes = { baseline = 8, exploring_baseline = 8 }
evaluation = { fights_per_monster = 8, selection_fights_per_monster = 1 }
offline.offline_cql = { updates = 5, seeds = 2, hidden = [8], curve_episodes = 0 }
offline.iql = { updates = 5, seeds = 2, hidden = [8] }
"""


@pytest.mark.soak
def test_a_reader_gets_from_an_algorithm_to_a_figure_and_a_data_set(tmp_path, monkeypatch, sized):
    monkeypatch.chdir(tmp_path)
    (algorithm, figure), (profile,) = blocks(PAGE, "python"), blocks(PAGE, "toml")
    files = {"iql.py": algorithm, "page.toml": profile, "study.toml": sized(SMALL, profile)}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    for command in re.findall(r"^arenalab (.*)", "".join(blocks(PAGE, "sh")), re.MULTILINE):
        assert main(shlex.split(command)) == 0
    exec(figure, found := {})

    table = found["comparison"].table.set_index("label")
    trained = table.loc[["offline_cql", "iql · beta=1", "iql · beta=3"]]
    assert set(trained["runs"]) == {sized(2, 3)}
    assert (trained["ci_low"] <= trained["ci_high"]).all()
    assert (table["iqm"]["random"], table["iqm"]["expert (scripted)"]) == (0, 1)
    assert Image.open("iqm.png").width == 1400
    with arenalab.connect() as connection:
        ours = connection.execute("""
            SELECT settings ->> 'algorithm', settings ->> 'expectile', selection_episodes > 0,
                (lineage ->> 'steps')::INTEGER, list(DISTINCT metric ORDER BY metric)
            FROM models JOIN model_scores USING (model_id) JOIN training_curves USING (model_id)
            WHERE models.policy = 'iql' GROUP BY ALL""").fetchall()
    steps = arenalab.load_dataset("weapons-baseline-v0").transition_count
    metrics = ["evaluated_return", "evaluated_win_rate", "policy_loss", "q_loss"]
    assert ours == [("iql:train", "0.7", True, steps, metrics)]
