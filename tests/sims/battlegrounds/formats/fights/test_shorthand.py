"""What players type in haste, and which patch a fight is of."""

import json

import pytest

import arenalab
from arenalab._commands.main import main
from arenalab._errors import InputError
from arenalab.sims.battlegrounds.formats.fights.fight import parse_fight, read_fights
from arenalab.sims.battlegrounds.formats.fights.minions import short_form
from arenalab.sims.battlegrounds.formats.fights.position import parse_position


def fight(board, other=(), **keys):
    return {"player": {"tier": 1, "board": board}, "opponent": {"tier": 1, "board": other}, **keys}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("gold Alleycat 2/2 DS wf", ["golden Alleycat 2/2 divine shield windfury"]),
        ("Wolf Pup 1/1 venom", ["Wolf Pup 1/1 venomous"]),
        ("{name: Tabbycat, keywords: [ds]}", ["Tabbycat divine shield"]),
        ("Alleycat 1,008/1,014, Rat Pack", ["Alleycat 1008/1014", "Rat Pack"]),
        ("'Alleycat 1,008/1,014'", ["Alleycat 1008/1014"]),
        ("{name: Alleycat, attack: 1,008, health: 1,014}", ["Alleycat 1008/1014"]),
        ("Alleycat 1/1, 200/200 taunt", ["Alleycat 1/1", "Plant 200/200 taunt"]),
        ("Foe Reaper 4000, 200/200", ["Foe Reaper 4000", "Plant 200/200"]),
        ("Wolf Pup, {attack: 5, health: 5}", ["Wolf Pup", "Blood Golem 5/5"]),
        ("Tad with Golemancy, Hostility, Tad", ["Tad with Golemancy and Hostility", "Tad"]),
        ("'Tad with Golemancy, and Hostility'", ["Tad with Golemancy and Hostility"]),
        ("Alleycat, Bronze Warden -reborn", ["Alleycat", "Bronze Warden divine shield"]),
        ("Alleycat, Bronze Warden no ds", ["Alleycat", "Bronze Warden reborn"]),
        ("Alleycat - reborn", ["Alleycat reborn"]),
    ],
)
def test_a_plain_meaning_is_understood(tmp_path, typed, meant):
    file = tmp_path / "fight.yaml"
    file.write_text(f"player: {{tier: 1, board: [{typed}]}}\nopponent: {{tier: 1, board: []}}")
    if "Tabbycat" in typed:
        file.write_text(f"{file.read_text()}\npatch: 20.0.2")
    assert list(map(short_form, read_fights(file)[0].player.board)) == meant


@pytest.mark.parametrize(
    "mark", ["-reborn", "\N{MINUS SIGN}taunt", "no divine shield", "!ds", "non-golden", "-plants"]
)
def test_what_a_minion_lacks_cannot_be_taken_away(mark):
    with pytest.raises(InputError, match=r"Alleycat has no .* to take away"):
        parse_fight(fight([f"Alleycat {mark}"]), "fight")


def test_gold_is_still_part_of_a_name():
    keys = {"turn": 1, "tier": 1, "tavern": [], "hand": ["Gold Coin", "gold Goldgrubber"]}
    hand = parse_position(keys, "position").fight.player.hand
    assert list(map(short_form, hand)) == ["Gold Coin", "golden Goldgrubber"]


@pytest.mark.parametrize("patch", ["20.0.2", "37.0.0"])
def test_a_nameless_minion_fights_with_its_stats_alone(patch):
    odds = arenalab.odds(fight(["5/5 taunt"], ["4/5"], patch=patch), battles=10, best_order=True)
    assert (odds.win, odds.damage_dealt) == (1, 2)
    assert odds.patch == odds.best_order.odds.patch == patch


def test_the_cards_tell_the_patch_or_the_fight_is_refused(tmp_path, capsys):
    file = tmp_path / "fight.yaml"
    sides = "player: {{tier: 6, board: [{}]}}\nopponent: {{tier: 6, board: [Goldrinn]}}"
    for card, patch in (("Kaboom Bot, Alleycat", "20.0.2"), ("Wolf Pup", "37.0.0")):
        file.write_text(sides.format(card))
        assert main(["odds", str(file), "--battles", "10"]) == 0
        assert f"patch {patch}" in capsys.readouterr().out
    file.write_text(sides.format("Ghastcoiler"))
    assert main(["odds", str(file)]) == 2
    assert "Add `patch: 20.0.2` or `patch: 37.0.0`" in capsys.readouterr().err


def test_the_cards_of_a_files_other_fights_tell_the_patch_if_they_agree(tmp_path):
    def read(*fights):
        (tmp_path / "fights.json").write_text(json.dumps([*fights, fight(["Ghastcoiler"])]))
        return read_fights(tmp_path / "fights.json")[-1].patch.version

    old, new = fight(["Rat Pack"]), fight(["Wolf Pup"])
    assert (read(old), read(new)) == ("20.0.2", "37.0.0")
    for others in ([old, new], [new | {"patch": "37.0.0"}]):
        with pytest.raises(InputError, match="more than one patch"):
            read(*others)
