import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from arenalab.warehouse.reading.selection import EpisodeFilter, select
from arenalab.warehouse.writing.staging import staged_files
from arenalab.warehouse.writing.validation import validate
from tests.warehouse.batches import ask, publish, staged


def change(index, **values):
    return lambda rows: rows[index].update(values)


def halve_the_first_values(rows):
    rows[0]["feature_values"] = [value / 2 for value in rows[0]["feature_values"]]


FAULTS = {
    "its action was legal": ("steps", change(1, action=10**6)),
    "follows the step before it": ("steps", lambda rows: rows.pop(1)),
    "has each observation once, the last included": ("steps", lambda rows: rows.pop()),
    "has one ending if it is the last, else none": ("steps", change(1, truncated=True)),
    "has an action unless it is the last": ("steps", change(0, action=None)),
    "has a finite reward unless it is the last": ("steps", change(0, reward=float("nan"))),
    "its rewards add up": ("steps", change(0, reward=5.0)),
    "has a value for each feature": ("steps", change(0, feature_values=[1.0])),
    "its values are between -1 and 1": ("steps", change(0, features=[0], feature_values=[1e9])),
    "its features are in the vocabulary": (
        "steps",
        change(0, features=[10**6], feature_values=[1]),
    ),
    "a sample replays to the same steps": ("steps", halve_the_first_values),
    "belongs to an episode": ("episodes", lambda rows: rows.pop()),
    "its key is unique": ("episodes", lambda rows: rows.append(rows[0])),
    "has no NULL or NaN in a required column": ("episodes", change(0, opponent=None)),
    "seed is 0 or more": ("episodes", change(0, seed=-1)),
    "has an outcome of its game": ("episodes", change(0, outcome="ascended")),
    "game is one of nethack, battlegrounds": ("episodes", change(0, game="chess")),
    "its details are JSON": ("episodes", change(0, details="{")),
}


def rewrite(stage, table, edit):
    (path,) = (stage.folder / table).iterdir()
    pq.write_table(edit(pq.read_table(path)), path)


def break_rows(stage, table, fault):
    def edit(stored):
        rows = stored.to_pylist()
        fault(rows)
        return pa.Table.from_pylist(rows, stored.schema)

    rewrite(stage, table, edit)


@pytest.mark.parametrize("claim", FAULTS)
def test_a_fault_is_found_and_its_rows_are_named(store, claim):
    with staged(store) as stage:
        ids = pq.read_table(stage.folder / "episodes")["episode_id"].to_pylist()
        break_rows(stage, *FAULTS[claim])
        receipt = store.publish(stage)
    failed = {f.expectation: f.offending for f in receipt.findings if not f.success}
    assert failed[claim][0][:16] in ids
    assert ask(store, "SELECT count(*) FROM episodes") == [(0,)]


@pytest.mark.parametrize(
    ("claim", "edit"),
    [
        ("has rows", lambda rows: rows.slice(0, 0)),
        ("has the declared columns and types", lambda rows: rows.drop_columns("legal")),
    ],
)
def test_a_table_of_the_wrong_shape_is_refused(store, claim, edit):
    with staged(store) as stage:
        rewrite(stage, "steps", edit)
        receipt = store.publish(stage)
    assert [f.expectation for f in receipt.findings if not f.success] == [claim]


@pytest.mark.parametrize(
    ("claim", "fault"),
    [
        ("has a value for each feature", change(0, features=[0, None], feature_values=[1, 1])),
        ("has a value for each feature", change(0, features=[0, 1], feature_values=[1, None])),
        ("follows the step before it", lambda rows: rows.insert(1, rows.pop(2))),
        ("follows the step before it", lambda rows: rows.append(rows.pop(1))),
        ("has no NULL or NaN in a required column", change(0, episode_id=None)),
    ],
)
def test_holes_and_disorder_in_steps_are_found(store, claim, fault):
    with staged(store) as stage:
        break_rows(stage, "steps", fault)
        findings, _ = validate(staged_files(stage.folder))
    assert claim in [finding.expectation for finding in findings if finding.blocks]


def test_sound_rows_are_put_to_the_same_expectations_as_faulty_ones(store):
    with staged(store) as stage:
        sound, _ = validate(staged_files(stage.folder))
        break_rows(stage, *FAULTS["its action was legal"])
        break_rows(stage, *FAULTS["seed is 0 or more"])
        faulty, _ = validate(staged_files(stage.folder))
    assert sound.pop().expectation == "a sample replays to the same steps"
    assert [(f.expectation, f.checked_rows) for f in sound] == [
        (f.expectation, f.checked_rows) for f in faulty
    ]


def test_a_failed_batch_is_kept_apart_and_the_earlier_one_stays(store):
    publish(store, seeds=range(3))
    with staged(store) as stage:
        break_rows(stage, *FAULTS["its action was legal"])
        receipt = store.publish(stage)
    assert len(pq.read_table(receipt.quarantine / "episodes")) == 6
    assert select(store, "weapons", EpisodeFilter()).episodes == 3
    failures = "SELECT status, expectation FROM validations JOIN batches USING (batch_id)"
    assert ask(store, f"{failures} WHERE NOT success") == [("quarantined", "its action was legal")]
    publish(store)
    assert ask(store, "SELECT status FROM batches") == [("published",)]
