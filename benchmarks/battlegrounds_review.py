"""Whether the review finds a known blunder, ranks the players, and how long it takes.

    python -m benchmarks.battlegrounds_review [--blunders 30] [--games 6]

Each game is the first ten turns of one seat, among seven scripted experts without heroes.
"""

import argparse
import time
from collections.abc import Callable
from statistics import fmean

from arenalab.sims.battlegrounds.advice.recorded.scripted import played_game
from arenalab.sims.battlegrounds.advice.review.review import Review, review_game
from arenalab.sims.battlegrounds.engine.lobby import Action, Kind, Seat
from arenalab.sims.battlegrounds.formats.recorded.record import Game
from arenalab.sims.battlegrounds.players.bots import Player, expert_action, greedy_action
from arenalab.sims.battlegrounds.players.search import ValueSearch
from arenalab.sims.battlegrounds.players.search.planning import SearchPlayer
from arenalab.sims.intervals import wilson
from benchmarks.battlegrounds_lobbies import with_margin

TURNS = 10
END_TURN = Action(Kind.END_TURN)

PLAYERS: dict[str, Callable[[int], Player]] = {
    "greedy": lambda seed: greedy_action,
    "expert": lambda seed: expert_action,
    "mcts": lambda seed: SearchPlayer(ValueSearch(), seed=seed),
}


def passing(player: Player) -> Player:
    """Ends the turn with all its gold."""
    return lambda seat: player(seat) if seat.choices else END_TURN


def selling_the_best(player: Player) -> Player:
    """Plays well, and then sells its two largest minions for nothing."""
    sold = 0

    def act(seat: Seat) -> Action:
        nonlocal sold
        action = END_TURN if sold else player(seat)
        stats = [(minion.attack or 0) + (minion.health or 0) for minion in seat.board]
        if action != END_TURN or sold == 2 or not stats:
            return action
        sold += 1
        return Action(Kind.SELL, stats.index(max(stats)))

    return act


BLUNDERS = (passing, selling_the_best)


def blundered_game(seed: int, player: Player, turns: int = TURNS) -> tuple[Game, int]:
    """A game with one blunder, and its turn, which is from 3 to 7."""
    turn, blunder = 3 + seed % 5, BLUNDERS[seed % len(BLUNDERS)](player)
    game = played_game(lambda s: (blunder if s.lobby.turn == turn else player)(s), seed, turns)
    return game, turn


def without_battles(game: Game) -> Game:
    """Battles cost time, and count nothing towards the places lost."""
    turns = tuple(turn.model_copy(update={"battle": None}) for turn in game.turns)
    return game.model_copy(update={"turns": turns})


def lost_a_turn(review: Review) -> float:
    return fmean(turn.places_lost for turn in review.turns if turn.places_lost is not None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blunders", type=int, default=30, help="games of mcts with a blunder")
    parser.add_argument("--games", type=int, default=6, help="for each player; at least 2")
    given = parser.parse_args()

    for name, player in PLAYERS.items():
        games = [played_game(player(seed), seed, TURNS) for seed in range(given.games)]
        losses = [lost_a_turn(review_game(without_battles(game))) for game in games]
        print(f"{name:<7} loses {with_margin(losses, 3)} places a turn", flush=True)

    longest, start = max(games, key=lambda game: len(game.turns)), time.process_time()
    review_game(longest)
    print(f"{len(longest.turns)} rounds take {time.process_time() - start:.1f} CPU-s", flush=True)

    found = 0
    for seed in range(1000, 1000 + given.blunders):
        game, turn = blundered_game(seed, PLAYERS["mcts"](seed))
        costliest = [decision.turn for decision in review_game(without_battles(game)).costliest]
        found += costliest[:1] == [turn]
        print(f"  blunder in turn {turn}; costliest in turns {costliest}", flush=True)
    low, high = wilson(found, given.blunders)
    print(f"The blunder is first in {found} of {given.blunders} games ({low:.0%} to {high:.0%})")


if __name__ == "__main__":
    main()
