"""Training some of an asset's learners again, and keeping the others as they are published."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import pyarrow.parquet as pq

from arenalab.experiments.lab import Lab
from arenalab.experiments.plan import OfflineLearner, OnlineLearner
from arenalab.warehouse.store import Stage

Learner = OnlineLearner | OfflineLearner


def to_train(lab: Lab, stage: Stage, learners: Sequence[Learner]) -> list[Learner]:
    """The learners that the run asks for or outdates. The rows of the others are staged again."""
    if not lab.learners:
        return list(learners)
    wanted = set(lab.learners)
    for learner in learners:
        needed = lab.profile.game(learner.scenario.game).upstream(learner)
        if any(one.player.policy in lab.learners for one in needed):
            wanted.add(learner.player.policy)
    kept = {learner.player.policy for learner in learners} - wanted
    if batch := lab.store.ledger().published(stage.partition).get(stage.asset):
        for file in _files_of(kept, lab.store.verified(batch.files)):
            (stage.folder / file.parent.name).mkdir(exist_ok=True)
            shutil.copyfile(file, stage.folder / file.parent.name / file.name)
        if kept:
            stage.uses.update(batch.uses)
            # The kept models need nothing that is trained now. If they were stale, they still are.
            trained = {asset for name in lab.learners for asset in lab.profile.learners[name]}
            stage.inputs.update({a: was for a, was in batch.inputs.items() if a not in trained})
        for policy in kept & batch.user_code.keys():
            stage.user_code[policy] = batch.user_code[policy]
            stage.code_files[policy] = batch.code_files[policy]
    return [learner for learner in learners if learner.player.policy in wanted]


def _files_of(policies: set[str], files: Sequence[Path]) -> list[Path]:
    """Each learner writes files of its own. A log's steps have the name of its episodes' file."""
    file_names = set()
    for file in files:
        if file.suffix == ".parquet" and "policy" in pq.read_schema(file).names:
            rows = pq.read_table(file, columns=["policy", "model_id"], partitioning=None)
            for row in rows.slice(0, 1).to_pylist():
                if row["policy"] in policies:
                    file_names |= {file.stem, row["model_id"]}
    shared = ("scenarios", "vocabulary") if file_names else ()
    return [file for file in files if file.stem in file_names or file.parent.name in shared]
