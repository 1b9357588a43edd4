"""Plays the fights of a real game of NLE, one key at a time."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from arenalab._errors import InputError
from arenalab.sims.nethack.fighter.attitudes import Attitudes
from arenalab.sims.nethack.fighter.observation import (
    Observation,
    Prompt,
    Spell,
    Square,
    check_nle_version,
)
from arenalab.sims.nethack.fighter.senses import Keystrokes, Percept, Senses

_ESCAPE, _ENTER = 27, 13
_KEY_CODES = range(256)
_MOVES = {
    (-1, 0): "h", (1, 0): "l", (0, -1): "k", (0, 1): "j",
    (-1, -1): "y", (1, -1): "u", (-1, 1): "b", (1, 1): "n",
}  # fmt: skip
_MOVE_KEYS = frozenset(map(ord, _MOVES.values()))
_LONG_MOVE = 8
"""Squares by which a capital letter moves the cursor."""
_MOST_ANSWERS = 8
"""Questions of one command, after which all are escaped."""
_MOST_LOOKS = 16
_DECISIONS_A_TURN, _KEYS_A_TURN = 12, 400
"""Past either, the fighter gives up until the game's clock moves."""

_Keys = Generator[int, None, None]
"""Yields keys. After each, `_seen` is the observation that followed it."""


