"""Telling the user that a night went wrong, by a command or through Apprise."""

import os
import subprocess

from arenalab._errors import InputError
from arenalab.experiments.home_settings import Notify
from arenalab.experiments.workers import progress_log

_COMMAND_SECONDS = 30


def check_url(settings: Notify) -> None:
    """Refuse a URL now, and not on the night that needs it. It is secret, so not shown."""
    if settings.url:
        from apprise import Apprise

        if not Apprise().add(settings.url):
            raise InputError("settings.toml: notify.url is not a URL that Apprise knows.")


def notify(settings: Notify, title: str, body: str) -> None:
    """Send the message each way that is set. One that fails is logged, and stops nothing."""
    if settings.command:
        _run(settings.command, title, body)
    if settings.url:
        from apprise import Apprise, NotifyFormat, NotifyType

        services = Apprise(settings.url)
        if not services.notify(body, title, NotifyType.FAILURE, NotifyFormat.TEXT):
            progress_log.warning("The notification to notify.url could not be sent.")


def _run(command: str, title: str, body: str) -> None:
    """The message never enters the command line, as an error can quote anything."""
    try:
        subprocess.run(
            command,
            shell=True,
            input=f"{title}\n\n{body}\n".encode(),
            stdout=subprocess.DEVNULL,
            env=os.environ | {"ARENALAB_TITLE": title},
            timeout=_COMMAND_SECONDS,
            check=True,
        )
    except subprocess.CalledProcessError as error:
        progress_log.warning("notify.command failed with exit status %d.", error.returncode)
    except subprocess.TimeoutExpired:
        progress_log.warning("notify.command did not end within %d s.", _COMMAND_SECONDS)
