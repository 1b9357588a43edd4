"""Finding a profile by the name that its rows carry, which is all that a partition gives."""

from contextlib import suppress
from pathlib import Path

from arenalab._errors import InputError, did_you_mean
from arenalab._files import replacing
from arenalab.experiments.home_settings import HomeSettings
from arenalab.experiments.plan import Profile
from arenalab.experiments.profiles.loading import BUILT_IN, load_profile, name_in
from arenalab.warehouse.store import Warehouse


def load_and_remember(home: Path, source: str) -> Profile:
    """Load a profile. From then on, the home finds its file by its name."""
    profile = load_profile(source)
    check_name_is_free(home, profile, source)
    if profile.name not in BUILT_IN:
        with replacing(_link(home, profile.name)) as scratch:
            scratch.symlink_to(Path(source).expanduser().resolve())
    return profile


def check_name_is_free(home: Path, profile: Profile, source: str) -> None:
    """Refuse a second file with the name of one whose rows are stored, as it would replace them.

    A file may be edited or moved, and a copy with the same settings may stand in for it.
    """
    name, first = profile.name, _link(home, profile.name).resolve()
    if not first.is_file() or first.samefile(Path(source).expanduser()):
        return
    stored = Warehouse(home).ledger().find(profile=name, status="published")
    if stored and stored[-1].profile_hash != profile.hash and name_in(first) == name:
        raise InputError(
            f'{source}: the stored rows of the profile "{name}" come from {first}, and this file '
            f'would replace them. Give it another name, as in name = "{name}_2". If it is to take '
            "the place of that file, move that one away."
        )


def load_by_name(home: Path, name: str) -> Profile:
    """A built-in profile, the file that last ran under this name, or one that the settings name."""
    if name in BUILT_IN:
        return load_profile(name)
    link, settings = _link(home, name), HomeSettings.read()
    if link.exists() and (profile := load_profile(str(link.resolve()))).name == name:
        return profile
    for source in (settings.profile, settings.nightly.profile):
        with suppress(InputError):
            if (profile := load_profile(source)).name == name:
                return profile
    known = {*BUILT_IN, *(other.stem for other in link.parent.glob("*.toml"))} - {name}
    raise InputError(
        f'No file is known for the profile "{name}".{did_you_mean(name, known)} For a file '
        "that has never run here, launch the job add_partitions with its full path."
    )


def check_known(home: Path, name: str) -> None:
    """Refuse a name that no profile has had. One whose file is broken or gone has been known."""
    if name not in BUILT_IN and not _link(home, name).is_symlink():
        load_by_name(home, name)


def likely_name(home: Path, source: str) -> str:
    """The name of a profile that cannot be loaded: the last that its file had, or the file's."""
    file = Path(source).expanduser()
    links = [link for link in home.glob("profile_links/*.toml") if link.resolve() == file.resolve()]
    return max(links, key=lambda link: link.lstat().st_mtime, default=file).stem


def _link(home: Path, name: str) -> Path:
    return home / "profile_links" / Path(f"{name}.toml").name
