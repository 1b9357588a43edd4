"""The real tables and views in memory, for rows whose right answers are known."""

import json
from datetime import date
from itertools import count

import duckdb
import pyarrow as pa

from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.tables.queries import fetch, fetch_rows, read_sql
from arenalab.warehouse.tables.schema import CHECK, declarations, tables

RUN = Partition(day=date(2026, 1, 1), profile="test", run_seed=0)
_BLANKS = {"VARCHAR": "", "JSON": "{}", "BOOLEAN": False}


class MadeUp:
    def __init__(self):
        self.connection = duckdb.connect(config={"temp_directory": ""})
        self.connection.execute(read_sql("macros"))
        for declared in (*declarations("tables"), *declarations("views")):
            self.connection.execute(CHECK.sub("", declared.sql))  # blanks would fail them
        self.connection.execute("CREATE VIEW run_episodes AS FROM episodes")
        self.connection.execute("CREATE VIEW run_steps AS FROM steps")
        self._numbers = count()

    def add(self, table, rows, **shared):
        """Required columns that are not given are the run's, or blank."""
        shape = tables()[table]
        blanks = {
            name: [] if shape.types[name].endswith("[]") else _BLANKS.get(shape.types[name], 0)
            for name in shape.required
        }
        rows = [blanks | dict(RUN) | {"variant": "default"} | shared | row for row in rows]
        self._insert(table, pa.Table.from_pylist(rows, shape.arrow))

    def play(self, episodes, **shared):
        """Episodes with `actions` by name or id, and `rewards`, become episodes and steps."""
        known = {row["name"]: row["id"] for row in self.ask("SELECT name, id FROM vocabulary")}
        defaults = {"game": "nethack", "scenario": "weapons", "purpose": "evaluation"}
        summaries, steps = [], []
        for episode in (defaults | shared | episode for episode in episodes):
            number = next(self._numbers)
            rewards = episode.get("rewards") or [0] * len(episode.get("actions", [0]))
            actions = [known.get(a, a) for a in episode.get("actions", [0] * len(rewards))]
            name = {"episode_id": str(number)}
            totals = {"seed": number, "steps": len(actions), "total_reward": sum(rewards)}
            details = {"details": json.dumps(episode.get("details", {}))}
            summaries.append(name | totals | episode | details)
            for t, (action, reward) in enumerate(
                [*zip(actions, rewards, strict=True), (None,) * 2]
            ):
                steps.append(name | {"t": t, "action": action, "reward": reward})
        self.add("episodes", summaries)
        self.add("steps", steps)

    def learn_actions(self):
        """Take the real action names of the items scenario."""
        from arenalab.sims.nethack.actions import Actions
        from arenalab.sims.nethack.scenario import PAPER_SCENARIOS

        terms = Actions(PAPER_SCENARIOS["items"]).terms
        self.add("vocabulary", [{"id": i, **vars(t)} for i, t in enumerate(terms)], kind="action")

    def derive(self, table, given=None):
        rows = fetch(self.connection, read_sql(f"results/{table}"), given)
        self._insert(table, rows)

    def ask(self, query):
        return fetch_rows(self.connection, query)

    def _insert(self, table, rows):
        self.connection.register("new_rows", rows)
        self.connection.execute(f"INSERT INTO {table} BY NAME FROM new_rows")
