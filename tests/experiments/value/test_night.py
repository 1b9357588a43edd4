"""Three nights of the value network, with the real warehouse and tasks that run in this process."""

import json
import shutil
from dataclasses import replace
from datetime import date

import pyarrow.parquet as pq
import pytest

import arenalab
from arenalab._errors import InputError
from arenalab.experiments.lab import Lab
from arenalab.experiments.playing import play_matches
from arenalab.experiments.profiles.loading import load_profile
from arenalab.experiments.ship import ship
from arenalab.experiments.stored_models import packaged_models
from arenalab.experiments.value import night
from arenalab.experiments.value.games import read_games
from arenalab.experiments.value.networks import network_file, value_title, with_network
from arenalab.sims.battlegrounds.engine.value.network import ANCHOR_WEIGHTS, loaded_network
from arenalab.sims.battlegrounds.players.search.settings import BattleSearch
from arenalab.sims.battlegrounds.players.self_play import learners_games
from arenalab.sims.seeds import episode_seeds
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.upkeep.housekeeping import tidy
from tests.in_process import InProcess
from tests.warehouse.batches import ask

PACKAGED = packaged_models()["value_network"][0]
STAGES = {
    "battlegrounds_self_play": night.play_itself,
    "battlegrounds_value_models": night.train,
    "battlegrounds_value_champions": night.challenge_network,
}


def lab_for(store, day, **changes):
    profile = load_profile("smoke")
    profile = replace(profile, value=profile.value.model_copy(update=changes))
    partition = Partition(day=date(2026, 1, day), profile="p", run_seed=0)
    return Lab(profile, partition, store, InProcess())


def materialise(lab, asset, fill):
    with lab.store.stage(asset, lab.partition, "") as stage:
        fill(lab, stage)
        assert lab.store.publish(stage).quarantine is None


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """A hopeless first network, a control that inherits nothing, and one that goes on from it."""
    store = Warehouse(tmp_path_factory.mktemp("home"))
    for lab in (
        lab_for(store, 1, first_weights="random"),
        lab_for(store, 2, start="nothing"),
        lab_for(store, 3, nights=2, duel_lobbies=16),
    ):
        for asset, fill in STAGES.items():
            materialise(lab, asset, fill)
    return store


@pytest.fixture(scope="module")
def models(store):
    return [model_id for (model_id,) in ask(store, "SELECT model_id FROM models ORDER BY day")]


def test_the_packaged_network_keeps_the_title_until_it_is_beaten(store):
    titles = "SELECT model_id, defender_id, promoted, paired_episodes FROM champions ORDER BY day"
    assert ask(store, titles) == [
        (PACKAGED, PACKAGED, False, 4),
        (PACKAGED, PACKAGED, False, 4),
        (PACKAGED, PACKAGED, False, 16),
    ]
    gains = "SELECT avg(defender_place - challenger_place) FROM battlegrounds_duels GROUP BY day"
    assert sorted(ask(store, gains)) == sorted(
        ask(store, "SELECT gain FROM champions WHERE gain NOT NULL")
    )


def test_each_night_is_rated_above_or_below_the_anchor(store, models):
    query = "SELECT rung, model_id, elo FROM battlegrounds_ladder WHERE day(day) = 1"
    rungs = {rung: rest for rung, *rest in ask(store, query)}
    assert rungs["anchor"][1] == 0
    assert rungs["trained"][0] == models[0]
    assert rungs["trained"][1] < -200


def test_an_exploiter_learns_against_the_champion_alone(store):
    query = """SELECT DISTINCT list_sort(lobby) FROM battlegrounds_self_play
        WHERE list_contains(lobby, 'champion')"""
    assert ask(store, query) == [(4 * ["champion"] + 4 * ["learner"],)]


def test_a_night_goes_on_from_the_last_challenger_and_a_window_of_games(store, models):
    lineages = [json.loads(row) for (row,) in ask(store, "SELECT lineage FROM models ORDER BY day")]
    assert [(row["parent"], row["days"]) for row in lineages] == [
        (None, ["2026-01-01"]),
        (PACKAGED, ["2026-01-02"]),
        (models[1], ["2026-01-02", "2026-01-03"]),
    ]
    window = """SELECT sum(states) FROM battlegrounds_self_play
        WHERE day = '2026-01-02' OR day = '2026-01-03' AND purpose = 'behaviour'"""
    assert ask(store, window) == [(lineages[2]["steps"],)]
    players = """SELECT DISTINCT day, model_id FROM battlegrounds_self_play
        WHERE purpose = 'behaviour' ORDER BY day"""
    assert [model_id for _, model_id in ask(store, players)] == [PACKAGED] * 3


@pytest.mark.parametrize(
    ("day", "keys", "parent"),
    [
        (4, {"start": "champion"}, None),
        (2, {}, None),
        (2, {"first_weights": "random"}, 0),
    ],
)
def test_where_a_night_starts(store, models, tmp_path, day, keys, parent):
    """Day 1's network clearly lost, and day 3's did not."""
    copy = Warehouse(shutil.copytree(store.home, tmp_path / "home", symlinks=True))
    assert value_title(copy, lab_for(copy, 4).partition).start("last_challenger") == models[2]
    for asset, fill in list(STAGES.items())[:2]:
        materialise(lab_for(copy, day, **keys), asset, fill)
    started = ask(copy, f"SELECT lineage ->> 'parent' FROM models WHERE day(day) = {day}")
    assert started == [(PACKAGED if parent is None else models[parent],)]


