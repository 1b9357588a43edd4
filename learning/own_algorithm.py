"""Training with a researcher's own algorithm, so that its model is stored like any other."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from arenalab._errors import InputError
from arenalab.learning.logs import read_logs
from arenalab.learning.masked.buffer import MaskedDataset
from arenalab.learning.model import Model
from arenalab.learning.runtime import training_on
from arenalab.learning.settings import OfflineSettings
from arenalab.learning.training import Curve, Monitor, Progress, Training
from arenalab.sims.episodes import Episodes
from arenalab.sims.spec import Spec


class TrainingData(MaskedDataset):
    """The data set that an algorithm is handed, which also takes the points of its curve."""

    curve: Curve
    report: Callable[[int], None]
    last_step = 0

    def log(self, step: int, policy: Any = None, **metrics: Any) -> None:
        """Add a point to the curve. Given the `policy` so far, its win rate is measured too."""
        if not (isinstance(step, int) and step > self.last_step):
            raise InputError(f"data.log needs a whole step above {self.last_step}, not {step!r}.")
        self.last_step = step
        self.curve.record({name: float(value) for name, value in metrics.items()})
        self.curve.close_point(step, None if policy is None else self.stored(policy))
        self.report(step)

    def stored(self, policy: Any) -> Model:
        """The model of a network, a d3rlpy algorithm or a model."""
        return policy if isinstance(policy, Model) else self.model(policy)


def train_own(
    algorithm: Callable[[MaskedDataset, int, dict[str, Any]], Any],
    spec: Spec,
    episodes: Iterable[Episodes],
    settings: OfflineSettings,
    options: Mapping[str, Any],
    *,
    seed: int,
    monitor: Monitor,
    progress: Progress,
) -> Training:
    """Call `algorithm(data, seed, settings)`, with torch seeded. `options` join the settings."""
    with training_on(settings, seed) as device:
        table = read_logs(spec, episodes)
        if settings.zero_rewards:
            table.rewards[:] = 0
        data = TrainingData(
            spec, table, n_steps=settings.n_steps, discount=settings.discount, seed=seed, lineage={}
        )
        data.curve = Curve(monitor)
        data.report = lambda step: progress(min(step, settings.updates), settings.updates)
        given = settings.model_dump(mode="json") | {"device": device, **options}
        policy = algorithm(data, seed, dict(given))
        if policy is None:
            raise InputError(f"{options['algorithm']} returned nothing. Return its policy.")
        model = data.stored(policy)
        model.config = json.loads(
            json.dumps({"learner": "own", "seed": seed, **given}, default=str)
        )
        if data.last_step < settings.updates:
            data.log(settings.updates, model)
        return Training(model, data.curve.points)
