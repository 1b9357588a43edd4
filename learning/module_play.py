"""Playing a user's torch module: its inputs, the memory of each game, and its scores."""

import copy
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from arenalab.learning.runtime import torch_threads
from arenalab.sims.simulator import Integers, Observations
from arenalab.sims.spec import Spec, Term
from arenalab.sims.user_failures import UserCodeError, blaming, definition
from arenalab.sims.user_policies import (
    FACTS,
    facts_of,
    parameters_among,
    resets_all,
    start_episodes,
)

Arrays = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]
Facts = dict[str, NDArray[Any]]


def as_tensors(seen: Arrays) -> tuple[Tensor, ...]:
    """The features, values and legal actions as a module takes them."""
    kinds = torch.int64, torch.float32, torch.int64
    return tuple(torch.tensor(part, dtype=kind) for part, kind in zip(seen, kinds, strict=True))


class ModulePlayer:
    """A `Policy` that takes the best legal action of its own copy of a module.

    A `forward` with a parameter `state` returns its scores and the next state: a tensor with a row
    for each game, or a tuple of such. It gets None at first, and later zeros in a new game's row.
    """

    def __init__(self, module: nn.Module, trained: Spec, played: Spec) -> None:
        self._module, self._spec = copy.deepcopy(module), trained
        self.asked = parameters_among((*FACTS, "state"), module)
        self._names = None if played == trained else _Renaming(trained, played)
        self._states: list[Tensor] = []
        self._is_tuple = False
        self._is_checked = bool({"state", "games"} & {*self.asked}) or hasattr(module, "reset")
        self.plays_alone = resets_all(module)

    def __call__(self, observations: Observations) -> Integers:
        slots = np.flatnonzero(observations.running)
        seen = observations.features[slots], observations.values[slots], observations.legal[slots]
        scores = self.scores(seen, facts_of(observations, slots), int(observations.dice[slots[0]]))
        actions = np.full(len(observations.legal), -1, np.int64)
        actions[slots] = observations.legal[slots, scores.argmax(axis=1)]
        return actions

    def scores(self, seen: Arrays, facts: Facts, seed: int) -> NDArray[np.float32]:
        """A score for each entry of `legal`, and -inf for padding. Each game moves on a step."""
        own = self._names.observations(seen) if self._names else seen
        if self._names:
            facts = facts | {"last_action": self._names.actions[facts["last_action"]]}
        with torch.no_grad(), torch_threads(1), torch.random.fork_rng(devices=[]):
            if not self._is_checked:
                self._refuse_hidden_memory(own, facts)
            torch.default_generator.manual_seed(seed)  # for a module that samples
            start_episodes(self._module, facts["games"][facts["new"]])
            scores = self._legal_scores(self._forward(self._module, own, facts), own[2])
        if self._names:
            scores = self._names.scores(scores, seen[2])
        lowest = np.finfo(np.float32).min  # so that padding never ties with a legal action
        return np.where(seen[2] >= 0, np.maximum(scores, lowest), -np.inf).astype(np.float32)

    def _forward(self, module: nn.Module, seen: Arrays, facts: Facts) -> Any:
        told: dict[str, Any] = {n: torch.tensor(facts[n]) for n in self.asked if n in facts}
        if "state" in self.asked:
            told["state"] = self._recall(facts)
        with blaming(module):
            returned = module(as_tensors(seen), **told)
        return self._remember(returned, facts["games"]) if "state" in told else returned

    def _recall(self, facts: Facts) -> Any:
        self._make_room(facts["games"])
        parts = [kept[facts["games"]] for kept in self._states]
        for part in parts:
            part[torch.from_numpy(facts["new"])] = 0
        return (tuple(parts) if self._is_tuple else parts[0]) if parts else None

    def _remember(self, returned: Any, games: Integers) -> Any:
        if not (isinstance(returned, tuple) and len(returned) == 2):
            raise self._wrong(f"{_described(returned)}, and must return (scores, state)")
        scores, state = returned
        self._is_tuple = isinstance(state, tuple | list)
        parts = list(state) if self._is_tuple else [state]
        if not all(isinstance(part, Tensor) and part.shape[:1] == games.shape for part in parts):
            raise self._wrong(
                f"{_described(state)} as its state, which must be a tensor with a row for each of "
                f"{len(games)} games, or a tuple of such"
            )
        self._states = self._states or [part[:0] for part in parts]
        if [p.shape[1:] for p in parts] != [kept.shape[1:] for kept in self._states]:
            raise self._wrong(f"{_described(state)} as its state, whose rows must keep one shape")
        self._make_room(games)
        for kept, part in zip(self._states, parts, strict=True):
            kept[games] = part.to(kept.dtype)
        return scores

    def _make_room(self, games: Integers) -> None:
        for place, kept in enumerate(self._states):
            if (missing := int(games.max()) + 1 - len(kept)) > 0:
                self._states[place] = torch.cat([kept, kept.new_zeros(missing, *kept.shape[1:])])

    def _legal_scores(self, returned: Any, legal: NDArray[Any]) -> NDArray[np.float32]:
        by_id = len(legal), len(self._spec.vocabulary.actions)
        if not (isinstance(returned, Tensor) and returned.shape in (legal.shape, by_id)):
            raise self._wrong(
                f"{_described(returned)}, and must return a score for each entry of `legal`, "
                f"{legal.shape}, or for each action id, {by_id}"
            )
        scores: NDArray[np.float32] = returned.float().numpy()
        if scores.shape != legal.shape:
            scores = np.take_along_axis(scores, legal.clip(min=0).astype(np.int64), axis=1)
        if np.isnan(scores[legal >= 0]).any():
            raise self._wrong("NaN as a legal action's score")
        return scores

    def _refuse_hidden_memory(self, seen: Arrays, facts: Facts) -> None:
        """Rows change games between calls, so such a module would get a wrong score unnoticed."""
        trial, answers = copy.deepcopy(self._module), []
        for _ in range(3):
            torch.default_generator.manual_seed(0)
            answers.append(self._legal_scores(self._forward(trial, seen, facts), seen[2]))
        if not np.allclose(answers[0], answers[1:], equal_nan=True):
            raise self._wrong(
                "other scores for the same observations, so it has a memory. Give `forward` a "
                "parameter `state`, or give the module a reset()"
            )
        self._is_checked = True

    def _wrong(self, what: str) -> UserCodeError:
        return UserCodeError(f"returned {what}{definition(self._module)}")


