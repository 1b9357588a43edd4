"""Small batches of real fights, for the warehouse's tests."""

from contextlib import contextmanager
from datetime import date

from arenalab.sims.games import named_scenario
from arenalab.sims.rollout import play
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.writing.staging import Player


@contextmanager
def staged(store, asset="fights", day=1, profile="test", run_seed=0, seeds=range(6), **how):
    partition = Partition(day=date(2026, 1, day), profile=profile, run_seed=run_seed)
    policy, purpose = how.pop("policy", "baseline"), how.pop("purpose", "behaviour")
    with store.stage(asset, partition, "hash") as stage:
        with (
            named_scenario("weapons", how).open(4) as simulator,
            stage.part().episode_log(simulator, Player(policy), purpose) as log,
        ):
            play(simulator, simulator.scripted_policy(policy), seeds, log)
        yield stage


def publish(store, *asset, **how):
    with staged(store, *asset, **how) as stage:
        receipt = store.publish(stage)
    assert receipt.quarantine is None, [f for f in receipt.findings if not f.success]
    return receipt


def ask(store, query):
    with store.connect() as connection:
        return connection.execute(query).fetchall()
