"""A player's position as plain data. It fills a seat, and is read from one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from arenalab._errors import InputError
from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.lobby import Lobby, Seat
from arenalab.sims.battlegrounds.engine.minion import Minion, make_minion
from arenalab.sims.battlegrounds.engine.native import ffi, lib
from arenalab.sims.battlegrounds.engine.patch import Patch
from arenalab.sims.battlegrounds.engine.warband import Warband

DEITY_CARD = "Secret Deity"  # the card that counts the deaths, and wakes the Deity
TURN_COUNTER = "_turn"  # for the powers that unlock on a turn; without it they are unlocked


class Position(NamedTuple):
    """Stats are as displayed, auras included. A minion's stat that is None gains them.

    A counter that is None stays as the rules and the hero set it.
    """

    tier: int = 1
    board: tuple[Minion, ...] = ()
    hero: str | None = None
    power: str | None = None
    """In the place of the hero's own."""
    power_used: bool = False
    secrets: tuple[str, ...] = ()
    """Lasting prizes too."""
    tavern: tuple[Minion, ...] = ()
    hand: tuple[Minion, ...] = ()
    choices: tuple[Minion, ...] = ()
    """The options of an open discovery."""
    effects_pending: bool = False
    """Whether start-of-turn effects have yet to act on the board and the hand."""

    # What only a phased combat has.
    trinkets: tuple[str, ...] = ()
    trinkets_left: tuple[int | None, ...] = ()
    """For each trinket of `Patch.counting`, in its place, the "2 left!" that it shows."""
    deity: Minion | None = None
    counters: Mapping[str, int] | tuple[tuple[str, int], ...] = ()
    """By the names in `Patch.counters`."""
    armour: int = 0
    damage_cap: int | None = None
    """The most that the battle can cost this side."""

    # The counters, which are named as in `Seat` of `csrc/include/lobby.h`.
    health: int | None = None
    gold: int | None = None
    turn_gold: int | None = None
    upgrade_cost: int | None = None
    minion_cost: int | None = None
    refresh_cost: int | None = None
    free_refreshes: int | None = None
    power_cost: int | None = None
    power_counter: int | None = None
    hoppers_played: int | None = None

    @classmethod
    def of(cls, seat: Seat) -> Self:
        """Leaves out what has no field here, such as buffs to future offers."""
        return cls(
            tier=seat.tier,
            board=tuple(seat.board),
            hero=seat.hero,
            power=seat.power,
            power_used=bool(seat.power_used),
            secrets=tuple(seat.ongoing),
            tavern=tuple(seat.tavern),
            hand=tuple(seat.hand),
            choices=tuple(seat.choices),
            **{name: getattr(seat.c, name) for name in _COUNTERS},
        )

    def seat(self, patch: Patch, turn: int, tribes: Tribe = Tribe.ALL, seed: int = 0) -> Seat:
        """The only seat of a new lobby, in this position."""
        lobby = Lobby(seed, seats=1, hero_choices=0, tribes=tribes, patch=patch)
        (seat,) = lobby.seats
        for name, card_type in ((self.hero, "hero"), (self.power, "power")):
            if name:
                lib.bg_set_hero(lobby.c, seat.index, patch.find(name, card_type))
        lobby.c.turn, seat.c.tier = turn, self.tier
        # What a hero is given at the start of the game stays only if the game has yet to start.
        if turn > 1 or not self.effects_pending:
            seat.c.pending_count = 0
            seat.fill_zone("board", self.board)
            seat.fill_zone("hand", self._with_tiers(patch, self.hand))
            seat.fill_zone("choices", self._with_tiers(patch, self.choices))
            _adopt_auras([self], [seat])
        lobby.reseed(seed)
        if self.effects_pending:
            seat.begin_turn(turn)
        seat.set_tavern(self.tavern)
        _set_counters(self, seat)
        return seat

    def _with_tiers(self, patch: Patch, cards: Sequence[Minion]) -> Iterator[Minion]:
        """A spell that does not say which tier it discovers from was gained at the present one."""
        reward = patch.cards[patch.c.triple_reward].name
        for card in cards:
            tier = min(self.tier + (card.name == reward), lib.MAX_TIER)
            yield card._replace(discovers=card.discovers or tier)


_COUNTERS = Position._fields[Position._fields.index("health") :]


