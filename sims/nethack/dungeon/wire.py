"""The dungeon's records, read from nethack_patch/dungeon/wire.h."""

from arenalab.sims.nethack.wire import parse_headers, struct_type

_HEADERS = parse_headers("host/requests.h", "fighter/fighter.h", "dungeon/wire.h")

RULES, OPENING, VIEW = (struct_type(name, _HEADERS) for name in ("rules", "opening", "view"))
