"""Defaults and limits of what users ask for. `--help` imports them, so this loads no engine."""

MAX_BYTES = 16_000_000
MAX_DOCUMENTS = 100_000
MAX_DEPTH = 20
MAX_YAML_VALUES = 500_000  # an alias counts as all that it stands for
MAX_TEXT = 200
MAX_HEALTH = 1000  # of a hero
MAX_TRINKETS = 6

DEFAULT_BATTLES = 10_000
MAX_BATTLES = 10_000_000
MAX_SECONDS = 60
MAX_SEED = 2**63 - 1
