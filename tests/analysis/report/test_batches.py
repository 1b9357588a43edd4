"""Which published batches reach the report and an asset's plot."""

import re

import pytest

from arenalab.analysis.charts.drawing import Chart
from arenalab.analysis.report.key_plots import key_plot
from arenalab.analysis.report.page import write_report
from arenalab.analysis.summaries import summary_table
from tests.analysis.made_up import RUN, MadeUp

EVALUATION = "nethack_evaluation_episodes"
SEED_1 = RUN.model_copy(update={"run_seed": 1})


def commit(store, asset, partition, table, row, inputs=()):
    made_up = MadeUp()
    made_up.add(table, [row], **dict(partition))
    with store.stage(asset, partition, "hash") as stage:
        stage.inputs.update({name: store.ledger().version(name, partition) for name in inputs})
        stage.part().write_rows(table, made_up.ask(f"FROM {table}"))
        store.commit(stage, passed=True)


def evaluate(store, partition, seed):
    commit(store, EVALUATION, partition, "episodes", {"seed": seed})


def score(store, partition, win_rate):
    row = {"scenario": "weapons", "policy": "dqn", "monster": "all", "episodes": 100}
    row["win_rate"] = win_rate
    commit(store, "nethack_results", partition, "nethack_results", row, [EVALUATION])


def win_rates(text):
    return re.findall(r">([\d.]+)\s+<small>\(", text)


@pytest.fixture
def two_seeds(store):
    for partition, win_rate in (RUN, 0.2), (SEED_1, 0.8):
        evaluate(store, partition, seed=0)
        score(store, partition, win_rate)
    return store


def test_stale_results_are_flagged_and_not_pooled_until_they_are_materialised(two_seeds):
    def report():
        text = write_report(two_seeds, "test").read_text(encoding="utf-8")
        flag = re.search('id="stale".*?<tbody>(.*?)</tbody>', text, re.DOTALL)
        return win_rates(text), flag and re.sub("<.*?>", " ", flag[1]).split()

    evaluate(two_seeds, RUN, seed=1)
    assert report() == (["80.0"], ["2026-01-01", "0", "nethack_results"])
    score(two_seeds, RUN, 0.4)
    assert report() == (["60.0"], None)


def test_an_assets_plot_and_summary_show_its_own_run_seed_alone(two_seeds, monkeypatch):
    figures = []
    monkeypatch.setattr(Chart, "address", lambda chart, _: figures.append(chart.figure))
    key_plot(two_seeds, SEED_1, "nethack", "nethack_results")
    (figure,) = figures
    assert figure.get_suptitle() == "Win rates over all monsters\ntest, 2026-01-01, run seed 1"
    assert figure.axes[0].collections[1].get_offsets().tolist() == [[0.8, 0]]
    columns, rows = summary_table(two_seeds, SEED_1, "nethack_results")
    assert [row[columns.index("win %")] for row in rows] == ["80.0"]
    assert key_plot(two_seeds, SEED_1, "nethack", EVALUATION) is None
    assert summary_table(two_seeds, SEED_1, "episodes") is None
    assert summary_table(two_seeds, SEED_1, "battlegrounds_lobby_results") is None
