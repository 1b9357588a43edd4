"""The frozen suite, and the command that compares methods on it."""

import re
from dataclasses import replace

import minari
import numpy as np
import pytest

import arenalab
from arenalab._commands.main import main
from arenalab._errors import InputError
from arenalab.analysis.suite import resampled_means
from arenalab.learning.suite import FrozenSet, suite_names

NARROW = "items-narrow-v1"
CHECKSUMS = {
    "dungeon-mixed-v1": "70344bcf60b72060",
    "items-narrow-v1": "4329b07bdc033b11",
    "items-stitch-v1": "dd9f0d3d1866e5e1",
    "lobby-mixed-v1": "0b7193a13e323883",
    "lobby-search-v1": "81245857cdfaefbe",
    "weapons-specialists-v1": "51042fca099bd21d",
    "weapons-unseen-v1": "8228ee2c3b3bdf2d",
}


def test_no_set_has_changed():
    assert {name: FrozenSet.named(name).checksum[:16] for name in suite_names()} == CHECKSUMS


@pytest.mark.soak
@pytest.mark.parametrize("name", suite_names())
def test_each_set_still_plays_as_it_was_frozen(name, sized):
    """If this fails, the engine has changed: record the set again, under a new version."""
    frozen = FrozenSet.named(name)
    chunks = frozen.episodes(sized(48, None))
    assert {policy for one in chunks for policy in one.summaries["policy"].to_pylist()} == set(
        frozen.kinds
    )


def test_a_set_that_plays_otherwise_is_refused():
    stronger = replace(FrozenSet.named(NARROW), settings={"level_offset": 5})
    with pytest.raises(InputError, match="does not play again as it was frozen"):
        stronger.episodes()


def test_the_unseen_monsters_are_in_the_test_and_not_in_the_data():
    frozen = FrozenSet.named("weapons-unseen-v1")
    met = {name for one in frozen.episodes(48) for name in one.summaries["opponent"].to_pylist()}
    with frozen.scenario.open(1) as simulator:
        seeds = frozen.test_seeds(simulator)
        tested = {simulator.opponent_of(next(seeds)) for _ in range(12)}
    assert (len(met), len(tested), met & tested) == (8, 4, set())


def test_a_set_is_the_same_by_its_id_and_through_minari(tmp_path, monkeypatch):
    monkeypatch.setattr("arenalab._exports.suite_names", lambda _: [NARROW])
    (made,) = arenalab.make_datasets(tmp_path, "items", suite=True).values()
    assert minari.MinariDataset(made.path / "data").id == NARROW
    checksums = {
        arenalab.load_dataset(one).lineage["episodes_checksum"] for one in (made.path, NARROW)
    }
    assert checksums == {FrozenSet.named(NARROW).checksum}


def test_one_command_prints_the_table_and_a_rerun_trains_nothing(tmp_path, capsys, monkeypatch):
    command = ["suite", NARROW, "--seeds=1", "--updates=2", "--fights=24", f"--results={tmp_path}"]
    assert main(command) == 0
    table = capsys.readouterr().out
    assert re.search("BC +filtered BC +CQL +BCQ +IQL", table)
    assert len(re.findall(r"\(\S+ to \S+\)", table)) == 2 * 6
    monkeypatch.delattr("arenalab.learning.offline.train_offline")
    assert (main(command), capsys.readouterr().out) == (0, table)
    assert main(["suite", "items-narow-v1"]) == 2
    assert f'Did you mean "{NARROW}"' in capsys.readouterr().err


def test_the_intervals_hold_the_luck_of_the_fights_and_differences_are_paired():
    wins = np.tile(np.arange(400) % 2.0, (2, 3, 1))
    draws = resampled_means(wins, seed=0).mean(axis=2)
    assert draws[0].tolist() == [0.5, 0.5]
    assert draws[:, 0].std() == pytest.approx(0.5 / 20, rel=0.1)
    assert np.array_equal(draws[:, 0], draws[:, 1])
    wins[1, 0] = 1
    assert resampled_means(wins, seed=0).mean(axis=2)[:, 1].std() > 0.1
