"""Rows that `forget` and `doctor --repair` unpublish leave the report at once."""

import pytest

from arenalab._commands.main import main
from arenalab.analysis.report.page import write_report
from tests.analysis.made_up import RUN
from tests.analysis.report.test_batches import SEED_1, evaluate, score, win_rates


@pytest.mark.parametrize("command", ["forget", "doctor"])
def test_the_report_is_written_again_without_them(store, command):
    for partition, win_rate in (RUN, 0.2), (SEED_1, 0.8):
        evaluate(store, partition, seed=0)
        score(store, partition, win_rate)
    report = write_report(store, RUN.profile)
    assert win_rates(report.read_text()) == ["50.0"]
    if command == "forget":
        assert main(["forget", "--day", str(RUN.day), "--profile", RUN.profile, "--seed", "1"]) == 0
    else:
        results = store.ledger().published(SEED_1)["nethack_results"]
        (store.home / results.files_of("nethack_results")[0]).write_bytes(b"")
        assert main(["doctor", "--repair"]) == 0
    assert win_rates(report.read_text()) == ["20.0"]