def test_stored_games_read_back_as_they_were_played(store):
    ((lineage,),) = ask(store, "SELECT lineage FROM models ORDER BY day LIMIT 1")
    examples, places = read_games(store.home / json.loads(lineage)["files"][0])
    packaged, loop = loaded_network(network_file(store, None)), load_profile("smoke").value
    seeds = episode_seeds("behaviour", 0, "2026-01-01", "value_network")[: loop.lobbies]
    league = {"earlier_champion": [packaged], "exploiter": [packaged]}
    league["anchor"] = [loaded_network(ANCHOR_WEIGHTS.read_bytes())]
    games = learners_games(packaged, league, loop.self_play, seeds)
    played = [(game.examples.tobytes(), game.seat.place) for game in games]
    assert examples.tobytes() == b"".join(record for record, _ in played)
    assert places[places > 0].tolist() == [place for _, place in played]


def test_a_game_that_cannot_have_happened_is_quarantined(store):
    lab = lab_for(store, 9)
    with store.stage(night.SELF_PLAY, lab.partition, "") as stage:
        night.play_itself(lab, stage)
        (file,) = (stage.folder / night.SELF_PLAY).iterdir()
        rows = pq.ParquetFile(file).read().to_pylist()
        file.unlink()
        stage.part().write_rows(night.SELF_PLAY, [row | {"place": 8} for row in rows])
        receipt = store.publish(stage)
    assert [f.expectation for f in receipt.findings if f.blocks] == ["its place was still open"]


def test_mcts_plays_with_the_network_that_the_profile_names(store, models, tmp_path):
    for day, name in ((4, models[0]), (5, "champion")):
        (tmp_path / "p.toml").write_text(
            'base = "smoke"\n[battlegrounds]\n'
            f'search.mcts = {{ battles = 1, model_id = "{name}" }}\n'
            "evaluation.games.mcts = { greedy = 4 }"
        )
        rivals = load_profile(str(tmp_path / "p.toml")).battlegrounds.rivals
        matches = [match for match in rivals if match.player.policy == "mcts"]
        materialise(
            lab_for(store, day),
            "episodes",
            lambda *at, m=matches: play_matches(*at, m, "evaluation"),
        )
    query = """SELECT model_id, avg((details ->> 'place')::INT) FROM episodes
        GROUP BY day, model_id ORDER BY day"""
    players, places = zip(*ask(store, query), strict=True)
    assert players == (models[0], PACKAGED)
    assert places[0] > places[1] + 2


def test_a_named_network_keeps_the_searchs_objective(store):
    with store.stage("episodes", lab_for(store, 4).partition, "") as stage:
        search = with_network(store, stage, BattleSearch(model_id="champion"))
    assert (search.objective, search.battles, search.model_id) == ("battle", 24_000, PACKAGED)


def test_advice_comes_from_the_network_that_is_named(store, models):
    position = {"turn": 1, "tier": 1, "tavern": ["Alleycat", "Scallywag"]}
    first, second, champion = (
        arenalab.advise(position, model_id=name, home=store.home).expected_place
        for name in (models[0], None, "champion")
    )
    assert first != second == champion
    with pytest.raises(InputError, match="plays only in a search"):
        arenalab.load_policy(models[0], home=store.home)


def test_the_champion_is_shipped_with_its_lineage(store, tmp_path):
    assert ship(store, "p", "value_network", tmp_path / "weights") == PACKAGED
    assert loaded_network((tmp_path / "weights").read_bytes()).lineage["parent"]
    with pytest.raises(InputError, match="Profile climb has no champion of value_network"):
        ship(store, "climb", "value_network", tmp_path / "weights")


def test_old_games_expire_and_nothing_turns_stale(store, tmp_path):
    copy = Warehouse(shutil.copytree(store.home, tmp_path / "home", symlinks=True))
    versions = [batch.version for batch in copy.ledger().batches]
    tidy(copy, keep_steps_from=date(2026, 1, 3))
    # Day 3's network learned from day 2's games.
    assert ask(copy, "SELECT DISTINCT day(day) FROM battlegrounds_self_play ORDER BY 1") == [
        (2,),
        (3,),
    ]
    assert [batch.version for batch in copy.ledger().batches] == versions
    materialise(lab_for(copy, 4), night.SELF_PLAY, night.play_itself)
    materialise(lab_for(copy, 4), "battlegrounds_value_models", night.train)


def test_an_unknown_model_or_opponent_is_refused(store, tmp_path):
    with pytest.raises(InputError, match='no model "0123456789abcdef"'):
        network_file(store, "0123456789abcdef")
    (tmp_path / "p.toml").write_text(
        'base = "smoke"\nbattlegrounds.value.self_play.opponents.champon = 1'
    )
    with pytest.raises(InputError, match=r'no opponent "champon"\. Did you mean "champion"'):
        load_profile(str(tmp_path / "p.toml"))
