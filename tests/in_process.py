"""A stand-in for a run's workers, which does their tasks in the test's own process."""


class InProcess:
    def run(self, stage, tasks, anywhere=False):
        for number, task in enumerate(tasks):
            task.fill(stage.part(number), lambda done, total: None)
        return {}  # no task failed in a user's code
