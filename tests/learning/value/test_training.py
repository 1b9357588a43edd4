import numpy as np
import pytest

from arenalab.learning.value.network import TrainableNetwork, untrained
from arenalab.learning.value.replay import lambda_returns, stored_games
from arenalab.learning.value.settings import ValueSettings
from arenalab.learning.value.training import train_value
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.engine.value.network import fitted_network
from arenalab.sims.battlegrounds.engine.value.self_play import EXAMPLE
from arenalab.sims.battlegrounds.players.search.settings import SelfPlaySettings
from arenalab.sims.battlegrounds.players.self_play import learners_games

AMONG_EXPERTS = SelfPlaySettings(learners=(2,), opponents={"expert": 1})


def play(network, seeds):
    examples, places = [], []
    for game in learners_games(network, {}, AMONG_EXPERTS, seeds):
        examples.append(game.examples.tobytes())
        places += [0] * (len(game.examples) - 1) + [game.seat.place]
    return np.frombuffer(b"".join(examples), EXAMPLE), np.array(places, np.int8)


@pytest.fixture(scope="module")
def games():
    return play(fitted_network(load_patch()), range(16))


def test_torch_and_the_search_compute_the_same_outputs(games):
    network, examples = TrainableNetwork(fitted_network(load_patch())), games[0][::10].copy()
    network.by_trait.data.fill_(0.01)
    in_torch = network(examples).detach().numpy()
    assert network.export().outputs(examples) == pytest.approx(in_torch, abs=1e-4)
    assert in_torch.std(axis=0).min() > 0.1


def test_a_return_stops_at_the_end_of_its_game():
    values = np.array([-4, -3, -2, -6, -1, -8], np.float32)
    adjustments = np.array([0.5, 0.25, 1, 0, 0, 0], np.float32)
    returns = lambda_returns(values, adjustments, np.array([0, 5, 3, 0, 0, 2], np.int8), 0.5)
    assert returns.tolist() == [0.5 + (-3 - 4.75) / 2, 0.25 - 5, 1 - 3, (-1 - 5) / 2, -5, -2]


def test_stored_games_come_whole_and_without_end(games):
    examples, places = games
    older = (examples[:0], places[:0])
    stream = stored_games([lambda: games, lambda: older], 200, np.random.default_rng(0))
    parts = [next(stream)]
    while sum(len(part.places) for part in parts) < len(places):
        parts.append(next(stream))
    assert len(parts) > 3
    assert all(part.places[-1] for part in parts)
    assert b"".join(part.examples.tobytes() for part in parts) == examples.tobytes()
    assert next(stream).examples.tobytes() == parts[0].examples.tobytes()


def test_training_learns_the_battles_and_depends_on_its_seed_alone(games):
    start, settings = (
        untrained(load_patch(), 0),
        ValueSettings(updates=40, batch_size=256, learning_rate=3e-3),
    )
    first, again, other = (
        train_value(None, [lambda: games], settings, seed, None, 0)[0] for seed in (0, 0, 1)
    )
    assert first.to_bytes() == again.to_bytes() != other.to_bytes()
    ended = games[0][games[0]["ended"] == 1]
    before, after = (
        np.square(n.outputs(ended)[:, 1] - ended["score"]).mean() for n in (start, first)
    )
    assert after < 0.8 * before


def test_each_round_of_practice_is_played_by_a_newer_network(games):
    players = []

    def practice(network, number):
        players.append((number, network.to_bytes()))
        return play(network, range(number, number + 1))

    settings = ValueSettings(updates=6, batch_size=64)
    train_value(fitted_network(load_patch()), [lambda: games], settings, 0, practice, 3)
    assert [number for number, _ in players] == [0, 1, 2]
    assert len({weights for _, weights in players}) == 3
