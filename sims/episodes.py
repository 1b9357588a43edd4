"""The episode record that every game logs and every offline learner reads."""

from dataclasses import dataclass

import pyarrow as pa

from arenalab.sims.spec import Spec

SUMMARY_SCHEMA = pa.schema(
    [
        ("seed", pa.int64()),
        ("opponent", pa.string()),
        ("outcome", pa.string()),
        ("steps", pa.int32()),
        ("total_reward", pa.float64()),
        ("details", pa.string()),
    ]
)

STEP_SCHEMA = pa.schema(
    [
        ("t", pa.int32()),
        ("features", pa.list_(pa.int32())),
        ("feature_values", pa.list_(pa.float32())),
        ("legal", pa.list_(pa.int32())),
        ("action", pa.int32()),
        ("reward", pa.float32()),
        ("terminated", pa.bool_()),
        ("truncated", pa.bool_()),
    ]
)


@dataclass(frozen=True)
class Episodes:
    """Whole episodes of one scenario.

    An episode of T actions has T + 1 rows in `steps`, with `t` from 0 to T and no padding in
    the lists. Row t holds observation t, the action taken there and the reward that it earned.
    Row T holds the last observation and no action or reward, and it alone has `terminated` or
    `truncated` set.
    """

    spec: Spec
    summaries: pa.Table
    """One row per episode, in `SUMMARY_SCHEMA`."""
    steps: pa.Table
    """The episodes' rows, in the order of `summaries`, in `STEP_SCHEMA`."""
