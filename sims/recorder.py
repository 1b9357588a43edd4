"""Turns the interleaved steps of a batch into whole episodes."""

import json

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arenalab.sims.episodes import STEP_SCHEMA, SUMMARY_SCHEMA, Episodes
from arenalab.sims.simulator import Flags, Integers, Observations, Simulator, Step

_Columns = dict[str, NDArray[np.generic]]


class Recorder:
    """Holds the rows of a simulator's episodes until `drain` takes those that have ended."""

    def __init__(self, simulator: Simulator) -> None:
        self._simulator = simulator
        self._rows: list[_Columns] = []
        self._summaries: dict[int, dict[str, object]] = {}
        self._returns = np.zeros(simulator.size)
        self.finished_rows = 0

    def record(
        self, episodes: Integers, before: Observations, actions: Integers, step: Step
    ) -> None:
        """Note a step, before any slot is reset. `episodes` numbers the episode in each slot."""
        never = np.zeros_like(step.terminated)
        self._add(before.running, episodes, before, actions, step.rewards, never, never)
        self._returns += step.rewards
        ended = step.terminated | step.truncated
        if not ended.any():
            return
        last = step.observations
        self._add(ended, episodes, last, actions, step.rewards, step.terminated, step.truncated)
        for slot in np.flatnonzero(ended).tolist():
            ending = self._simulator.ending(slot)
            self._summaries[int(episodes[slot])] = {
                "seed": int(self._simulator.seeds[slot]),
                "opponent": ending.opponent,
                "outcome": ending.outcome,
                "steps": int(last.t[slot]),
                "total_reward": float(self._returns[slot]),
                "details": json.dumps(ending.details),
            }
            self.finished_rows += int(last.t[slot]) + 1
        self._returns[ended] = 0

    def drain(self) -> Episodes:
        """Remove and return the episodes that have ended, in the order that they began."""
        numbers = sorted(self._summaries)
        summaries = pa.Table.from_pylist([self._summaries[n] for n in numbers], SUMMARY_SCHEMA)
        steps = STEP_SCHEMA.empty_table()
        if numbers:
            rows = _concatenate(self._rows)
            finished = np.isin(rows["episode"], numbers)
            places = np.flatnonzero(finished)
            places = places[np.argsort(rows["episode"][places], kind="stable")]
            steps = step_table({name: column[places] for name, column in rows.items()})
            self._rows = [{name: column[~finished] for name, column in rows.items()}]
        self._summaries, self.finished_rows = {}, 0
        return Episodes(self._simulator.spec, summaries, steps)

    def _add(
        self,
        slots: Flags,
        episodes: Integers,
        seen: Observations,
        actions: Integers,
        rewards: NDArray[np.float32],
        terminated: Flags,
        truncated: Flags,
    ) -> None:
        columns: _Columns = {
            "episode": episodes,
            "t": seen.t,
            "features": seen.features,
            "values": seen.values,
            "legal": seen.legal,
            "action": actions,
            "reward": rewards,
            "terminated": terminated,
            "truncated": truncated,
        }
        self._rows.append({name: column[slots] for name, column in columns.items()})


def _concatenate(chunks: list[_Columns]) -> _Columns:
    return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}


def step_table(rows: _Columns) -> pa.Table:
    """Padded rows in `STEP_SCHEMA`."""
    present = rows["values"] != 0
    last = np.logical_or(rows["terminated"], rows["truncated"])
    columns = [
        pa.array(rows["t"].astype(np.int32)),
        _ragged(rows["features"], present),
        _ragged(rows["values"], present),
        _ragged(rows["legal"], rows["legal"] != -1),
        pa.array(rows["action"].astype(np.int32), mask=last),
        pa.array(rows["reward"], mask=last),
        pa.array(rows["terminated"]),
        pa.array(rows["truncated"]),
    ]
    return pa.Table.from_arrays(columns, schema=STEP_SCHEMA)


def _ragged(padded: NDArray[np.generic], present: Flags) -> pa.ListArray:
    offsets = np.zeros(len(padded) + 1, np.int32)
    np.cumsum(present.sum(axis=1), out=offsets[1:])
    return pa.ListArray.from_arrays(offsets, padded[present])
