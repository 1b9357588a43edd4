"""Single assets, materialised through Dagster from what is stored."""

import dagster as dg
import pytest

from arenalab.experiments import playing
from arenalab.pipelines.definitions import definitions
from arenalab.warehouse.store import Warehouse
from tests.commands import SMOKE_DAY
from tests.warehouse.batches import ask
from tests.warehouse.test_validation import FAULTS, break_rows


def materialise(*names, day=SMOKE_DAY, profile="smoke", cluster=""):
    return definitions.resolve_job_def("everything").execute_in_process(
        partition_key=day,
        asset_selection=[dg.AssetKey(name) for name in names],
        raise_on_error=False,
        run_config={
            "resources": {"run": {"config": {"profile": str(profile), "cluster": cluster}}}
        },
    )


def failure(result):
    (event,) = result.get_step_failure_events()
    return event.step_failure_data.error.message


@pytest.mark.parametrize(
    "name",
    [
        "nethack_offline_models",
        "nethack_evaluation_episodes",
        "nethack_results",
        "battlegrounds_turn_results",
    ],
)
def test_an_asset_rematerialises_alone_to_the_same_rows(smoke_home, name):
    store = Warehouse()
    tables = ("episodes", "nethack_results", "battlegrounds_turn_results")
    rows = [
        "SELECT model_id FROM models ORDER BY ALL",
        *(f"FROM {t} ORDER BY ALL" for t in tables),
    ]
    before, batches = [ask(store, query) for query in rows], set(store.manifest().batches)
    result = materialise(name)
    assert result.success
    assert all(check.passed for check in result.get_asset_check_evaluations())
    assert [batch.asset for batch in set(store.manifest().batches) - batches] == [name]
    assert [ask(store, query) for query in rows] == before


def test_an_asset_without_its_inputs_names_them(smoke_home):
    result = materialise("nethack_results", day="2026-02-02")
    assert "Materialise nethack_evaluation_episodes first" in failure(result)


def test_a_failed_check_shows_as_failed_and_holds_training_back(smoke_home, monkeypatch):
    def play_and_break(lab, stage, matches, purpose):
        playing.play_matches(lab, stage, matches[:1], purpose)
        break_rows(stage, *FAULTS["its action was legal"])

    monkeypatch.setattr("arenalab.assets.experiment.play_matches", play_and_break)
    day = "2026-03-02"
    result = materialise("nethack_behaviour_episodes", "nethack_offline_models", day=day)
    (failed,) = [check for check in result.get_asset_check_evaluations() if not check.passed]
    assert (failed.check_name, failed.severity) == ("steps_are_valid", dg.AssetCheckSeverity.ERROR)
    assert failed.metadata["offending rows"].value["its action was legal"]
    assert '"its action was legal" is untrue of 1 of' in failure(result)
    assert not result.get_asset_materialization_events()
    assert "Materialise nethack_behaviour_episodes" in failure(
        materialise("nethack_offline_models", day=day)
    )
    assert ask(Warehouse(), f"FROM episodes WHERE day = '{day}'") == []
