"""The Gymnasium ids. Registering them loads no game."""

ENVIRONMENT_IDS = {
    "weapons": "ArenaLab/NetHackWeapons-v0",
    "items": "ArenaLab/NetHackItems-v0",
    "dungeon": "ArenaLab/NetHackDungeon-v0",
    "lobby": "ArenaLab/Battlegrounds-v0",
}


def register() -> None:
    """The environments check their own use. Unwrapped, `action_masks` and the like are at hand."""
    try:
        import gymnasium
    except ImportError:  # The distribution arenalab-fighter does without it.
        return
    for scenario, environment_id in ENVIRONMENT_IDS.items():
        gymnasium.register(
            environment_id,
            entry_point="arenalab._environments:single",
            vector_entry_point="arenalab._environments:batched",
            kwargs={"scenario": scenario},
            order_enforce=False,
            disable_env_checker=True,
        )
