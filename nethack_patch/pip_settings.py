"""Reaching the package index as pip would. An isolated build cannot run pip itself."""

import configparser
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from requests import PreparedRequest, Response, Session
from requests.adapters import HTTPAdapter
from urllib3 import Retry

_RETRIED_STATUSES = (500, 502, 503, 520, 527)


def pip_settings() -> dict[str, str]:
    """What `pip install` is told by its files and variables, under the names of its options."""
    system = os.environ.get("XDG_CONFIG_DIRS", "/etc/xdg").split(":")
    user = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    folders = [*(f"{f}/pip" for f in system), "/etc", f"{Path.home()}/.pip", f"{user}/pip"]
    files = [Path(folder, "pip.conf") for folder in (*folders, sys.prefix)]  # weakest first
    named = os.environ.get("PIP_CONFIG_FILE", "")
    parser = configparser.RawConfigParser()
    parser.read([] if named == os.devnull else [*files, named])
    given = [
        item for name in ("global", "install") if name in parser for item in parser.items(name)
    ]
    given += [(key[4:], value) for key, value in os.environ.items() if key.startswith("PIP_")]
    return {
        key.lower().replace("_", "-").removeprefix("default-"): value
        for key, value in given
        if value
    }


def pip_session(settings: Mapping[str, str]) -> Session:
    """It obeys `cert`, `client-cert`, `trusted-host`, `proxy`, `retries` and `timeout`."""
    session, adapter = Session(), _PipAdapter(settings)
    for scheme in ("http://", "https://"):
        session.mount(scheme, adapter)
    return session


class _PipAdapter(HTTPAdapter):
    """Applies the settings to each request, as a redirect may lead to an untrusted host."""

    def __init__(self, settings: Mapping[str, str]) -> None:
        retries = int(settings.get("retries", 5))
        super().__init__(
            max_retries=Retry(retries, status_forcelist=_RETRIED_STATUSES, backoff_factor=0.25)
        )
        self._settings = settings

    def send(self, request: PreparedRequest, *arguments: Any, **options: Any) -> Response:
        settings, address = self._settings, urlsplit(str(request.url))
        options["timeout"] = float(settings.get("timeout", 60))
        for option, key in (("verify", "cert"), ("cert", "client-cert")):
            if key in settings:
                options[option] = str(Path(settings[key]).expanduser())
        trusted = settings.get("trusted-host", "").lower().split()
        if {address.hostname, f"{address.hostname}:{address.port or 443}"}.intersection(trusted):
            options["verify"] = False
        if "proxy" in settings:
            options["proxies"] = {"all": settings["proxy"]}
        return super().send(request, *arguments, **options)
