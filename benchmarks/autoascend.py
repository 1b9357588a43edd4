"""Plays seeded games of NLE with AutoAscend, with its own fighter or with ArenaLab's in its place.

The bot comes from the package `nethackers`, and is not edited: its methods are wrapped.
"""

import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cloudpickle
import nethackers
from nethackers.arena.environment import PUBLIC_OBSERVATION_KEYS, disable_autopickup
from nethackers.arena.progress import NetHackProgress
from nle import nethack

sys.path.append(str(Path(nethackers.__file__).parent / "roots" / "autoascend"))

import autoascend.agent
from autoascend.exceptions import AgentFinished
from autoascend.global_logic import Milestone

ROLES = ("val", "sam", "bar", "wiz", "pri", "mon", "ran", "kni", "cav", "rog", "arc", "hea", "tou")
_KEYS = (*PUBLIC_OBSERVATION_KEYS, "program_state")
_ESCAPE = 27
_GAP = 5
"""A fight is a run of the fighter's decisions with at most this many turns between them."""
_STUCK = 3000
"""Keys in one turn after which a game is given up."""


class Game:
    """One seeded game, in the shape of the environment that the bot expects."""

    def __init__(self, seed: int) -> None:
        self.nle = nethack.Nethack(
            observation_keys=_KEYS,
            playername=f"Agent-{ROLES[seed % len(ROLES)]}",
            ttyrec=None,
            options=(
                *disable_autopickup(nethack.NETHACKOPTIONS),
                *("race:random", "gender:random", "align:random"),
            ),
            fix_moon_phase=True,
        )
        self.nle.set_initial_seeds(seed, seed, False)
        self.observation = dict(zip(_KEYS, self.nle.reset(), strict=True))
        """Every step writes over its arrays."""
        self.keys = bytearray()
        self.progress = NetHackProgress()
        self.turn, self.last_turn, self.over = 0, sys.maxsize, False
        self.watchers: list[Callable[[dict[str, Any]], object]] = []
        self._keys_this_turn = 0

    def step(self, key: int) -> tuple[dict[str, Any], float, bool, dict[str, Any]]:
        done = self.nle.step(key)[1]
        self.keys.append(key)
        self.over = done or bool(self.observation["program_state"][0])
        if not self.over:
            turn = int(self.observation["blstats"][nethack.NLE_BL_TIME])
            self._keys_this_turn = self._keys_this_turn + 1 if turn == self.turn else 0
            if turn != self.turn:
                self.turn = turn
                self.progress.update(self.observation)
            for watch in self.watchers:
                watch(self.observation)
        ended = self.over or self.turn > self.last_turn or self._keys_this_turn > _STUCK
        return self.observation, 0.0, ended, {}

    def cause_of_death(self) -> str:
        """From the game's log, which it writes once its last questions are answered."""
        while not self.nle.step(_ESCAPE)[1]:
            pass
        entry = Path(self.nle._vardir, "xlogfile").read_text().splitlines()[-1]
        fields = dict(part.split("=", 1) for part in entry.split("\t"))
        return ", ".join(fields[name] for name in ("death", "while") if name in fields)

    def debug_log(self, *_: Any, **__: Any) -> nullcontext[None]:
        return nullcontext()

    debug_tiles = debug_log


@dataclass
class Fight:
    """The start of a fight: the game is its seed and keys, and the bot is pickled."""

    seed: int
    keys: bytes
    bot: bytes
    health: int
    last_turn: int
    dangerous: bool = False
    """The hero lost health in it, and was seen below half."""


@dataclass
class Record:
    """A whole game."""

    seed: int
    progression: float
    turns: int
    ending: str
    fights: int = 0
    dangerous: list[Fight] = field(default_factory=list)