class NleFighter:
    """Call it with each observation of a game, for the next key code, or `None` if no fight is on.

    `arenalab.nle_fighter` makes one.
    """

    _keys: _Keys | None
    """The rest of the turn that is under way."""
    _turn: int

    def __init__(self, choose: Callable[[Percept], int]) -> None:
        self._choose = choose
        self.reset()

    def reset(self, actions: Iterable[int] | None = None) -> None:
        """Forget the last game. With `env.unwrapped.actions`, no other key is ever returned."""
        check_nle_version()
        self._keyboard = frozenset(_KEY_CODES if actions is None else map(int, actions))
        if not self._keyboard >= _MOVE_KEYS:
            self._keyboard = frozenset(_KEY_CODES)
            raise InputError(
                "The fighter needs the eight moves among its actions. Give it key codes, such as "
                "`env.unwrapped.actions`, and not their indices."
            )
        self._forget()

    def __call__(self, observation: Mapping[str, Any]) -> int | None:
        """The next key to send. It is a code, so a step takes `actions.index(key)`."""
        key = self.finish(observation)
        if key is not None or self._is_stuck or not self._seen.health:
            return key
        self._keys = self._take_turn()
        return self._next_key()

    def finish(self, observation: Mapping[str, Any]) -> int | None:
        """The next key of the command that is under way, or `None` once that is complete.

        A bot calls this in place of the fighter to get the game back between two commands.
        """
        self.watch(observation)
        return None if self._keys is None else self._next_key()

    def watch(self, observation: Mapping[str, Any]) -> None:
        """Learn the map and the prayers from a step that someone else plays."""
        self._seen = seen = Observation(observation)
        if not seen.health:  # The hero is dead, or the game has not begun.
            return
        if seen.turn < self._turn:
            self._forget()
        if seen.turn != self._turn:
            self._turn, self._decisions, self._keys_sent = seen.turn, 0, 0
        if not seen.has_screen and self._keyboard != _MOVE_KEYS:
            self.reset(_MOVE_KEYS)
        # At a prompt on the stairs, the screen may mix two levels.
        if seen.prompt is Prompt.COMMAND or "You begin praying" in seen.message:
            self._senses.recall(seen)

    def _forget(self) -> None:
        self._senses = Senses()
        self._attitudes = Attitudes(self._senses.may_be_peaceful)
        for key in set(_KEY_CODES) - self._keyboard:
            self._senses.forbid(key)
        self._keys = None
        self._command: Keystrokes | None = None
        self._messages: list[str] = []
        self._unread = ""
        self._turn = self._decisions = self._keys_sent = 0
        self._spells: list[Spell] = []
        self._casting_state: object = None
        self._writing: Square | None = None
        self._fights = False
        self.commands = 0
        """How many the fighter has given in this game, looks apart."""

    @property
    def _is_stuck(self) -> bool:
        return self._decisions >= _DECISIONS_A_TURN or self._keys_sent >= _KEYS_A_TURN

    def _next_key(self) -> int | None:
        assert self._keys is not None
        key = None
        with suppress(StopIteration):
            key = next(self._keys) if self._keys_sent < _KEYS_A_TURN else None
        if key is not None and key not in self._keyboard:
            if self._command and self._command.key not in _MOVE_KEYS:
                self._senses.forbid(self._command.key)
            key = _ESCAPE if _ESCAPE in self._keyboard else None
            self._keys = None
        if key is None:
            self._keys = None
        self._keys_sent += key is not None
        return key

    def _take_turn(self) -> _Keys:
        """Look at what the position does not show, and carry out the policy's choice."""
        messages, self._unread, self._command = self._unread or self._seen.message, "", None
        doubtful = self._attitudes.follow(self._seen, messages)
        on_elbereth = False
        if self._seen.prompt is not Prompt.COMMAND:
            if not self._see(messages, on_elbereth).engaged:
                return
            self._decisions += 1
            yield from self._answer_prompts()
            doubtful = self._attitudes.follow(self._seen, messages)
        percept = self._see(messages, on_elbereth)
        if percept.engaged and doubtful and ord(";") in self._keyboard:
            for square in doubtful[:_MOST_LOOKS]:
                yield from self._look_at(square)
            percept = self._see(messages, on_elbereth)
        if not percept.engaged or self._seen.prompt is not Prompt.COMMAND:
            if self._fights:
                self._senses.keep()
            self._fights = False
            return

        if not self._fights or "Elbereth" in messages:
            self._writing = self._seen.hero
        if (
            self._writing == self._seen.hero
            and not self._seen.is_blind
            and ord(":") in self._keyboard
        ):
            here = yield from self._ask(":")
            on_elbereth = 'read: "elbereth"' in here.lower()
            self._senses.recall(self._seen, here)
        self._writing = self._seen.hero if on_elbereth else None
        if self._seen.casting_state != self._casting_state and ord("Z") in self._keyboard:
            yield from self._list_spells()
        action = self._choose(self._see(messages, on_elbereth))
        self._senses.keep()
        self._fights = True
        self._decisions += 1
        self.commands += 1
        yield from self._carry_out(self._senses.act(action))

    def _see(self, messages: str, on_elbereth: bool) -> Percept:
        peaceful = self._attitudes.peaceful
        return self._senses.see(self._seen, messages, peaceful, self._spells, on_elbereth)

    def _carry_out(self, command: Keystrokes) -> _Keys:
        self._command, x, y = command, *self._seen.hero
        if command.key == ord("E"):
            self._writing = x, y
        yield command.key
        if self._seen.message.startswith("Really attack"):
            across, down = next(step for step, key in _MOVES.items() if ord(key) == command.key)
            self._attitudes.learn(self._seen, (x + across, y + down), is_peaceful=True)
        has_escaped = yield from self._answer_prompts(command)
        self._unread = "  ".join(filter(None, self._messages)) or " "
        # Unless told otherwise, NLE escapes most prompts before an agent sees them.
        if "Never mind" in self._unread and not has_escaped and command.letter:
            self._senses.forbid(command.key)

    def _answer_prompts(self, command: Keystrokes | None = None) -> Generator[int, None, bool]:
        """Until the game wants a command. Gathers the messages. True if it escaped a prompt."""
        self._messages, answers, has_escaped = [self._seen.message], 0, False
        while (prompt := self._seen.prompt) is not Prompt.COMMAND and self._seen.health:
            answers += prompt is not Prompt.MORE
            if answers > 2 * _MOST_ANSWERS:
                self._keys_sent = _KEYS_A_TURN
            keys = self._answer(prompt, command if answers <= _MOST_ANSWERS else None, answers == 1)
            has_escaped |= keys == [_ESCAPE]
            yield from keys
            self._messages.append(self._seen.message)
        return has_escaped

    def _answer(self, prompt: Prompt, command: Keystrokes | None, is_first: bool) -> list[int]:
        if prompt is Prompt.MORE:
            return [_ENTER]
        if command is None:
            return [_ESCAPE]
        if prompt is Prompt.MENU:
            return [command.letter if command.key == ord("Z") and is_first else _ESCAPE]
        question = self._seen.message
        if (
            command.key == ord("E")
            and question.startswith("What do you want to")
            and "here?" in question
        ):
            return [*b"Elbereth", _ENTER]
        return [command.answer(question)]

    def _ask(self, key: str) -> Generator[int, None, str]:
        """All that the game says to a key that takes no time."""
        yield ord(key)
        yield from self._answer_prompts()
        return "  ".join(self._messages)

    def _look_at(self, square: Square) -> _Keys:
        yield ord(";")
        if self._seen.prompt is Prompt.COMMAND:  # The cursor's keys would move the hero.
            return
        while self._seen.prompt is Prompt.MORE:
            yield _ENTER
        yield from map(ord, _cursor_moves(self._seen.hero, square))
        description = yield from self._ask(".")
        self._attitudes.learn(self._seen, square, is_peaceful="peaceful " in description)

    def _list_spells(self) -> _Keys:
        yield ord("Z")
        self._spells = self._seen.spells()
        if not self._seen.message or "know any spells" in self._seen.message:  # not just stunned
            self._casting_state = self._seen.casting_state
        yield from self._answer_prompts()


def _cursor_moves(start: Square, goal: Square) -> Iterator[str]:
    left = np.subtract(goal, start)
    while left.any():
        step = np.sign(left)
        is_long = (abs(left[step != 0]) >= _LONG_MOVE).all()
        key = _MOVES[step[0], step[1]]
        yield key.upper() if is_long else key
        left -= step * (_LONG_MOVE if is_long else 1)
