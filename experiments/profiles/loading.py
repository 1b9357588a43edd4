"""Finding a profile, laying it over its base, and checking the result."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arenalab._errors import InputError, did_you_mean
from arenalab._settings import Settings, overlay
from arenalab._text_files import read_toml
from arenalab.experiments.plan import CHAMPION, Profile
from arenalab.experiments.players import EXPLORING
from arenalab.experiments.profiles.battlegrounds import BattlegroundsSection
from arenalab.experiments.profiles.learners import PRESETS, check_starts
from arenalab.experiments.profiles.nethack import SCRIPTS, NetHackSection
from arenalab.experiments.profiles.sections import Name, Place
from arenalab.experiments.profiles.spelling import respelt
from arenalab.sims.battlegrounds.environment.scenario import BOTS
from arenalab.sims.battlegrounds.players.search import SEARCHES
from arenalab.sims.games import GAMES
from arenalab.sims.nethack.scenario import SCENARIOS

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).resolve().parent.glob("*.toml"))}
DEFAULT_BASE = "quick"

_NO_DUNGEON = {"nethack": {"scenarios": {"dungeon": False}}}
_OUR_NAMES = {*BUILT_IN, *SCENARIOS, *SEARCHES, *PRESETS, "default"}
_OUR_NAMES |= {
    prefix + script for prefix in ("", EXPLORING) for script in (*SCRIPTS, *BOTS, CHAMPION)
}


class ProfileFile(Settings):
    """A profile's keys, once its bases are laid under it."""

    name: Name
    """Stands in the `profile` column of every table. By default, the file's name."""
    base: str | None = None
    """The profile that this one overrides: a built-in name, or a path from this file."""
    nethack: NetHackSection
    battlegrounds: BattlegroundsSection


def load_profile(source: str) -> Profile:
    """The profile with this built-in name, or in this file."""
    layers = _layers(_find(source, Path.cwd(), ""), ())
    path, top = layers[0]
    keys: dict[str, Any] = {}
    for _, layer in reversed(layers):
        keys = overlay(keys, layer)
    keys |= {"name": top.get("name", path.stem), "base": top.get("base")}
    checked = ProfileFile.parse(keys, source)
    own = [layer.get("nethack") for file, layer in layers if file not in BUILT_IN.values()]
    if _is_about_the_arena(own) and checked.nethack.scenarios.keys() > {"dungeon"}:
        checked = ProfileFile.parse(overlay(keys, _NO_DUNGEON), source)
    if checked.name in BUILT_IN and path != BUILT_IN[checked.name]:
        raise InputError(
            f'{source}: "{checked.name}" is the name of a built-in profile, whose rows this one '
            'would replace. Give it another, as in name = "mine".'
        )
    folders = tuple(file.parent for file, _ in layers if file not in BUILT_IN.values())
    place = Place(source, (), (*folders, Path.cwd()))
    profile = Profile(
        name=checked.name,
        nethack=checked.nethack.plan(place / "nethack"),
        battlegrounds=checked.battlegrounds.plan(place / "battlegrounds"),
        six_turns=checked.battlegrounds.six_turn_matches(place / "battlegrounds"),
        turn_comparison=checked.battlegrounds.turn_comparison(place / "battlegrounds"),
        study=checked.battlegrounds.checked_study(place / "battlegrounds"),
        value=checked.battlegrounds.value,
    )
    for game in GAMES:
        check_starts([*profile.game(game).online, *profile.game(game).offline], place / game)
    return profile


def name_in(file: Path) -> str:
    """The name that a file gives its profile. None of the user's code is loaded."""
    return str(respelt(read_toml(file), _OUR_NAMES, str(file)).get("name", file.stem))


def _is_about_the_arena(sections: Sequence[Any]) -> bool:
    """Whether a user's NetHack sections choose scenarios or policies, and never name `dungeon`.

    It is then left out: its features and actions are not those that such policies were made for.
    """
    keys = {key for section in sections if isinstance(section, dict) for key in section}
    return bool(keys & {"scenarios", "policies"}) and "dungeon" not in repr(sections)


def _find(source: str, folder: Path, place: str) -> Path:
    if source in BUILT_IN:
        return BUILT_IN[source]
    path = folder / Path(source).expanduser()
    if path.is_dir() or not path.exists():
        hint = did_you_mean(source, BUILT_IN) or f" The built-in ones are {', '.join(BUILT_IN)}."
        raise InputError(f'{place}"{source}" is neither a profile nor a file.{hint}')
    return path.resolve()


def _layers(path: Path, above: tuple[Path, ...]) -> list[tuple[Path, dict[str, Any]]]:
    """This file's keys, then those of its base, and so on down."""
    if path in above:
        raise InputError(f"{above[-1]}: base: {path.name} is, in the end, its own base.")
    keys = respelt(read_toml(path), _OUR_NAMES, str(path))
    base = keys.get("base", None if path in BUILT_IN.values() else DEFAULT_BASE)
    if base is None:
        return [(path, keys)]
    if not isinstance(base, str):
        raise InputError(f"{path}: base: give a profile's name or path in quotes, not {base!r}.")
    return [(path, keys), *_layers(_find(base, path.parent, f"{path}: base: "), (*above, path))]
