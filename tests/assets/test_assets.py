"""Single assets, materialised through Dagster from what is stored."""

import dagster as dg
import pytest

from arenalab.assets.keys import asset_key
from arenalab.experiments import playing
from arenalab.experiments.profiles.by_name import load_and_remember
from arenalab.pipelines.definitions import definitions
from arenalab.pipelines.instance import open_instance
from arenalab.pipelines.partitions import add
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Warehouse
from tests.commands import SMOKE_DAY
from tests.warehouse.batches import ask
from tests.warehouse.test_validation import FAULTS, break_rows


def materialise(*names, day=SMOKE_DAY, profile="smoke", seed=0, **config):
    """Of the present home, and into its run history. With no names, every asset."""
    home, assets = Warehouse().home, [asset_key(name) for name in names] or None
    with open_instance(home) as instance:
        name = load_and_remember(home, str(profile)).name
        (key,) = add(instance, [Partition(day=day, profile=name, run_seed=seed)])
        return definitions.resolve_job_def("everything").execute_in_process(
            partition_key=key,
            asset_selection=assets,
            instance=instance,
            raise_on_error=False,
            run_config={"resources": {"run": {"config": config}}},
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
    before, batches = [ask(store, query) for query in rows], set(store.ledger().batches)
    result = materialise(name)
    assert result.success
    assert all(check.passed for check in result.get_asset_check_evaluations())
    assert [batch.asset for batch in set(store.ledger().batches) - batches] == [name]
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


@pytest.mark.soak
def test_one_learner_is_trained_again_and_the_other_is_kept(soak_only, smoke_home, tmp_path):
    def train(first, second, **config):
        (profile := tmp_path / "pair.toml").write_text(f"""
            base = "smoke"
            nethack.scenarios.dungeon = false
            nethack.online.dqn = {{ steps = {first}, hidden = [8] }}
            nethack.online.other = {{ steps = {second}, actors = 8, hidden = [8] }}""")
        assert materialise("nethack_online_models", profile=profile, **config).success
        return ask(
            Warehouse(),
            """SELECT policy, training_steps, path, count(*), sum(hash(episode_id))
            FROM models JOIN episodes USING (profile, policy) JOIN steps USING (episode_id)
            WHERE profile = 'pair' GROUP BY ALL ORDER BY policy""",
        )

    before, after = train(500, 500), train(700, 700, learners=["other"])
    assert after[0] == before[0]
    assert (before[1][:2], after[1][:2]) == (("other", 500), ("other", 700))
    assert (smoke_home / after[0][2]).exists()


def test_every_asset_has_a_name_that_a_node_tells_apart():
    nodes = list(definitions.resolve_asset_graph().asset_nodes)
    names = [(node.group_name, node.key.path[-1]) for node in nodes]
    # A node shows 18 letters whole, and cuts the middle out of a longer name.
    shown = {(group, name if len(name) <= 18 else name[:8]) for group, name in names}
    assert len(shown) == len(nodes)


@pytest.mark.parametrize("game", ["nethack", "battlegrounds"])
def test_earlier_nights_and_the_previous_champion_are_dependencies(smoke_home, game):
    nights, champion = f"{game}_earlier_nights", f"{game}_previous_champion"
    graph = definitions.resolve_asset_graph()
    assert asset_key(nights) in graph.get(asset_key(f"{game}_offline_models")).parent_keys
    assert asset_key(champion) in graph.get(asset_key(f"{game}_champions")).parent_keys
    events = materialise(nights, champion, day="2026-03-05").get_asset_materialization_events()
    newest = [event.materialization.metadata["newest"].value for event in events]
    assert newest == [f"smoke/{SMOKE_DAY}/0"] * 2
