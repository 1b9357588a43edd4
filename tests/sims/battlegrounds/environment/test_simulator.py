import numpy as np
import pytest

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.native import ffi, lib
from arenalab.sims.battlegrounds.environment.scenario import BOTS, SCENARIOS, LobbyScenario
from arenalab.sims.policies import exploring
from tests.sims.battlegrounds.engine.seating import names, sit, stats
from tests.sims.battlegrounds.environment.playing import episodes, midgame


class Table:
    """An environment that is put at a seat's position, and played by the names of actions."""

    def __init__(self, seat):
        self.simulator = SCENARIOS["lobby"].open(1)
        self.simulator.reset([0], [0])
        self.simulator.batch.c[0].lobby = seat.lobby.c[0]
        self.simulator.restore(0, self.simulator.snapshot(0))
        self.vocabulary = self.simulator.spec.vocabulary

    @property
    def seat(self):
        return self.simulator.batch.seat(0)

    @property
    def legal(self):
        ids = self.simulator.observations.legal[0]
        return {self.vocabulary.actions[action].name: action for action in ids[ids >= 0]}

    @property
    def features(self):
        seen = self.simulator.observations
        pairs = zip(seen.features[0], seen.values[0], strict=True)
        return {self.vocabulary.features[feature].name: value for feature, value in pairs if value}

    def say(self, *words):
        for word in words:
            self.simulator.step([self.legal[word]])
        return self


def test_actions_name_their_cards():
    tavern = ["Alleycat", "Alleycat", "Rat Pack", "Scallywag"]
    table = Table(sit(board=["Rat Pack", "Rat Pack", "Scallywag"], hand=["Khadgar"], tavern=tavern))
    assert set(table.legal) == {
        *("end turn", "refresh", "freeze", "reorder", "upgrade to tier 2", "play Khadgar"),
        *("buy Alleycat", "buy second Scallywag", "buy third Rat Pack"),
        *("sell Rat Pack", "sell smallest Scallywag"),
    }


def test_a_target_and_a_copy_are_further_steps():
    board = [Minion("Rat Pack", 5, 5), "Rat Pack", "Scallywag"]
    table = Table(sit(board=board, hand=["Houndmaster"])).say("play Houndmaster")
    assert list(table.legal) == ["target Rat Pack"]
    assert {"playing", "subject: Houndmaster"} <= set(table.features)
    assert table.simulator.render(0).endswith("So far   play Houndmaster\n")
    table.say("target Rat Pack", "copy 2")
    assert stats(table.seat.board) == [(7, 7), (2, 2), (2, 1), (4, 3)]


def test_a_battlecry_on_neighbours_asks_for_a_position():
    table = Table(sit(board=["Alleycat", "Scallywag"], hand=["Defender of Argus"]))
    table.say("play Defender of Argus", "to position 2")
    assert stats(table.seat.board) == [(2, 2), (3, 3), (3, 2)]


def test_magnetising_and_reordering():
    table = Table(sit(board=["Alleycat", "Harvest Golem"], hand=["Annoy-o-Module"]))
    table.say("magnetise Annoy-o-Module", "target Harvest Golem")
    table.say("reorder", "move Harvest Golem", "to position 1")
    assert stats(table.seat.board) == [(4, 7), (1, 1)]


def test_every_move_of_the_engine_can_be_said():
    for seed in range(25):
        table = Table(midgame(seed, 1 + seed % 9))
        simulator, start, seat = table.simulator, table.simulator.snapshot(0), table.seat
        for action in seat.legal_actions()[1:]:
            simulator.restore(0, start)
            direct = seat.lobby.copy().seats[0]
            direct.apply(action)
            while table.seat.c.actions == seat.c.actions:
                simulator.step([simulator.batch.next_action(0, action)])
            assert table.seat.c.gold == direct.c.gold
            assert sorted(names(table.seat.tavern)) == sorted(names(direct.tavern))
            if action.kind.name == "PLAY":
                assert sorted(names(table.seat.board)) == sorted(names(direct.board))
            else:
                assert table.seat.board == direct.board


def test_a_turn_cannot_go_on_for_ever():
    table = Table(sit(board=["Alleycat", "Scallywag"])).say("freeze", "thaw")
    for _ in range(lib.MAX_TURN_MOVES):
        table.say("reorder", f"move {table.seat.board[0].name}", "to position 2")
    assert not {"freeze", "reorder"} & set(table.legal)

    seat = sit()
    seat.c.free_refreshes = 1000
    assert list(Table(seat).say(*["refresh"] * lib.MAX_TURN_ACTIONS).legal) == ["end turn"]


def test_features_describe_the_seat():
    board = [Minion("Acolyte of C'Thun", 8, 24)]
    features = Table(sit("Pyramad", board=board, tavern=["Alleycat"], gold=4)).features
    assert (features["board 1 attack"], features["board 1 health"]) == (0.5, 0.75)
    assert set(features) >= {
        *("turn 1", "gold 4", "tier 1", "power: Brick by Brick", "tavern: Alleycat"),
        *("board 1: Acolyte of C'Thun", "board 1 is taunt, reborn"),
    }


