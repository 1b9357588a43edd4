"""A fight in the dungeon that the champion won and the expert lost, played again as animations."""

import base64
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from arenalab._errors import InputError
from arenalab.sims.nethack.dungeon.screen import CLOSE_UP, close_ups
from arenalab.sims.pictures import captioned, draw_text, write_gif
from arenalab.sims.replay import replay
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.reading.lookup import find_episode
from arenalab.warehouse.store import Warehouse
from arenalab.warehouse.tables.queries import fetch_rows, scratch_database

# A death is plainer to see than a timeout, and about 16 actions are neither over at once nor dull.
_PAIRS = """
    WITH fights AS (FROM episodes WHERE scenario = $scenario AND outcome <> 'engine_error')
    SELECT
        own.episode_id AS champion, expert.episode_id AS expert, own.outcome = 'win' AS won,
        own.opponent AS foe, own.details ->> 'role' AS role, own.details ->> 'depth' AS depth
    FROM fights AS own JOIN fights AS expert USING (seed)
    WHERE own.model_id = $model_id AND (expert.policy, expert.variant) = ('expert', 'default')
        AND 'win' IN (own.outcome, expert.outcome)
        AND list_has_any([own.outcome, expert.outcome], ['death', 'timeout'])
    QUALIFY 1 = row_number() OVER (PARTITION BY seed ORDER BY own.episode_id)
    ORDER BY expert.outcome <> 'death', abs(own.steps - 16) + abs(expert.steps - 16), seed"""


def shown_fight(store: Warehouse, challenge: dict[str, Any]) -> dict[str, Any]:
    """The fight of a row of `report_titles`, or else the `reason` that there is none to show."""
    try:
        pairs = _pairs(store, challenge)
        if not (won := [pair for pair in pairs if pair["won"]]):
            return {"reason": "The champion won no evaluation fight that the expert lost."}
        plays = {side: _screens(store, won[0][side]) for side in ("champion", "expert")}
    except InputError as error:
        return {"reason": str(error)}
    length = max(map(len, plays.values()))
    gifs = {side: _gif(screens, length) for side, screens in plays.items()}
    return won[0] | {"gifs": gifs, "such": len(won), "reverse": len(pairs) - len(won)}


def _pairs(store: Warehouse, challenge: dict[str, Any]) -> list[dict[str, Any]]:
    """The evaluation fights that one of the two won and the other failed, best to watch first."""
    if (day := challenge["evaluated_on"]) is None:
        raise InputError("The champion has no fresh evaluation.")
    run = Partition(day=day, profile=challenge["profile"], run_seed=challenge["run_seed"])
    batch = store.ledger().published(run).get("nethack_evaluation_episodes")
    if not (files := batch and batch.files_of("episodes")):
        raise InputError(f"The evaluation fights of {day} are not stored.")
    with scratch_database(episodes=store.verified(files)) as connection:
        return fetch_rows(connection, _PAIRS, {k: challenge[k] for k in ("scenario", "model_id")})


def _screens(store: Warehouse, episode_id: str) -> list[tuple[str, str]]:
    """Each moment's text, and its caption."""
    scenario, episode = find_episode(store, episode_id)
    actions, outcome = episode.spec.vocabulary.actions, episode.summaries["outcome"][0].as_py()
    texts, captions = [], []
    with scenario.open(1) as simulator:
        for frame in replay(simulator, episode):
            if frame.difference:
                raise InputError(f"This engine plays episode {episode_id} differently.")
            texts.append(simulator.screen_text(0))
            acted = outcome if frame.action is None else actions[frame.action].name
            captions.append(f"{frame.t}: {acted}")
    return list(zip(close_ups(texts), captions, strict=True))


def _gif(screens: list[tuple[str, str]], length: int) -> str:
    """As a `data:` address. The shorter fight rests at its end, so that both loop in step."""
    pictures = [captioned(draw_text(text, *CLOSE_UP), caption) for text, caption in screens]
    with TemporaryDirectory() as folder:
        write_gif(
            path := Path(folder, "fight.gif"), pictures + pictures[-1:] * (length - len(pictures))
        )
        return f"data:image/gif;base64,{base64.b64encode(path.read_bytes()).decode()}"
