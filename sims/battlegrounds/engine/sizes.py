"""The sizes and bounds that the C headers fix."""

from arenalab.sims.battlegrounds.engine.native import lib

MAX_SEATS: int = lib.MAX_SEATS
MAX_BOARD: int = lib.MAX_BOARD
MAX_HAND: int = lib.MAX_HAND
MAX_TAVERN: int = lib.MAX_TAVERN
MAX_CHOICES: int = lib.MAX_CHOICES
MAX_ONGOING: int = lib.MAX_ONGOING
MAX_TIER: int = lib.MAX_TIER
MAX_STAT: int = lib.MAX_STAT
TRIBE_COUNT: int = lib.TRIBE_COUNT
DEFAULT_LAST_TURN: int = lib.DEFAULT_LAST_TURN
MAX_FEATURES: int = lib.MAX_FEATURES
MAX_LEGAL: int = lib.MAX_LEGAL
FAMILY_SIZE: int = lib.FAMILY_SIZE
LAST_COUNTED_TURN: int = lib.LAST_COUNTED_TURN
LARGEST_COUNTED_COST: int = lib.LARGEST_COUNTED_COST
KEYWORD_SETS: int = lib.KEYWORD_SETS
