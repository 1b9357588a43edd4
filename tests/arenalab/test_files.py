import pytest

from arenalab._files import replacing


@pytest.mark.parametrize("make", ["touch", "mkdir"])
def test_a_replacement_appears_whole_or_leaves_nothing(tmp_path, make):
    def write(divisor):
        with replacing(tmp_path / "target") as scratch:
            getattr(scratch, make)()
            return 1 / divisor

    with pytest.raises(ZeroDivisionError):
        write(0)
    assert list(tmp_path.iterdir()) == []
    write(1)
    assert list(tmp_path.iterdir()) == [tmp_path / "target"]
