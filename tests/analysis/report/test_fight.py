"""The animated fight, from real fights in the dungeon."""

import base64
import io

from PIL import Image

from arenalab.analysis.report.fight import shown_fight
from arenalab.sims.games import named_scenario
from arenalab.sims.rollout import play
from arenalab.warehouse.writing.staging import Player
from tests.analysis.made_up import RUN
from tests.warehouse.batches import ask


def test_it_replays_one_seed_that_the_champion_won_and_the_expert_lost(store):
    # The stronger script stands in for the champion, and the weaker for the expert.
    players = {"expert": Player("climber", model_id="champion"), "baseline": Player("expert")}
    with store.stage("nethack_evaluation_episodes", RUN, "hash") as stage:
        for script, player in players.items():
            with (
                named_scenario("dungeon", {}).open(8) as simulator,
                stage.part().episode_log(simulator, player, "evaluation") as log,
            ):
                play(simulator, simulator.scripted_policy(script), range(60), log)
        store.commit(stage, passed=True)
    title = {**dict(RUN), "evaluated_on": RUN.day, "scenario": "dungeon", "model_id": "champion"}
    fight = shown_fight(store, title)
    query = "SELECT policy, outcome, seed FROM episodes WHERE episode_id = '{}'"
    (won,), (lost,) = (ask(store, query.format(fight[side])) for side in ("champion", "expert"))
    assert (won, lost) == (("climber", "win", won[2]), ("expert", "death", won[2]))
    for address in fight["gifs"].values():
        assert Image.open(io.BytesIO(base64.b64decode(address.split(",")[1]))).n_frames > 2
    assert "won no evaluation fight" in shown_fight(store, title | {"model_id": "other"})["reason"]
