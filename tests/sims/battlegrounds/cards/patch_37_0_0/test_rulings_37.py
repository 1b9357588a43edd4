"""Rulings from Hearthstone Deck Tracker's changelog and Firestone. Results are model-labelled."""

import pytest

import arenalab

ILLIDAN = {"hero": "Illidan Stormrage"}
RULINGS = {
    "a power that acts before combat precedes Illidan's attacks": (
        ILLIDAN | {"board": ["Tad 1/1"]},
        {"hero": "Al'Akir", "board": ["Tad 2/3"]},
        "loss",
    ),
    "a power that deals damage follows them": (
        ILLIDAN | {"board": ["Tad 1/1"]},
        {"power": "Lightning Invocation", "board": ["Tad 1/3"]},
        "tie",
    ),
    "a trinket hears of an attack after its deaths": (
        {
            "board": ["Razorfen Geomancer 1/3 taunt", "Sanguine Champion 1/1"],
            "trinkets": ["Jar o' Gems"],
        },
        {"board": ["Tad 1/10"]},
        "win",
    ),
    "a minion that is Reborn at its threshold has reached it": (
        {"board": ["golden Scarlet Survivor 6/6 reborn"]},
        {"board": ["Tad 6/18"]},
        "tie",
    ),
    "one that is Reborn below it has not": (
        {"board": ["Scarlet Survivor 6/6 reborn"]},
        {"board": ["Tad 6/10"]},
        "loss",
    ),
    "one that is made golden has": (
        {"board": ["Scarlet Survivor 3/3"], "trinkets": ["Yu'lon Sticker"]},
        {"board": ["Tad 9/12"]},
        "tie",
    ),
}


@pytest.mark.parametrize("ruling", RULINGS)
def test_a_ruling_holds_from_either_seat(ruling):
    first, second, result = RULINGS[ruling]
    mirrored = {"win": "loss", "loss": "win"}.get(result, result)
    for player, opponent, expected in ((first, second, result), (second, first, mirrored)):
        sides = {"player": {"tier": 1} | player, "opponent": {"tier": 1} | opponent}
        assert getattr(arenalab.odds({"patch": "37.0.0", **sides}, battles=200), expected) == 1
