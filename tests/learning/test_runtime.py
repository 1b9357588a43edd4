import pytest
import torch

from arenalab._errors import InputError
from arenalab.learning.runtime import training_on
from arenalab.learning.settings import OnlineSettings


def test_a_card_without_kernels_is_passed_over_by_auto_and_refused_by_name(monkeypatch, caplog):
    def no_kernel(*shape, device):
        raise RuntimeError("CUDA error: no kernel image is available\nFor debugging, ...")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch, "ones", no_kernel)
    with training_on(OnlineSettings(device="auto"), 0) as device:
        assert device == "cpu"
    assert "no kernel image" in caplog.text
    refused = pytest.raises(InputError, match='on "cuda": CUDA error: no kernel image')
    with refused, training_on(OnlineSettings(device="cuda"), 0):
        pass
