import dagster as dg

from arenalab.pipelines.liveness import alive, killed_runs


def test_only_a_run_whose_process_is_gone_is_marked_as_failed(home):
    instance = dg.DagsterInstance.ephemeral()
    living, killed, foreign = (
        instance.add_run(dg.DagsterRun("job", status=dg.DagsterRunStatus.STARTED)).run_id
        for _ in range(3)
    )
    with alive(living):
        (home / "running" / killed).mkdir()
        killed_runs(dg.build_sensor_context(instance=instance))
    failed = [instance.get_run_by_id(run_id).is_failure for run_id in (living, killed, foreign)]
    assert failed == [False, True, False]
    assert not list((home / "running").iterdir())
