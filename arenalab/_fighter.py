"""The public call that puts a policy into the real game. It needs neither torch nor Gymnasium."""

import os
from collections.abc import Callable
from operator import attrgetter
from pathlib import Path

import numpy as np

from arenalab._errors import InputError, did_you_mean
from arenalab._model_files import model_file
from arenalab.learning.frozen import FrozenModel
from arenalab.learning.packaged import PACKAGED, packaged_file
from arenalab.sims.nethack.fighter.player import NleFighter
from arenalab.sims.nethack.fighter.restraint import restrained
from arenalab.sims.nethack.fighter.senses import Percept
from arenalab.sims.nethack.fighter.terms import vocabulary

_SCENARIO = "dungeon"
_SCRIPTS = ("expert", "baseline")


def nle_fighter(
    policy: str | os.PathLike[str] = PACKAGED, *, home: str | os.PathLike[str] | None = None
) -> NleFighter:
    """A player of the fights in a game of NLE 1.3.0 or MiniHack.

    `policy` is `"packaged"`, the script `"expert"` or `"baseline"`, or a model of the scenario
    `dungeon`: its file, or its `model_id` in the warehouse at `home`.
    """
    if not isinstance(policy, str | os.PathLike):
        raise InputError(
            f"The fighter's policy is a name, a model_id or a model's file, not a "
            f"{type(policy).__name__}. A loaded model can `save` its file."
        )
    if policy in _SCRIPTS:
        return NleFighter(attrgetter(str(policy)))
    return NleFighter(_player_of(_file_of(policy, home)))


def _file_of(policy: str | os.PathLike[str], home: str | os.PathLike[str] | None) -> Path:
    file = model_file(policy, home)
    scenario, _, name = str(policy).rpartition("/")
    if file.is_file():
        return file
    if name == PACKAGED:
        return packaged_file(scenario or _SCENARIO)
    names = (PACKAGED, *_SCRIPTS)
    hint = did_you_mean(str(policy), names) or f" The built-in policies are {', '.join(names)}."
    raise InputError(f'There is no policy or model\'s file "{policy}".{hint}')


def _player_of(file: Path) -> Callable[[Percept], int]:
    model = FrozenModel.load(file)
    if model.spec.vocabulary.id != vocabulary().id:
        raise InputError(
            f'{file} is a model of the scenario "{model.spec.scenario}", with other features and '
            f'actions than the fighter\'s. It needs one that was trained on "{_SCENARIO}".'
        )
    features = np.arange(len(model.spec.vocabulary.features))[None]

    def choose(percept: Percept) -> int:
        return int(model.choose(features, percept.values[None], restrained(percept)[None])[0])

    return choose