def test_a_seat_sees_no_other_board_or_tavern():
    seat = midgame(0, 6)
    before = Table(seat)
    for other in seat.lobby.seats[1:]:
        other.set_board(["Ghastcoiler"])
        other.set_tavern(["Maexxna"])
    lib.bg_reseed(seat.lobby.c, 5)
    after = Table(seat)
    assert (after.features, after.legal) == (before.features, before.legal)
    assert after.simulator.render(0) == before.simulator.render(0)


@pytest.mark.parametrize("bot", BOTS)
def test_observations_are_well_formed_and_fit_their_rows(bot):
    simulator = SCENARIOS["lobby"].open(64)
    policy = exploring(simulator.scripted_policy(bot), 0.1)
    seen = simulator.reset(range(64), range(64))
    while seen.running.any():
        assert (seen.features >= 0).all()
        assert (np.abs(seen.values) <= 1).all()
        assert (seen.legal[seen.running, 0] >= 0).all()
        assert (seen.legal[:, -1] == -1).all()
        for ids in (np.where(seen.values != 0, seen.features, -1), seen.legal):
            ordered = np.sort(ids, axis=1)
            assert ((ordered[:, 1:] != ordered[:, :-1]) | (ordered[:, 1:] < 0)).all()
        seen = simulator.step(policy(seen)).observations


def test_terms_have_names_of_their_own():
    vocabulary = SCENARIOS["lobby"].open(1).spec.vocabulary
    for terms in (vocabulary.actions, vocabulary.features):
        assert len({term.name for term in terms}) == len(terms)


def test_the_reward_and_the_outcome_follow_the_place():
    rows = episodes(LobbyScenario(name="lobby", field="expert"), "expert", 60)
    assert {row["details"]["place"] for row in rows} == set(range(1, 9))
    for row in rows:
        place = row["details"]["place"]
        assert row["total_reward"] == pytest.approx((4.5 - place) / 3.5)
        assert (row["opponent"], row["outcome"]) == ("expert", "eliminated" if place > 1 else "win")


def test_the_damage_reward_adds_up_to_the_health_lost():
    keys = {"name": "lobby", "field": "expert", "heroes": False}
    simulator = LobbyScenario(**keys, rewards={"place": 0.0, "damage": 40.0}).open(1)
    total, seen = 0, simulator.reset([0], [1])
    while seen.running[0]:
        step = simulator.step(seen.legal[:, 0])
        total, seen = total + step.rewards[0], step.observations
    assert total == pytest.approx(simulator.batch.seat(0).c.health - 40)


def test_six_turns_give_every_policy_the_same_opponents_and_offers():
    def watch(bot, seed):
        simulator = SCENARIOS["six_turns"].open(1)
        policy, seen, openings = simulator.scripted_policy(bot), simulator.reset([0], [seed]), {}
        while seen.running[0]:
            seat = simulator.batch.seat(0)
            met = [(m.card, m.attack, m.health) for m in seat.c.seen[0 : seat.c.seen_count]]
            openings.setdefault(seat.lobby.turn, (met, seat.c.tier, names(seat.tavern)))
            seen = simulator.step(
                policy(seen) if bot != "random" else seen.legal[:, 0]
            ).observations
        return openings

    compared = 0
    for seed in range(10):
        idle, greedy = watch("random", seed), watch("greedy", seed)
        for turn in range(1, 7):
            assert idle[turn][0] == greedy[turn][0]
            if idle[turn][1] == greedy[turn][1]:
                assert idle[turn][2] == greedy[turn][2]
                compared += turn > 1
    assert compared >= 20


@pytest.mark.parametrize("heroes", [False, True])
def test_six_turns_report_the_odds_of_each(heroes):
    scenario = SCENARIOS["six_turns"].model_copy(update={"battles": 50, "heroes": heroes})
    for row in episodes(scenario, "random", 30):
        turns = row["details"]["turns"]
        assert [(turn["turn"], turn["battles"]) for turn in turns] == [(t, 50) for t in range(1, 7)]
        assert all(t["win"] + t["tie"] + t["loss"] == pytest.approx(1) for t in turns)
        expected = sum(turn["win"] - turn["loss"] for turn in turns)
        assert row["total_reward"] == pytest.approx(expected, abs=1e-5)


def test_the_picture_shows_what_a_player_sees():
    picture = Table(sit("Pyramad", board=[Minion("Imprisoner", golden=True)])).simulator.render(0)
    assert picture.startswith("Turn 1: Pyramad, 40 health, tier 1, 10 gold, upgrade costs 5\n")
    assert "Board    golden Imprisoner 6/6 taunt\n" in picture
    assert "Players  Seat 2: 40 health, tier 1 (next)\n" in picture


def test_mistakes_are_named():
    simulator = SCENARIOS["lobby"].open(1)
    with pytest.raises(InputError, match='Did you mean "expert"'):
        simulator.scripted_policy("exprt")
    with pytest.raises(InputError, match=r'field: there is no bot "gredy"\. Did you mean "greedy"'):
        LobbyScenario.parse({"name": "lobby", "field": "gredy"}, "profile")
    simulator.reset([0], [0])
    with pytest.raises(InputError, match="cut short"):
        simulator.restore(0, simulator.snapshot(0)[: ffi.sizeof("Seat")])
