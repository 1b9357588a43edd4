import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from arenalab.assets.metadata import batch_metadata
from arenalab.warehouse.ledger.batches import SHARED, Batch
from arenalab.warehouse.store import Warehouse


@pytest.mark.parametrize(
    ("defender", "gain", "sentence"),
    [
        (None, None, "ppo (a1) took the title with no duel"),
        ("b2", 0.5, "took the title: it gained +0.5 ± 0.2 a game over 1,200 paired games"),
        ("b2", 0.1, "kept the title: the challenger gained +0.1 ± 0.2 a game"),
        ("b2", -0.5, "so it was clearly worse"),
    ],
)
def test_a_sentence_says_why_the_champion_holds_its_title(home, defender, gain, sentence):
    row = {"scenario": "items", "policy": "ppo", "model_id": "a1", "defender_id": defender}
    row |= {"gain": gain, "gain_margin": gain and 0.2, "promoted": gain in (None, 0.5)}
    (file := home / "data/champions/one.parquet").parent.mkdir(parents=True)
    pq.write_table(pa.Table.from_pylist([row | {"paired_episodes": 1200}]), file)
    batch = Batch.model_construct(partition=SHARED, files=("data/champions/one.parquet",))
    assert sentence in batch_metadata(Warehouse(), batch, "champions")["items"].value
