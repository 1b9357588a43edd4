from contextlib import closing
from datetime import date
from functools import partial

from arenalab.analysis.champions import Contender, last_challenger
from arenalab.experiments import players, promotion
from arenalab.experiments.lab import Lab
from arenalab.experiments.plan import GamePlan, Trial
from arenalab.experiments.workers import Workers
from arenalab.sims.games import named_scenario
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.reading.models import model_file
from arenalab.warehouse.store import Warehouse
from tests.warehouse.batches import ask


def test_the_first_champion_is_the_best_on_selection_seeds(smoke_run):
    store = Warehouse(smoke_run.home)
    best = """SELECT model_id FROM episodes WHERE purpose = 'selection' AND scenario = 'weapons'
        GROUP BY ALL ORDER BY avg(total_reward) DESC, model_id LIMIT 1"""
    assert ask(store, "SELECT model_id FROM champions WHERE scenario = 'weapons'") == ask(
        store, best
    )


def test_the_title_passes_only_to_a_model_that_beats_its_holder(home, monkeypatch):
    """The scripts stand in for models, as their order of strength is known."""
    store, scenario = Warehouse(), named_scenario("weapons", {})
    plan = GamePlan((), (), (), (), (Trial(scenario, 240, 0),))
    nights = ["baseline", "exploring_baseline", "expert", "baseline", "expert twin"]
    with store.stage(
        "start", Partition(day=date(2026, 1, 1), profile="p", run_seed=0), ""
    ) as stage:
        store.commit(stage, passed=True)
    monkeypatch.setattr(
        promotion, "model_factory", lambda _, name: partial(players.scripted, name.split()[0], 0.3)
    )
    with closing(Workers(1)) as workers:
        for day, name in enumerate(nights, start=1):
            model = Contender(name, "default", name, "scenario", "{}")
            monkeypatch.setattr(promotion, "challenger", lambda *_, model=model: model)
            partition = Partition(day=date(2026, 1, day), profile="p", run_seed=0)
            with store.stage("champions", partition, "") as stage:
                stage.uses.add(model_file(name))
                promotion.challenge(Lab(None, stage.partition, store, workers), stage, plan)
                assert store.publish(stage).quarantine is None
    assert ask(store, "SELECT model_id, promoted, paired_episodes FROM champions ORDER BY day") == [
        ("baseline", True, 0),
        ("baseline", False, 240),
        ("expert", True, 240),
        ("expert", False, 240),
        ("expert", False, 240),
    ]
    # A challenger that clearly lost is dropped, and one that drew is what training goes on from.
    mornings = [Partition(day=date(2026, 1, day), profile="p", run_seed=0) for day in (1, 4, 5, 6)]
    assert [last_challenger(store, morning, "scenario") for morning in mornings] == [
        None,
        "expert",
        "expert",
        "expert twin",
    ]
