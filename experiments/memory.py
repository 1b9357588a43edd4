"""Refusing a profile whose training cannot fit in this machine's memory.

The estimate is a lower bound, of the table of transitions alone, so nothing that fits is refused.
"""

import os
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
    arrays = vars(Transitions(_spec(scenario.model_dump_json(), scenario.game), 1)).values()
    row_bytes, limit = sum(getattr(array, "nbytes", 0) for array in arrays), memory_limit()
    if rows * row_bytes > limit:
        raise InputError(
            f"{policy} in {scenario.name} needs at least {rows * row_bytes / 1e9:,.1f} GB of "
            f"memory for {rows:,} steps, and this machine has {limit / 1e9:,.1f} GB. "
            f"Set its {key} well below {limit // row_bytes:,}."
        )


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
