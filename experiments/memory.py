"""Refusing a learner that cannot fit in memory, and starting only as many as fit together.

The estimate is a lower bound, of the table of transitions alone, so nothing that fits is refused.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from arenalab._errors import InputError
from arenalab.experiments.named_data import NamedData
from arenalab.experiments.plan import GamePlan, OfflineLearner, Profile
from arenalab.learning.transitions import Transitions
from arenalab.sims.games import scenario_from_json
from arenalab.sims.simulator import Scenario
from arenalab.sims.spec import Spec

_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_ALWAYS_FITS = 100_000
"""Rows so few that no engine is started to learn their size."""
_PROCESS_BYTES = 700_000_000
"""What the run, and each of its workers, holds besides: about a third of a small run's peak."""


def memory_limit() -> int:
    """The bytes of this machine, or of its container if that has fewer."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for path in _CGROUP_LIMITS:
        with suppress(OSError, ValueError):  # absent, or "max"
            limits.append(int(Path(path).read_text(encoding="ascii")))
    return min(limits)


def check_memory(profile: Profile) -> None:
    """Check each learner against what this very run will play."""
    for plan in (profile.nethack, profile.battlegrounds):
        for online in plan.online:
            rows = min(online.settings.replay_size, online.settings.steps)
            check_rows(online.player.policy, online.scenario, rows, "replay_size")
        for offline in plan.offline:
            rows = _played_tonight(plan, offline)
            check_rows(offline.player.policy, offline.scenario, rows, "data.max_steps")


def check_rows(policy: str, scenario: Scenario, rows: int, key: str) -> None:
    """Refuse a learner that must hold more observations than fit. `key` is what limits them."""
    if rows <= _ALWAYS_FITS:
        return
    row_bytes, limit = _row_bytes(scenario), memory_limit()
    if rows * row_bytes > limit:
        raise InputError(
            f"{policy} in {scenario.name} needs at least {rows * row_bytes / 1e9:,.1f} GB of "
            f"memory for {rows:,} steps, and this machine has {limit / 1e9:,.1f} GB. "
            f"Set its {key} well below {limit // row_bytes:,}."
        )


def training_bytes(scenario: Scenario, rows: int) -> int:
    """What a worker holds while it trains on so many observations."""
    return _PROCESS_BYTES + rows * _row_bytes(scenario)


def in_turns(needs: Sequence[int], workers: int) -> list[list[int]]:
    """The places of these needs, in groups of which any `workers` fit in memory together."""
    room, turns = memory_limit() - _PROCESS_BYTES, list[list[int]]()
    for place in sorted(range(len(needs)), key=lambda place: -needs[place]):
        for turn in turns:
            if sum(needs[other] for other in [*turn, place][:workers]) <= room or workers == 1:
                turn.append(place)
                break
        else:
            turns.append([place])
    return [sorted(turn) for turn in turns]


def _row_bytes(scenario: Scenario) -> int:
    arrays = vars(Transitions(_spec(scenario.model_dump_json(), scenario.game), 1)).values()
    return sum(getattr(array, "nbytes", 0) for array in arrays)


def _played_tonight(plan: GamePlan, learner: OfflineLearner) -> int:
    """The fewest steps of this run that its filter lets through."""
    data = learner.data
    if isinstance(data, NamedData):
        return 0
    if data.profiles or data.run_seeds or data.last_day or data.opponents:
        return 0
    logs = [(m.scenario, m.player, "behaviour", m.episodes) for m in plan.behaviour] + [
        (one.scenario, one.player, "online", one.settings.steps)
        for one in plan.online
        if one.when == "always"
    ]
    steps = sum(
        count
        for scenario, player, purpose, count in logs
        if scenario == learner.scenario
        and purpose in (data.purposes or (purpose,))
        and player.policy in (data.policies or (player.policy,))
        and player.variant in (data.variants or (player.variant,))
    )
    return min(steps, data.max_steps or steps)


@cache
def _spec(settings: str, game: str) -> Spec:
    with scenario_from_json(game, settings).open(1) as simulator:
        return simulator.spec
