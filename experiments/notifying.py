"""Telling the user that something needs them, by a command or through Apprise.

A URL or a command may hold a password. So nothing that either of them says is shown or logged.
"""

import logging
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager

from arenalab._errors import InputError
from arenalab.experiments.home_settings import Notify
from arenalab.experiments.workers import progress_log

TITLE_BYTES, BODY_BYTES = 100, 900
"""Together they fit Pushover's 1,024, the least of the common chat and push services."""

_COMMAND_SECONDS = 30
_PAUSES = (0, 2, 10)  # in seconds, before each try of a URL


def check_url(settings: Notify) -> None:
    """Refuse a URL now, and not on the night that needs it."""
    if settings.url:
        from apprise import Apprise

        with _unlogged():
            is_known = Apprise().add(settings.url)
        if not is_known:
            raise InputError("settings.toml: notify.url is not a URL that Apprise knows.")


def notify(settings: Notify, title: str, body: str) -> None:
    """Send the message each way that is set. One that fails is logged, and stops nothing."""
    title, body = shortened(f"ArenaLab: {title}", TITLE_BYTES), shortened(body, BODY_BYTES)
    if settings.command and (fault := _run(settings.command, title, body)):
        progress_log.warning("notify.command %s.", fault)
    if settings.url and not any(_post(settings.url, title, body, pause) for pause in _PAUSES):
        progress_log.warning("The notification to notify.url could not be sent.")


def shortened(text: str, most_bytes: int) -> str:
    """The start of the text, in so many bytes of UTF-8."""
    if len(raw := text.encode(errors="replace")) <= most_bytes:
        return raw.decode()
    return f"{raw[: most_bytes - 3].decode(errors='ignore')}..."


def _post(url: str, title: str, body: str, pause: float) -> bool:
    from apprise import Apprise, NotifyFormat, NotifyType, OverflowMode

    time.sleep(pause)
    with _unlogged():
        try:
            for service in (services := Apprise(url)):
                if service.overflow_mode == OverflowMode.UPSTREAM:  # SMS, for one, takes far less
                    service.overflow_mode = OverflowMode.TRUNCATE
            return bool(services.notify(body, title, NotifyType.FAILURE, NotifyFormat.TEXT))
        except Exception:  # its message may quote the URL
            return False


def _run(command: str, title: str, body: str) -> str | None:
    """Returns what went wrong. The message is no part of the command, as it can quote anything."""
    try:
        status = subprocess.run(
            command,
            shell=True,
            input=f"{title}\n\n{body}\n".encode(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"ARENALAB_TITLE": title},
            timeout=_COMMAND_SECONDS,
        ).returncode
    except subprocess.TimeoutExpired:
        return f"did not end within {_COMMAND_SECONDS} s"
    except (OSError, ValueError):
        return "could not be started"
    return f"failed with exit status {status}. Run it in a shell to see why" if status else None


@contextmanager
def _unlogged() -> Iterator[None]:
    """Apprise and the HTTP libraries under it log the URLs that they cannot use."""
    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
