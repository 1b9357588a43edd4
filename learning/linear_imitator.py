"""A small learner whose training does not depend on the processor or on a maths library.

Matrix products, `exp` and long sums round differently from machine to machine, and one flipped
action changes a whole training. So this uses only operations that IEEE 754 fixes, in a fixed order.
"""

import numpy as np
from numpy.typing import NDArray

from arenalab.sims.seeds import uniform
from arenalab.sims.simulator import Integers, Observations
from arenalab.sims.spec import Vocabulary

_Floats = NDArray[np.float64]

_CHOICE_SALT = 103
_FEATURE_STEP, _ACTION_STEP = 0.03, 0.15


class LinearImitator:
    """A softmax policy that learns, in the states that it reaches, what a teacher would do there.

    That is DAgger (Ross et al., 2011). An action's logit, in base 2, is its own bias plus a linear
    function of the features that it shares with the actions of its verb. It starts out random.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        verbs = [term.parts[0] if term.parts else term.name for term in vocabulary.actions]
        names, self._verbs = np.unique(verbs, return_inverse=True)
        self._verb_count = len(names)
        self._biases_start = len(vocabulary.features) * len(names)
        self._steps = np.repeat([_FEATURE_STEP, _ACTION_STEP], [self._biases_start, len(verbs)])
        self._weights, self._gradient, self._squares = np.zeros((3, len(self._steps)))

    def act(self, observations: Observations, teacher: Integers | None = None) -> Integers:
        """Draw an action for each slot. Given the teacher's, gather the gradient toward them."""
        slots = np.flatnonzero(observations.running)
        legal, values = observations.legal[slots], observations.values[slots].astype(np.float64)
        verbs = self._verbs[legal]
        cells = observations.features[slots][:, :, None] * self._verb_count + verbs[:, None, :]
        logits = self._weights[self._biases_start + legal]
        for column in range(values.shape[1]):
            logits += self._weights[cells[:, column]] * values[:, column, None]
        odds = _softmax_odds(logits, legal >= 0)
        totals = odds.cumsum(axis=1)
        draws = uniform(observations.dice[slots], _CHOICE_SALT) * totals[:, -1]
        actions = np.full(len(observations.running), -1)
        actions[slots] = legal[np.arange(len(slots)), (totals > draws[:, None]).argmax(axis=1)]
        if teacher is not None:
            errors = (legal == teacher[slots, None]) - odds / totals[:, -1:]
            np.add.at(self._gradient, self._biases_start + legal, errors)
            shares = values[:, :, None] * errors[:, None, :]
            np.add.at(self._gradient, cells.ravel(), shares.ravel())
        return actions

    def update(self) -> None:
        """One RMSProp step along the gradient gathered since the last."""
        self._squares = 0.8 * self._squares + 0.2 * (self._gradient * self._gradient)
        self._weights += self._steps * self._gradient / (np.sqrt(self._squares) + 1)
        self._gradient[:] = 0


def _softmax_odds(logits: _Floats, allowed: NDArray[np.bool_]) -> _Floats:
    """2 to the power of the logits less their highest, interpolated between whole powers."""
    lowered = logits - np.where(allowed, logits, -np.inf).max(axis=1, keepdims=True)
    lowered = lowered.clip(-60, 0)
    whole = np.floor(lowered)
    return np.asarray(np.ldexp(1 + (lowered - whole), whole.astype(np.int32)) * allowed)
