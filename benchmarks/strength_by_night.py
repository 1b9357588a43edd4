"""A home's champions night by night, as a table and as the README's chart.

    python -m benchmarks.strength_by_night [--profile climb] [--seed 0] [--home DIR] [--figure FILE]

It plays nothing. Margins are 95% intervals. A gain is the champion's score less that of the first
night's champion, paired by evaluation seed. In `dungeon` an escape counts as a win.
"""

import argparse
from pathlib import Path

import pandas as pd

import arenalab
from arenalab.analysis.charts.drawing import panels, styled
from arenalab.analysis.charts.palette import INK
from arenalab.analysis.charts.strength import mark_expert

QUERY = """
WITH held AS (
    SELECT
        replace(scenario, 'value_network', 'lobby') AS scenario, model_id,
        dense_rank() OVER (ORDER BY day) AS night
    FROM ratings WHERE profile = $profile AND run_seed = $seed AND policy = 'champion'
), played AS (
    SELECT DISTINCT ON (scenario, policy, model_id, seed)
        scenario, policy, model_id, seed,
        coalesce(
            (details ->> 'place')::INT,
            100 * (outcome = 'win' OR scenario = 'dungeon' AND outcome = 'escaped')::INT
        ) AS score
    FROM episodes
    WHERE profile = $profile AND run_seed = $seed AND purpose = 'evaluation'
        AND outcome <> 'engine_error' AND (game = 'nethack' OR opponent = 'expert')
), scores AS (
    SELECT scenario, night, seed, score FROM held JOIN played USING (scenario, model_id)
)
SELECT
    scenario, own.night, count(*) AS episodes,
    avg(own.score) AS score, margin(own.score) AS score_margin,
    avg(expert.score) AS expert,
    avg(own.score - expert.score) AS lead, margin(own.score - expert.score) AS lead_margin,
    avg(own.score - opening.score) AS gain, margin(own.score - opening.score) AS gain_margin
FROM scores AS own
JOIN (FROM scores WHERE night = 1) AS opening USING (scenario, seed)
JOIN (FROM played WHERE policy = 'expert') AS expert USING (scenario, seed)
GROUP BY scenario, own.night
ORDER BY scenario = 'lobby', scenario DESC, own.night
"""


def print_table(rows: pd.DataFrame) -> None:
    print("| Scenario | Night | Episodes | Win % or place | Less the expert's | Gain |")
    print("|---" * 6 + "|")
    for row in rows.itertuples():
        digits = 2 if row.scenario == "lobby" else 1
        score = f"{row.score:.{digits}f} ± {row.score_margin:.{digits}f}"
        lead = f"{row.lead:+.{digits}f} ± {row.lead_margin:.{digits}f}"
        gain = f"{row.gain:+.{digits}f} ± {row.gain_margin:.{digits}f}"
        print(f"| `{row.scenario}` | {row.night} | {row.episodes:,} | {score} | {lead} | {gain} |")


def draw(rows: pd.DataFrame, file: Path) -> None:
    with styled():
        figure, places = panels(rows["scenario"].nunique(), 2.7)
        for axes, (scenario, own) in zip(places, rows.groupby("scenario", sort=False), strict=True):
            axes.errorbar(own["night"], own["score"], own["score_margin"], color=INK, marker="o")
            mark_expert(axes, own["expert"].iloc[-1])
            axes.set(xlabel="Night", xticks=own["night"])
            if scenario == "lobby":
                axes.set(title="Battlegrounds", ylabel="Mean place among experts", ylim=(4.9, 1))
            else:
                counted = "Wins and escapes, %" if scenario == "dungeon" else "Champion's win %"
                axes.set(title=f"NetHack {scenario}", ylabel=counted)
            axes.grid(axis="y")
        figure.savefig(file, dpi=130)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--profile", default="climb")
    parser.add_argument("--seed", type=int, default=0, help="the run seed")
    parser.add_argument("--home", type=Path, help="default: as for `arenalab run`")
    parser.add_argument("--figure", type=Path, help="where to save the chart")
    given = parser.parse_args()
    with arenalab.connect(given.home) as warehouse:
        rows = warehouse.execute(QUERY, {"profile": given.profile, "seed": given.seed}).df()
    if rows.empty:
        parser.error(f"the home has no champion of {given.profile} with seed {given.seed}")
    print_table(rows)
    if given.figure:
        draw(rows, given.figure)


if __name__ == "__main__":
    main()