class _Renaming:
    """Shows a module another scenario in its own ids. It never sees the terms that are new."""

    def __init__(self, trained: Spec, played: Spec) -> None:
        self._trained = trained
        self._features = _ids(trained.vocabulary.features, played.vocabulary.features)
        self.actions = _ids(trained.vocabulary.actions, played.vocabulary.actions)

    def observations(self, seen: Arrays) -> Arrays:
        features, legal = self._features[seen[0]], self.actions[seen[2]]
        values = np.where(features >= 0, seen[1], 0)
        width = self._trained.max_features
        if values.shape[1] != width:
            features, values = (_front(x, values != 0, width, 0) for x in (features, values))
        return features.clip(min=0), values, _front(legal, legal >= 0, self._trained.max_legal, -1)

    def scores(self, scores: NDArray[np.float32], legal: NDArray[Any]) -> NDArray[np.float32]:
        known = self.actions[legal] >= 0
        places, last = known.cumsum(axis=1) - 1, scores.shape[1] - 1
        found = np.take_along_axis(scores, places.clip(0, last), axis=1)
        return np.where(known & (places <= last), found, -np.inf)


def _ids(old: tuple[Term, ...], new: tuple[Term, ...]) -> Integers:
    """Each new term's old id, or -1. One more at the end maps padding to padding."""
    places = {term.name: place for place, term in enumerate(old)}
    return np.array([*(places.get(term.name, -1) for term in new), -1])


def _front(rows: NDArray[Any], kept: NDArray[Any], width: int, padding: int) -> NDArray[Any]:
    """Each row's kept entries from the front, in rows of this width."""
    packed = np.full((len(rows), max(width, rows.shape[1])), padding, rows.dtype)
    packed[np.arange(packed.shape[1]) < kept.sum(axis=1, keepdims=True)] = rows[kept]
    return packed[:, :width]


def _described(value: Any) -> str:
    if isinstance(value, tuple | list):
        return f"({', '.join(map(_described, value[:3]))})"
    if isinstance(value, Tensor):
        return f"a tensor of shape {tuple(value.shape)}"
    return f"a {type(value).__name__}"
