"""Setting torch's threads, seed and device for a training, and restoring them afterwards."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from arenalab._errors import InputError
from arenalab.learning.settings import LearnerSettings
from arenalab.sims.seeds import named_seed


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """Use this many CPU threads. Small networks only lose time to more than one or two."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def training_on(settings: LearnerSettings, seed: int) -> Iterator[str]:
    """Seed torch and set its threads. Yields the device."""
    device = _find_device(settings.device)
    with torch_threads(settings.threads), torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(named_seed("weights", seed))
        # Adam's moments for rare terms decay into denormal numbers, on which CPUs are slow.
        torch.set_flush_denormal(True)
        try:
            yield device
        finally:
            torch.set_flush_denormal(False)


def _find_device(name: str) -> str:
    if name == "auto":
        if not torch.cuda.is_available():
            return "cpu"
        if fault := _fault_of("cuda:0"):
            logging.getLogger(__name__).warning("Training on the CPU, as the GPU fails: %s", fault)
        return "cpu" if fault else "cuda:0"
    if name == "cpu":
        return name
    kind, _, index = name.partition(":")
    found = torch.cuda.device_count() if kind == "cuda" else torch.backends.mps.is_available()
    if int(index or 0) >= found:
        raise InputError(f'device: torch finds no "{name}" on this machine. Use "auto" or "cpu".')
    if fault := _fault_of(device := f"{kind}:{index or 0}"):
        raise InputError(f'device: torch cannot compute on "{name}": {fault}. Use "auto" or "cpu".')
    return device


def _fault_of(device: str) -> str | None:
    """Why a small sum fails there. torch also lists a card that its build has no kernels for."""
    try:
        torch.ones(2, device=device).sum().item()
    except RuntimeError as error:
        return str(error).partition("\n")[0]
    return None
