"""The connection to a worker process, which is started when needed and replaced when lost."""

import os
import signal
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Iterable
from pathlib import Path

from arenalab.nethack_patch import library
from arenalab.sims.nethack import channels
from arenalab.sims.nethack.wire import Records, Request

_WORKER = Path(__file__).with_name("worker.py")
_LONGEST_FOLDER = 70  # the address of a Unix socket has 107 bytes at most


class WorkerLostError(RuntimeError):
    """The worker crashed or hung. Its games are gone, and the next request starts another."""


class Engine:
    """Sends requests to one worker, and waits for each reply."""

    timeout_seconds = 30.0
    """Seconds of silence after which a worker counts as hung."""

    def __init__(self, library_name: str, rules: Records, view_size: int) -> None:
        self._library = library.built(library_name)
        self._rules = rules
        # A replay of the longest fight takes 60 KB, and a cause of death at most 256 bytes.
        self._longest_message = max(64 * 1024, int(rules["slots"]) * (view_size + 256))
        self._worker: _Worker | None = None
        self._closed = False
        self._start()

    @property
    def pid(self) -> int | None:
        """Of the current worker."""
        return self._worker.process.pid if self._worker else None

    def ask(self, request: int, records: bytes) -> bytes:
        """Send a `Request` and return the reply: see nethack_patch/host/serve.c."""
        if self._closed:
            raise RuntimeError("This NetHack simulator has been closed.")
        worker = self._worker or self._start()
        try:
            return worker.exchange(request.to_bytes(8, "little") + records, self.timeout_seconds)
        except BaseException:
            # After an interrupt too, as the reply would be taken for that of the next request.
            self._discard()
            raise

    def close(self) -> None:
        self._closed = True
        self._discard()

    def _start(self) -> "_Worker":
        longest_message = self._longest_message
        if channels.SocketPair.can_carry(longest_message):
            pair = channels.SocketPair(longest_message)
            return self._boot(pair, "stdin", pair.far_end.fileno())
        short = len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_FOLDER
        # Only this user can enter the folder, and it is gone as soon as the two are connected.
        with tempfile.TemporaryDirectory(prefix="arenalab-", dir=None if short else "/tmp") as home:
            address = f"ipc://{home}/worker"
            return self._boot(channels.zmq_channel(address), address)

    def _boot(
        self, channel: channels.Channel, address: str, stdin: int = subprocess.DEVNULL
    ) -> "_Worker":
        arguments = os.getpid(), self._library, address, self._longest_message
        self._worker = worker = _Worker(channel, arguments, stdin)
        if failure := self.ask(Request.BOOT, self._rules.tobytes()):
            self._discard()
            raise WorkerLostError(f"NetHack did not start: {failure.decode()}")
        return worker

    def _discard(self) -> None:
        if self._worker:
            self._worker.stop()
            self._worker = None


class _Worker:
    def __init__(self, channel: channels.Channel, arguments: Iterable[object], stdin: int) -> None:
        self._channel = channel
        self.process = subprocess.Popen(
            [sys.executable, "-P", _WORKER, *map(str, arguments)],
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            process_group=0,  # Ctrl-C is for the parent to handle
        )
        self.stop = weakref.finalize(self, _stop, self.process, channel, os.getpid())

    def exchange(self, message: bytes, timeout_seconds: float) -> bytes:
        sent, waits = False, 0
        while True:
            try:
                if not sent:
                    self._channel.send(message)
                    sent = True
                return self._channel.recv()
            except channels.NOT_YET:
                waits += 1
            if (code := self.process.poll()) is not None:
                how = signal.strsignal(-code) if code < 0 else f"exit status {code}"
                raise WorkerLostError(f"The NetHack worker crashed ({how}).")
            # Waits are counted, not timed, so that a suspended machine does not look like a hang.
            if waits * channels.POLL_MILLISECONDS >= 1000 * timeout_seconds:
                raise WorkerLostError(f"The NetHack worker hung for {timeout_seconds:g} seconds.")


def _stop(process: "subprocess.Popen[bytes]", channel: channels.Channel, owner: int) -> None:
    if os.getpid() == owner:  # a forked child must leave its parent's worker alone
        process.kill()
        process.wait()
        channel.close()
