"""Stored models that are modules of the user's, and the code of a profile that they need."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from arenalab.experiments.plan import Profile
from arenalab.experiments.user_code import UserCode
from arenalab.learning.model_file import MODEL_FORMAT, module_code

if TYPE_CHECKING:
    from arenalab.learning.module_file import Trusted


def code_for(profile: Profile, file: Path) -> list[UserCode]:
    """The code that the profile names and that the model's classes come from."""
    if not (needed := module_code(file)):
        return []
    trained_by = MODEL_FORMAT.read_header(file)["config"].get("algorithm")
    own = [code for code in profile.user_code if code.target == trained_by]
    return own or [code for code in profile.user_code if {*needed} & {*code.modules}]


def is_as_trained(profile: Profile, file: Path) -> bool:
    """Whether it needs no code, or the profile names the very code that trained it."""
    if not module_code(file):
        return True
    recorded = MODEL_FORMAT.read_header(file)["lineage"].get("user_code")
    return recorded in {code.hash for code in code_for(profile, file)}


def trust(named: Iterable[UserCode]) -> "Trusted":
    """Import this code, and let a model be built from it."""
    from arenalab.learning.module_file import Trusted

    modules: list[str] = []
    for code in named:
        code.load()
        modules += code.modules
    return Trusted(modules)
