"""Digests of whole episodes, through the public names alone, so that any release can write them.

`python -m tests.release.golden` prints `golden.json`.
"""

import hashlib
import json
import random
from functools import partial

import gymnasium as gym

import arenalab

SEEDS = range(24)
FIGHT = {
    "player": {
        "tier": 4,
        "board": ["Kaboom Bot", "Rat Pack", "Cave Hydra 9/9", "Baron Rivendare", "Mama Bear"],
    },
    "opponent": {
        "tier": 4,
        "board": ["Scallywag", "Bronze Warden", "Security Rover 9/24", "Foe Reaper 4000 9/14"],
    },
}


def digest(*parts):
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def random_play(environment_id, **settings):
    """For each seed, every observation and reward under seeded random actions."""
    digests = []
    with gym.make(environment_id, strict=True, **settings) as env:
        for seed in SEEDS:
            dice, (observation, _), over, record = random.Random(seed), env.reset(seed=seed), 0, []
            while not over:
                legal = [int(action) for action in observation["legal"] if action >= 0]
                record.append({name: array.tolist() for name, array in observation.items()})
                action = legal[int(dice.random() * len(legal))]
                observation, reward, terminated, truncated, info = env.step(action)
                record.append([float(reward), bool(terminated), bool(truncated)])
                over = terminated or truncated
            digests.append(digest(record, observation["features"].tolist(), info["outcome"]))
        digests.append(f"engine {env.game_spec.engine_version} {env.game_spec.vocabulary.id}")
    return digests


def scripted_play(policy, scenario, episodes, **settings):
    played = arenalab.evaluate(policy, scenario, episodes=episodes, **settings).episodes
    return [digest(played[first : first + 12]) for first in range(0, episodes, 12)]


def battles():
    odds = arenalab.odds(FIGHT, battles=5000, seed=1)
    return [odds.win, odds.tie, odds.loss]


REPLAYS = {
    "weapons, at random": partial(random_play, "ArenaLab/NetHackWeapons-v0"),
    "items, at random": partial(random_play, "ArenaLab/NetHackItems-v0"),
    "dungeon, at random": partial(random_play, "ArenaLab/NetHackDungeon-v0"),
    "lobby, at random": partial(random_play, "ArenaLab/Battlegrounds-v0"),
    "lobby of random bots, at random": partial(
        random_play, "ArenaLab/Battlegrounds-v0", field="random"
    ),
    **{
        f"{scenario}, {policy}": partial(scripted_play, policy, scenario, 240)
        for scenario in ("weapons", "items", "dungeon")
        for policy in ("baseline", "expert")
    },
    **{
        f"lobby, {policy}": partial(scripted_play, policy, "lobby", 120, field="expert")
        for policy in ("greedy", "expert")
    },
    "six_turns, expert": partial(scripted_play, "expert", "six_turns", 12),
    "battles": battles,
}

if __name__ == "__main__":
    print(json.dumps({name: replay() for name, replay in REPLAYS.items()}, indent=1))
