"""ArenaLab: NetHack arena fights and Hearthstone Battlegrounds, from playing to result tables.

The names in `__all__` are public, and every other module and name is private. Each is imported
when it is first used, so `import arenalab` loads neither torch nor Dagster. It also registers
the Gymnasium environments.
"""

import lazy_loader

from arenalab._registration import register as _register

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

_register()