def make_warbands(patch: Patch, *sides: Position) -> list[Warband]:
    """One side of a battle, or two, whose auras may reach across the table."""
    warbands = [Warband(patch, ffi.new("Seat *")) for _ in sides]
    for side, warband in zip(sides, warbands, strict=True):
        state = warband.c
        lib.bg_blank_seat(state, patch.c)
        state.tier = side.tier
        if side.hero:
            state.hero = patch.find(side.hero, "hero")
            hero = patch.c.cards[state.hero]
            state.power, state.health, state.max_health = hero.power, hero.health, hero.health
        if side.power:
            state.power = patch.find(side.power, "power")
        warband.fill_zone("board", side.board)
        _set_counters(side, warband)
        if patch.rules.phased_combat:
            _fill_scratch_seat(side, warband)
    _adopt_auras(sides, warbands)
    return warbands


def not_modelled(patch: Patch, *sides: Position) -> list[str]:
    """The cards of these sides that act in combat in a way that the engine leaves out."""
    names: list[tuple[str, str]] = []
    for side in sides:
        hero = patch.cards[patch.find(side.hero, "hero")] if side.hero else None
        if power := side.power or (hero and hero.power):
            names.append((power, "power"))
        names += [(name, "trinket") for name in side.trinkets]
        names += [(name, patch.type_of(name) or "secret") for name in side.secrets]
        for minion in (*side.board, *side.hand):
            names.append((minion.name, patch.type_of(minion.name) or "minion"))
            names += [(gift, "gift") for gift in minion.gifts]
    cards = [patch.cards[patch.find(*name)] for name in names]
    return list(dict.fromkeys(card.name for card in cards if card.id in patch.not_modelled))


def _fill_scratch_seat(side: Position, warband: Warband) -> None:
    patch, state = warband.patch, warband.c
    state.armour, state.damage_cap = side.armour, side.damage_cap or 0
    counters = dict(side.counters)
    ongoing = [patch.find(name, "trinket") for name in side.trinkets]
    for place, left in enumerate(side.trinkets_left):
        if left is not None and (trinket := patch.cards[ongoing[place]]).name in patch.counting:
            state.progress[place] = max(0, trinket.plain.numbers[0] - left)
    if side.deity:
        deity = make_minion(patch, side.deity)
        state.deity, state.golden_deity = deity.card, bool(deity.keywords & lib.KW_GOLDEN)
        counters |= {"_deity_attack": deity.attack, "_deity_health": deity.health}
        ongoing.append(patch.find(DEITY_CARD, "secret"))
    ongoing.extend(state.ongoing[0 : state.ongoing_count])
    if len(ongoing) > lib.MAX_ONGOING:
        raise InputError(f"a side has room for {lib.MAX_ONGOING} trinkets, secrets and Deities.")
    state.ongoing, state.ongoing_count = ongoing, len(ongoing)
    for name, value in counters.items():
        if name not in patch.counters:
            raise InputError(f'no counter "{name}" in patch {patch.version}.')
        state.counters[patch.counters.index(name)] = min(value, lib.MAX_STAT)
    warband.fill_zone("hand", side.hand)
    for zone in ("board", "hand"):
        for given, minion in zip(getattr(side, zone), getattr(state, zone), strict=False):
            if minion.health and None in (given.attack, given.health):
                lib.bg_add_bonuses(patch.c, state, ffi.addressof(minion), zone == "board")
                minion.attack = minion.attack if given.attack is None else given.attack
                minion.health = minion.max_health = given.health or minion.health


def _set_counters(position: Position, warband: Warband) -> None:
    patch, state = warband.patch, warband.c
    for name in (*_COUNTERS, "power_used"):
        if (value := getattr(position, name)) is not None:
            setattr(state, name, value)
    state.ongoing = [patch.find(name, patch.type_of(name) or "secret") for name in position.secrets]
    state.ongoing_count = len(position.secrets)


def _adopt_auras(sides: Sequence[Position], warbands: Sequence[Warband]) -> None:
    first, *others = warbands
    lib.bg_adopt_auras(first.patch.c, first.c, others[0].c if others else ffi.NULL)
    for side, warband in zip(sides, warbands, strict=True):
        for given, minion in zip(side.board, warband.c.board, strict=False):
            if given.attack is None:
                minion.attack += minion.aura_attack
            if given.health is None:
                minion.health = minion.max_health = minion.health + minion.aura_health
