import dagster as dg

from arenalab.experiments.home_settings import Notify
from arenalab.pipelines.liveness import alive, killed_runs_sensor


def test_only_a_run_whose_process_is_gone_is_marked_as_failed(home):
    instance = dg.DagsterInstance.ephemeral()
    living, killed, foreign = (
        instance.add_run(dg.DagsterRun("job", status=dg.DagsterRunStatus.STARTED)).run_id
        for _ in range(3)
    )
    with alive(living):
        (home / "running" / killed).mkdir()
        killed_runs_sensor(Notify())(dg.build_sensor_context(instance=instance))
    failed = [instance.get_run_by_id(run_id).is_failure for run_id in (living, killed, foreign)]
    assert failed == [False, True, False]
    assert not list((home / "running").iterdir())
