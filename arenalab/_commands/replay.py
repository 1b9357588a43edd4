"""Show a stored episode step by step, or check that it plays the same again.

examples:
  arenalab sql "SELECT episode_id FROM episodes WHERE outcome = 'death' LIMIT 1"
  arenalab replay 3f2a9c41d07be685
  arenalab replay 3f2a9c41d07be685 --verify
  arenalab replay 3f2a9c41d07be685 --gif fight.gif
"""

import argparse
import sys
from pathlib import Path

from arenalab._outputs import output_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("episode_id", metavar="EPISODE_ID", help="from the table episodes")
    parser.add_argument("--verify", action="store_true", help="only compare every step")
    parser.add_argument("--gif", type=Path, metavar="FILE", help="write an animation, not text")


def execute(given: argparse.Namespace) -> int:
    """The warehouse holds no pictures, so both forms play the seed and the actions again."""
    from arenalab.sims.pictures import captioned, draw_text, write_gif
    from arenalab.sims.replay import replay
    from arenalab.warehouse.home import find_home, refuse_own_path
    from arenalab.warehouse.reading.lookup import find_episode
    from arenalab.warehouse.store import Warehouse

    if given.gif:
        refuse_own_path(find_home(), given.gif.expanduser())
        given.gif = output_file(given.gif, "gif")
    scenario, episode = find_episode(Warehouse(), given.episode_id.strip().lower())
    (summary,), spec = episode.summaries.to_pylist(), episode.spec
    screens = []
    with scenario.open(1) as simulator:
        old, new = spec.engine_version, simulator.spec.engine_version
        cause = f" It was played in engine {old}, and this is {new}." * (old != new)
        for frame in replay(simulator, episode):
            if frame.difference:
                print(f"arenalab: the replay differs: {frame.difference}.{cause}", file=sys.stderr)
                return 1
            if given.gif:
                acted = frame.action is not None and spec.vocabulary.actions[frame.action].name
                caption = f"{frame.t}: {acted or summary['outcome']}"
                screens.append((simulator.screen_text(0), caption))
            elif not given.verify:
                print(f"--- step {frame.t} ---\n{simulator.render(0)}")
                if frame.action is not None:
                    name = spec.vocabulary.actions[frame.action].name
                    print(f"> {name} (reward {frame.reward:g})\n")
    if given.gif:
        pictures = (captioned(draw_text(text, *simulator.screen), line) for text, line in screens)
        write_gif(given.gif, pictures)
        print(f"Wrote {len(screens)} frames to {given.gif}.")
    print(
        f"{spec.scenario}, seed {summary['seed']}, against {summary['opponent']}: "
        f"{summary['outcome']} after {summary['steps']} actions. Every step is as stored."
    )
    return 0
