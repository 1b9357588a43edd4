"""Gymnasium's single and batched environments, over any game's simulator."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, ClassVar, Self

import gymnasium as gym
import numpy as np
from gymnasium.utils.seeding import np_random
from gymnasium.vector import VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from arenalab._errors import InputError
from arenalab.sims.seeds import FREE_SEEDS
from arenalab.sims.simulator import Flags, Observations, Scenario, Simulator, Step
from arenalab.sims.spec import Spec

Observation = dict[str, NDArray[Any]]
Info = dict[str, Any]

# Gymnasium 1.0, which d3rlpy pins, has no AutoresetMode. Later versions insist on its member.
_NEXT_STEP = getattr(gym.vector, "AutoresetMode", str)("NextStep")
# What Minari's recorder and PettingZoo's API test pass to `reset` for their own ends.
_OTHERS_OPTIONS = ("minari_autoseed", "options")


class _Details(OrderedDict[str, Any]):
    """A dict that Minari's `DataCollector` takes as one value, so its keys may differ by step."""

    __repr__ = dict.__repr__


class GameEnv(gym.Env[Observation, int]):
    """One game. `reset(seed=s)` starts the episode that has seed `s` in the warehouse."""

    metadata: ClassVar[dict[str, Any]] = {  # type: ignore[misc]
        "render_modes": ["ansi", "rgb_array"],
        "render_fps": 4,
    }

    def __init__(
        self, scenario: Scenario, *, strict: bool = False, render_mode: str | None = None
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self.scenario = scenario
        self._strict = strict
        self._simulator = scenario.open(1)
        self.game_spec = self._simulator.spec
        self.observation_space, self.action_space = spaces(self.game_spec)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Start an episode. `info` has the same keys as in `step`."""
        refuse_options(options)
        super().reset(seed=seed)
        # Minari draws seeds of 64 bits, and an episode's has 63.
        if seed is None or int(seed).bit_length() == 64:
            seed = _next_seed(self.np_random)
        return self._shown(self._simulator.reset([0], [seed])), self._info(illegal=False)

    def step(self, action: int) -> tuple[Observation, float, bool, bool, Info]:
        """Act. In `info`, `outcome`, `opponent` and `details` are empty until the last step."""
        simulator = self._simulator
        if not simulator.observations.running[0]:
            raise gym.error.ResetNeeded("No episode is running: call reset first.")
        number = action if type(action) is int else _actions(action, 1).item()
        reward, terminated, truncated, illegal = simulator.step_one(number, strict=self._strict)
        info = self._info(illegal)
        if terminated or truncated:
            ending = simulator.ending(0)
            info |= vars(ending) | {"details": _Details(ending.details)}
        return self._shown(simulator.observations), reward, terminated, truncated, info

    def _info(self, illegal: bool) -> Info:
        """Recorders such as Minari's need the same keys at every step."""
        seed = int(self._simulator.seeds[0])
        return {
            "seed": seed,
            "illegal": illegal,
            "outcome": "",
            "opponent": "",
            "details": _Details(),
        }

    def action_masks(self) -> Flags:
        """Whether each action id is legal now."""
        mask = np.zeros(len(self.game_spec.vocabulary.actions) + 1, np.bool_)
        mask.put(self._simulator.observations.legal, True)  # -1 is the spare last entry
        return mask[:-1]

    def snapshot(self) -> bytes:
        """A copy of the running episode, future random numbers included."""
        return self._simulator.snapshot(0)

    def restore(self, snapshot: bytes) -> Observation:
        """Go on from a `snapshot` of this or another environment of the same scenario."""
        return self._shown(self._simulator.restore(0, snapshot))

    def render(self) -> Any:
        """What the player sees, as text or as a picture, by `render_mode`."""
        return _rendered_slot(self.render_mode, self._simulator, 0)

    def close(self) -> None:
        """Stop the engine."""
        self._simulator.close()

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        clone = type(self)(
            self._simulator.scenario, strict=self._strict, render_mode=self.render_mode
        )
        clone.spec, clone.np_random = self.spec, deepcopy(self.np_random)
        if self._simulator.observations.running[0]:
            clone.restore(self.snapshot())
        return clone

    def _shown(self, observations: Observations) -> Observation:
        return as_dict(observations, 0)


class DenseGameEnv(GameEnv):
    """Shows one value for every feature, without a wrapper that a library might strip off."""

    def __init__(self, scenario: Scenario, **options: Any) -> None:
        super().__init__(scenario, **options)
        self.observation_space = dense_space(self.game_spec)  # type: ignore[assignment]

    def _shown(self, observations: Observations) -> Any:
        sparse = {"features": observations.features[0], "values": observations.values[0]}
        return densify(sparse, len(self.game_spec.vocabulary.features))


class GameVectorEnv(VectorEnv[Observation, NDArray[Any], NDArray[Any]]):
    """A batch of games in one engine.

    As in Gymnasium's own vector environments, a game that ends shows its true last observation,
    and the next call to `step` resets it and ignores its action.
    """

    metadata = GameEnv.metadata | {"autoreset_mode": _NEXT_STEP}

    def __init__(
        self,
        scenario: Scenario,
        num_envs: int,
        *,
        strict: bool = False,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self.num_envs = num_envs
        self._strict = strict
        self._simulator = scenario.open(num_envs)
        self._generators: list[np.random.Generator] = []
        self.game_spec = self._simulator.spec
        self.single_observation_space, self.single_action_space = spaces(self.game_spec)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Start every game. Game i then plays as a single environment with seed `seed + i`."""
        refuse_options(options)
        slots = range(self.num_envs)
        if isinstance(seed, int | np.integer):
            seed = [int(seed) + slot for slot in slots]
        given = [None] * self.num_envs if seed is None else seed
        if len(given) != self.num_envs:
            raise InputError(f"{self.num_envs} games need as many seeds, not {len(given)}.")
        self._generators = [
            self._generators[slot] if one is None and self._generators else np_random(one)[0]
            for slot, one in enumerate(given)
        ]
        seeds = [
            _next_seed(generator) if one is None else one
            for generator, one in zip(self._generators, given, strict=True)
        ]
        observations = self._simulator.reset(slots, seeds)
        return as_dict(observations), {
            "seed": np.array(seeds),
            "_seed": observations.running.copy(),
        }

    def step(
        self, actions: NDArray[Any]
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        """Act in every game. `info` is in Gymnasium's batched form."""
        if not self._generators:
            raise gym.error.ResetNeeded("No episode is running: call reset first.")
        simulator = self._simulator
        acting = simulator.observations.running
        step = self._advance(_actions(actions, self.num_envs))
        info: Info = {"illegal": step.illegal, "_illegal": acting.copy()}
        for slot in np.flatnonzero(step.terminated | step.truncated).tolist():
            for name, value in vars(simulator.ending(slot)).items():
                if name not in info:
                    info[name] = np.full(self.num_envs, None)
                    info[f"_{name}"] = step.terminated | step.truncated
                info[name][slot] = value
        if not acting.all():
            self._restart(~acting)
            info |= {"seed": simulator.seeds * ~acting, "_seed": ~acting}
        return as_dict(simulator.observations), step.rewards, step.terminated, step.truncated, info

    def reset_ended(self) -> Observation:
        """Start the games that have ended now, and not in the next `step`."""
        self._restart(~self._simulator.observations.running)
        return as_dict(self._simulator.observations)

    def _restart(self, games: Flags) -> None:
        slots = np.flatnonzero(games)
        self._simulator.reset(slots, [self._seed_for(slot) for slot in slots.tolist()])

    def _seed_for(self, slot: int) -> int:
        return _next_seed(self._generators[slot])

    def _advance(self, actions: NDArray[Any]) -> Step:
        return self._simulator.step(actions, strict=self._strict)

    def action_masks(self) -> Flags:
        """Whether each action id is legal now, a row for each game."""
        return _masks(self._simulator)

    def snapshot(self, index: int) -> bytes:
        """A copy of one running game, future random numbers included."""
        return self._simulator.snapshot(index)

    def restore(self, index: int, snapshot: bytes) -> Observation:
        """Put a `snapshot` in the place of one game, and return the whole batch's observation."""
        return as_dict(self._simulator.restore(index, snapshot))

    def render(self) -> tuple[Any, ...] | None:
        """What each player sees, as text or as a picture, by `render_mode`."""
        mode, slots = self.render_mode, range(self.num_envs)
        return (
            tuple(_rendered_slot(mode, self._simulator, slot) for slot in slots) if mode else None
        )

    def close_extras(self, **_: Any) -> None:
        """Stop the engine."""
        if hasattr(self, "_simulator"):  # Gymnasium also closes one whose arguments were refused
            self._simulator.close()


def spaces(spec: Spec) -> tuple[gym.spaces.Dict, gym.spaces.Space[Any]]:
    """The observation space and the action space of one game."""
    features, actions = len(spec.vocabulary.features), len(spec.vocabulary.actions)
    observation = gym.spaces.Dict(
        features=gym.spaces.Box(0, features - 1, (spec.max_features,), np.int32),
        values=gym.spaces.Box(-1, 1, (spec.max_features,), np.float32),
        legal=gym.spaces.Box(-1, actions - 1, (spec.max_legal,), np.int32),
    )
    return observation, gym.spaces.Discrete(actions)


def as_dict(observations: Observations, rows: int | slice | Flags = slice(None)) -> Observation:
    """The public form of some rows, in arrays that the caller may keep and change."""
    return {
        "features": observations.features[rows].copy(),
        "values": observations.values[rows].copy(),
        "legal": observations.legal[rows].copy(),
    }


def dense_space(spec: Spec) -> gym.spaces.Box:
    """The space of observations with one value for every feature."""
    return gym.spaces.Box(-1, 1, (len(spec.vocabulary.features),), np.float32)


def densify(observation: Observation, width: int) -> NDArray[np.float32]:
    """One value for each of `width` features, of one observation or of many."""
    values = observation["values"]
    dense = np.zeros((*values.shape[:-1], width), np.float32)
    present = values.nonzero()
    dense[(*present[:-1], observation["features"][present])] = values[present]
    return dense


def refuse_options(options: Info | None) -> None:
    """No game has reset options, and to ignore one would start another game than was meant."""
    if ours := [key for key in options or () if key not in _OTHERS_OPTIONS]:
        raise InputError(
            f"reset takes no options, such as {ours[0]!r}. "
            "Give a scenario's settings as keyword arguments when you make the environment."
        )


def rendered(mode: str | None, text: Callable[[], str], screen: tuple[int, int]) -> Any:
    """A game's text in this render mode."""
    if mode != "rgb_array":
        return text() if mode else None

    from arenalab.sims.pictures import draw_text

    return np.array(draw_text(text(), *screen))


def _rendered_slot(mode: str | None, simulator: Simulator, slot: int) -> Any:
    text = simulator.screen_text if mode == "rgb_array" else simulator.render
    return rendered(mode, lambda: text(slot), simulator.screen)


def _masks(simulator: Simulator) -> Flags:
    masks = np.zeros((simulator.size, len(simulator.spec.vocabulary.actions) + 1), np.bool_)
    np.put_along_axis(masks, simulator.observations.legal, True, axis=1)  # -1 is the spare column
    return masks[:, :-1]


def _actions(given: object, count: int) -> NDArray[Any]:
    actions = np.asarray(given)
    if actions.size != count or actions.dtype.kind not in "iu":
        raise InputError(
            f"Each of {count} games takes one whole number as its action, not {given}."
        )
    return actions.reshape(count)


def _next_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(FREE_SEEDS))


def checked_render_mode(render_mode: str | None) -> str | None:
    """The mode, if it is known."""
    if render_mode not in (None, "ansi", "rgb_array"):
        raise InputError(f'The render modes are "ansi" and "rgb_array", not "{render_mode}".')
    return render_mode
