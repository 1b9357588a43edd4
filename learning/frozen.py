"""Playing a trained model with NumPy alone, where torch is not installed."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from arenalab.learning.layout import ILLEGAL_Q, RowLayout, dense_values, vector_rows
from arenalab.learning.model_file import BCQ_KEY, MODEL_FORMAT, stored_kind, stored_spec
from arenalab.sims.spec import Spec, Vocabulary


class FrozenNetwork:
    """A `QNetwork`'s function, written with what NumPy's arrays and torch's tensors both offer.

    So a subclass can also hand it to torch's tracer, which cannot follow a `QNetwork`'s indexing.
    """

    def __init__(
        self,
        kind: str,
        vocabulary: Vocabulary,
        shape: Mapping[str, Any],
        weights: Mapping[str, NDArray[Any]],
    ) -> None:
        self._feature_count = len(vocabulary.features)
        arrays: dict[str, NDArray[Any]] = {name: w.astype(float) for name, w in weights.items()}
        self._layout = RowLayout.of(vocabulary) if kind == "rows" else None
        if self._layout:
            arrays |= {"general": self._layout.general, "verb of": self._layout.verbs}
            for number, block in enumerate(self._layout.blocks):
                is_target = self._layout.targets[number, :, None] == np.arange(block.count)
                arrays[f"is target {number}"] = is_target.astype(float)
            arrays["is verb"] = np.eye(len(weights["verbs"]))
        else:
            for name, terms in (("features", vocabulary.features), ("actions", vocabulary.actions)):
                rows, _ = vector_rows(terms, shape["share_parts"])
                table = arrays.pop(f"{name}.weight")
                arrays[name] = np.sum([table[row] * (row >= 0)[:, None] for row in rows.T], 0)
        self._arrays = {name: self._constant(array) for name, array in arrays.items()}
        self._shape = shape

    def scores(self, features: Any, values: Any, legal: Any) -> Any:
        """The value of each entry of a batch's `legal`, and `ILLEGAL_Q` for its padding."""
        actions, allowed = legal.clip(0), legal.clip(-1, 0) + 1
        if self._layout:
            dense = self._dense(features, values, self._feature_count)
            scores, hidden = self._row_advantages(self._layout, dense, actions)
        else:
            scores, hidden = self._flat_advantages(features, values, actions)
        if self._shape["dueling"]:
            if self._shape["centre_advantages"]:
                scores = scores - ((scores * allowed).sum(1) / allowed.sum(1).clip(1))[:, None]
            scores = scores + self._linear("value", hidden)
        return scores * allowed + ILLEGAL_Q * (1 - allowed)

    def _flat_advantages(self, features: Any, values: Any, actions: Any) -> tuple[Any, Any]:
        arrays, vectors = self._arrays, self._arrays["features"]
        amounts = values * arrays["scales"][features]
        first = (vectors[features] * amounts[:, :, None]).sum(1)
        hidden = self._layers(first + arrays["bias"] - arrays["means"] @ vectors)
        heads = arrays["actions"][actions]
        return (heads[:, :, :-1] * hidden[:, None]).sum(2) + heads[:, :, -1], hidden

    def _row_advantages(self, layout: RowLayout, dense: Any, actions: Any) -> tuple[Any, Any]:
        arrays, width = self._arrays, self._shape["row_width"]
        means, scales, verbs = arrays["means"], arrays["scales"], arrays["verb of"][actions]
        first = self._linear("general", (dense * scales - means)[:, arrays["general"]])
        joint = arrays["verbs"][verbs]
        for kind, block in enumerate(layout.blocks):
            given, columns = block.of(dense), slice(block.start, block.start + block.width)
            rows = self._linear(f"rows.{kind}", given * scales[columns] - means[columns])
            rows = rows.clip(0) * (given[:, :, :1] != 0)
            pooling = arrays["pooled.weight"][:, kind * width : (kind + 1) * width]
            first = first + rows.sum(1) @ pooling.T / block.count**0.5
            is_target = arrays[f"is target {kind}"][actions]
            joint = joint + is_target @ self._linear(f"targets.{kind}", rows)
        hidden = self._layers(first)
        joint = (joint + self._linear("context", hidden)[:, None]).clip(0)
        direct = (arrays["is verb"][verbs] * self._linear("direct", hidden)[:, None]).sum(2)
        return (joint * arrays["readouts"][verbs]).sum(2) + direct, hidden

    def _layers(self, first: Any) -> Any:
        hidden = first.clip(0)
        for layer in range(len(self._shape["hidden"]) - 1):
            hidden = self._linear(f"layers.{layer}", hidden).clip(0)
        return hidden

    def _linear(self, name: str, inputs: Any) -> Any:
        return inputs @ self._arrays[f"{name}.weight"].T + self._arrays.get(f"{name}.bias", 0)

    def _constant(self, array: NDArray[Any]) -> Any:
        return array

    def _dense(self, features: Any, values: Any, count: int) -> Any:
        return dense_values(features, values, count)


class FrozenModel:
    """A model that chooses as `Model.policy` does, and cannot be trained."""

    def __init__(self, header: Mapping[str, Any], weights: Mapping[str, NDArray[Any]]) -> None:
        self.spec: Spec = stored_spec(header)
        """The scenario that it was trained on, with the vocabulary."""
        kind = stored_kind(header)
        self._flexibility = header["config"].get(BCQ_KEY)
        self._networks = [
            FrozenNetwork(
                kind,
                self.spec.vocabulary,
                header["network"],
                {name.removeprefix(own): w for name, w in weights.items() if name.startswith(own)},
            )
            for own in (f"{number}." for number in range(header["networks"]))
        ]

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a model's file."""
        return cls(*MODEL_FORMAT.read_arrays(Path(path)))

    def choose(
        self, features: NDArray[Any], values: NDArray[Any], legal: NDArray[Any]
    ) -> NDArray[np.int64]:
        """The id of the best legal action in each observation of a batch."""
        each = np.stack([network.scores(features, values, legal) for network in self._networks])
        scores = combined_scores(each, self._flexibility, legal)
        return np.asarray(legal[np.arange(len(legal)), scores.argmax(axis=1)], np.int64)


def combined_scores(
    each: NDArray[Any], flexibility: float | None, legal: NDArray[Any]
) -> NDArray[np.float32]:
    """A model's scores from those of each of its networks, with -inf for padding. See `BCQ_KEY`."""
    scores = each.mean(axis=0)
    if flexibility is not None:
        shares = np.exp(each[-1] - each[-1].max(axis=1, keepdims=True))
        scores = np.where(shares > flexibility, each[:-1].mean(axis=0), ILLEGAL_Q)
    return np.where(legal >= 0, scores, -np.inf).astype(np.float32)
