"""Action masks for d3rlpy, which has none.

d3rlpy sees an observation as the tuple (features, values, legal), and an action as a place in
`legal`. The network scores only those places, which masks acting, the target's maximum, CQL's
logsumexp and fitted-Q evaluation alike, in d3rlpy's own algorithms.

Only this package imports d3rlpy, so that its first import, below, is a quiet one.
"""

import contextlib
import importlib
import io

import structlog


def _import_quietly() -> None:
    """d3rlpy prints a notice about the old `gym`, and takes over structlog's configuration."""
    users_config = dict(structlog.get_config()) if structlog.is_configured() else None
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        importlib.import_module("d3rlpy")
    if users_config is not None:
        structlog.configure(**users_config)


_import_quietly()