class Agent(autoascend.agent.Agent):  # the bot looks for a class of this name
    """AutoAscend. Given a `fighter`, it lets that make each decision of a fight."""

    fighter: Any = None
    on_decision: Callable[[], None] | None = None

    def __getstate__(self) -> dict[str, Any]:
        running = {"env": None, "on_decision": None, "fighter": None}
        return vars(self) | running | {"on_update": [], "all_panics": [], "_message_history": []}

    def resume(self) -> None:
        """The bot's main loop without its opening, which assumes that the game has just begun."""
        idle = 0
        while idle < 5:
            steps = self.step_count
            try:
                self.global_logic.global_strategy().run()
            except AgentFinished:
                return
            except Exception:  # the bot's own way with its errors is to look around afresh
                idle = idle + 1 if steps == self.step_count else 0
                try:
                    self.step(_ESCAPE)
                    self.step(_ESCAPE)
                    self.on_panic()
                except AgentFinished:
                    return
                except Exception:
                    idle += 1

    def _fight2_perform_action(self, best_action: Any, wait_counter: int) -> int:
        if self.on_decision is not None:
            self.on_decision()
        if self.fighter is None or not self._let_fighter_act():
            return super()._fight2_perform_action(best_action, wait_counter)
        return 0

    def _let_fighter_act(self) -> bool:
        """One command of the fighter's. False if it sees no fight, as with a mold far away."""
        game, messages, commands = self.env, [], self.fighter.commands
        try:
            key = self.fighter(game.observation)
            while key is not None:
                if game.step(key)[2]:
                    raise AgentFinished
                messages.append(bytes(game.observation["message"]).rstrip(b"\0").decode())
                key = self.fighter.finish(game.observation)
        except AgentFinished:
            raise
        except Exception as error:
            # The bot would swallow any other exception.
            raise SystemExit(f"The fighter failed: {error!r}") from error
        if messages:
            self.step_count += len(messages)
            if any("You begin praying" in message for message in messages):
                self.last_prayer_turn = game.turn
            self.message, self.popup = " ".join(messages[:-1]), []
            self._is_reading_message_or_popup = True
            self.update({name: array.copy() for name, array in game.observation.items()})
        return self.fighter.commands > commands


def warm_up() -> None:
    """Have the bot load its compiled functions, which each forked copy would otherwise do."""
    game = Game(0)
    game.last_turn = 100
    Agent(game, panic_on_errors=True).main()


def play(seed: int, fighter: Any = None, *, hasty: bool = False, saves: bool = False) -> Record:
    """A whole game. A hasty bot heads down at once, and not at experience level 8."""
    game = Game(seed)
    bot = Agent(game, panic_on_errors=True)
    if fighter is not None:
        fighter.reset()
        bot.fighter = fighter
        game.watchers.append(fighter.watch)
    if hasty:
        bot.global_logic.milestone = Milestone.FIND_GNOMISH_MINES
    fights: list[Fight] = []

    def on_decision() -> None:
        if not fights or game.turn > fights[-1].last_turn + _GAP:
            if fights and not fights[-1].dangerous:
                fights[-1].keys = fights[-1].bot = b""
            saved = cloudpickle.dumps(bot)
            fights.append(Fight(seed, bytes(game.keys), saved, bot.blstats.hitpoints, game.turn))
        fights[-1].last_turn = game.turn

    def watch_health(observation: dict[str, Any]) -> None:
        if fights and game.turn <= fights[-1].last_turn + _GAP:
            health, most = observation["blstats"][nethack.NLE_BL_HP : nethack.NLE_BL_HPMAX + 1]
            fights[-1].dangerous |= bool(health < fights[-1].health and 2 * health < most)

    if saves:
        bot.on_decision = on_decision
        game.watchers.append(watch_health)
    # These mean that the bot gave up. The game counts as far as it got.
    with suppress(RuntimeError, AssertionError):
        bot.main()
    ending = game.cause_of_death() if game.over else "the bot gave up"
    dangerous = [fight for fight in fights if fight.dangerous]
    return Record(seed, game.progress.progression, game.turn, ending, len(fights), dangerous)
