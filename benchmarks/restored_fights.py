"""Plays the saved games of `fighter_agreement` in stock NLE. Run by the Python that has NLE.

Prints a line of JSON for each: its outcome, and the ids of the features in which the first position
differs from the arena's. A difference in the legal actions has the id after the last feature's.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
from nle import nethack

import arenalab
from arenalab.sims.nethack.fighter.observation import OBSERVATION_KEYS
from arenalab.sims.nethack.fighter.senses import Percept

_KEYS = (*OBSERVATION_KEYS, "misc", "program_state")
_MAX_ACTIONS, _QUIET_TURNS = 200, 15
"""As in the scenario."""


class RestoredFights:
    def __init__(self, policy: str) -> None:
        self.nle = nethack.Nethack(_KEYS, playername="Hero", ttyrec=None, fix_moon_phase=True)
        self.fighter = arenalab.nle_fighter(policy)
        self.percepts: list[Percept] = []
        choose = self.fighter._choose
        self.fighter._choose = lambda percept: self.percepts.append(percept) or choose(percept)

    def restore(self, saved: Any, seed: int) -> dict[str, Any]:
        Path(self.nle._vardir, "save", f"{os.getuid()}Hero").write_bytes(saved["game"].tobytes())
        self.nle.set_initial_seeds(seed, seed, False)
        observation = dict(zip(_KEYS, self.nle.reset(), strict=True))
        while observation["misc"].any():
            self.nle.step(ord("\r"))

        # The fighter is shown what it would have seen, had it watched the game up to here.
        self.fighter.reset(nethack.ACTIONS)
        self.percepts.clear()
        earlier = {key: array.copy() for key, array in observation.items()}
        earlier["glyphs"] = saved["terrain"]
        if saved["last_prayer"]:
            earlier["blstats"][nethack.NLE_BL_TIME] = saved["last_prayer"]
            earlier["message"] = np.frombuffer(b"You begin praying.".ljust(256), np.uint8)
        self.fighter.watch(earlier)
        return observation

    def outcome(self, observation: dict[str, Any]) -> str:
        """While the fighter sees no fight the hero waits, to see if one comes back."""
        depth, quiet = observation["blstats"][nethack.NLE_BL_DEPTH], 0
        while self.fighter.commands <= _MAX_ACTIONS:
            key = self.fighter(observation)
            quiet = quiet + 1 if key is None else 0
            if quiet > _QUIET_TURNS or (
                quiet and observation["blstats"][nethack.NLE_BL_DEPTH] != depth
            ):
                return "success"
            done = self.nle.step(key or (27 if observation["misc"].any() else ord("s")))[1]
            if done or observation["program_state"][0]:
                return "death"
        return "timeout"

    def play(self, file: Path) -> dict[str, Any]:
        saved, seed = np.load(file), int(file.stem)
        observation = self.restore(saved, seed)
        while not self.percepts and (key := self.fighter(observation)) is not None:
            self.nle.step(key)
        differences = None
        if self.percepts:
            values, legal = self.percepts[0][:2]
            unequal = [*(values != saved["values"]), (legal != saved["legal"]).any()]
            differences = np.flatnonzero(unequal).tolist()
        outcome = "death" if observation["program_state"][0] else self.outcome(observation)
        return {"seed": seed, "differences": differences, "outcome": outcome}


if __name__ == "__main__":
    fights = RestoredFights(sys.argv[1])
    for file in sorted(Path(sys.argv[2]).glob("*.npz")):
        print(json.dumps(fights.play(file)))
