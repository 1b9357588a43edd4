"""Finding published value networks. They travel to workers as the bytes of their files."""

from dataclasses import replace
from functools import partial

from arenalab._errors import InputError
from arenalab.experiments.plan import CHAMPION, Match
from arenalab.experiments.players import searching
from arenalab.experiments.stored_models import PACKAGED, VALUE_NETWORK, packaged_models, use_model
from arenalab.experiments.titles import Contender, ModelKind, Title
from arenalab.sims.battlegrounds.players.search.settings import (
    LoadedSearch,
    SearchSettings,
    ValueSearch,
)
from arenalab.warehouse.ledger.batches import Partition
from arenalab.warehouse.reading.models import model_file
from arenalab.warehouse.store import Stage, Warehouse
from arenalab.warehouse.tables.queries import fetch_rows


def scenario_id() -> str:
    """Networks of one `scenario_id` can meet in a duel, and go on from one another."""
    from arenalab.sims.battlegrounds.engine.patch import DEFAULT_PATCH
    from arenalab.sims.battlegrounds.engine.value.network import FIRST_REVISION

    return f"value-{DEFAULT_PATCH}-{FIRST_REVISION}"


def value_title(store: Warehouse, partition: Partition) -> Title:
    """The packaged network holds it until one of the home's has beaten it."""
    packaged = Contender("mcts", PACKAGED, packaged_models()[VALUE_NETWORK][0], scenario_id())
    kind = ModelKind("battlegrounds", VALUE_NETWORK, [scenario_id()], packaged)
    return Title(store, partition, kind)


def latest_champion(store: Warehouse, profile: str | None = None) -> str:
    """The title holder of this profile, or else of the profile that ran last."""
    query = """
        SELECT model_id FROM champions
        WHERE scenario_id = $scenario_id AND profile = coalesce($profile, profile)
        ORDER BY day DESC, run_seed DESC, profile LIMIT 1"""
    with store.connect() as connection:
        rows = fetch_rows(connection, query, {"scenario_id": scenario_id(), "profile": profile})
    if not rows:
        whose = f"Profile {profile}" if profile else "No profile"
        raise InputError(f"{whose} has {'no' if profile else 'a'} value network in {store.home}.")
    return str(rows[0]["model_id"])


def network_file(store: Warehouse, model_id: str | None) -> bytes:
    """The file of a published value network, or with None of the packaged one."""
    from arenalab.sims.battlegrounds.engine.patch import load_patch
    from arenalab.sims.battlegrounds.engine.value.network import WEIGHTS, Network

    path = WEIGHTS if model_id is None else store.home / model_file(model_id)
    if model_id is not None and not (model_id.isalnum() and path.is_file()):
        raise InputError(
            f'There is no model "{model_id}" in {store.home}. The value networks are the rows of '
            f"`models` whose scenario is {VALUE_NETWORK}."
        )
    file = path.read_bytes()
    Network.from_bytes(file, load_patch(), f"Model {model_id}" if model_id else str(path))
    return file


def with_network(store: Warehouse, stage: Stage, search: SearchSettings) -> SearchSettings:
    """The search with the weights that its `model_id` names."""
    if not isinstance(search, ValueSearch) or isinstance(search, LoadedSearch):
        return search
    if (model_id := search.model_id) == CHAMPION:
        model_id = value_title(store, stage.partition).start(CHAMPION)
    elif model_id:
        network_file(store, model_id)  # refuses an id that is not a value network's
    if model_id is None:
        return search
    file = use_model(store, stage, model_id).read_bytes()
    return LoadedSearch.model_validate(dict(search) | {"model_id": model_id, "file": file})


def with_its_network(store: Warehouse, stage: Stage, match: Match) -> Match:
    """A match of `mcts` with the network that it names, whose id its episodes will carry."""
    if not (isinstance(match.factory, partial) and match.factory.func is searching):
        return match
    search = with_network(store, stage, match.factory.args[0])
    model_id = search.model_id if isinstance(search, LoadedSearch) else None
    player = replace(match.player, model_id=model_id)
    return replace(match, player=player, factory=partial(searching, search))
