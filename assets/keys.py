"""An asset has a name, as in the table `batches`, and a key, which the UI shows.

`nethack_online_models` has the key `nethack/online_models`, as a node shows only 18 letters of the
key's last part.
"""

from collections.abc import Iterable

from dagster import AssetKey

from arenalab.sims.games import GAMES


def asset_key(name: str) -> AssetKey:
    """The key of the asset with this name."""
    game, _, rest = name.partition("_")
    return AssetKey([game, rest] if game in GAMES else name)


def asset_name(key: AssetKey) -> str:
    """Undo `asset_key`."""
    return "_".join(key.path)


def games_of(keys: Iterable[AssetKey]) -> set[str]:
    """The games that these assets belong to."""
    return {key.path[0] for key in keys} & GAMES.keys()
