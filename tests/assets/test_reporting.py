import base64
import re

import dagster as dg
import pytest

from arenalab.assets.keys import asset_key
from arenalab.pipelines.definitions import definitions
from tests.commands import SMOKE_DAY


@pytest.mark.parametrize("game", ["nethack", "battlegrounds"])
def test_the_report_runs_last_in_each_game(game):
    graph, report = definitions.resolve_asset_graph(), dg.AssetKey([game, "report"])
    in_job = set(definitions.resolve_job_def(game).asset_layer.executable_asset_keys)
    in_job.discard(dg.AssetKey("recorded_reviews"))  # of no run, and so in no report
    assert report in in_job
    assert in_job <= dg.AssetSelection.assets(report).upstream().resolve(graph)


def test_model_and_result_assets_show_their_plot(smoke_home):
    assets = [
        *("nethack_online_models", "nethack_offline_models", "nethack_model_scores"),
        *("nethack_results", "nethack_action_shares", "battlegrounds_online_models"),
        *("battlegrounds_turn_results", "battlegrounds_lobby_results"),
    ]
    with dg.DagsterInstance.from_config(str(smoke_home / "dagster")) as instance:
        for asset in assets:
            shown = instance.get_latest_materialization_event(asset_key(asset))
            assert shown.asset_materialization.partition == f"smoke/{SMOKE_DAY}/0"
            head, image = shown.asset_materialization.metadata["plot"].value.rsplit(",", 1)
            assert re.fullmatch(r"!\[.+\]\(data:image/png;base64", head)
            assert base64.b64decode(image.rstrip(")")).startswith(b"\x89PNG")
