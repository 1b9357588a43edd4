import pytest

from arenalab._errors import InputError
from arenalab.experiments.profiles.loading import load_profile
from arenalab.sims.battlegrounds.cards.traits import Tribe
from arenalab.sims.battlegrounds.engine.lobby import Lobby
from arenalab.sims.battlegrounds.engine.minion import Minion, with_printed_stats
from arenalab.sims.battlegrounds.engine.patch import load_patch
from arenalab.sims.battlegrounds.study.changes import changed_patch
from arenalab.sims.battlegrounds.study.settings import Change


@pytest.fixture(scope="module")
def patch():
    return changed_patch(
        Change(
            minions={
                "hydra": {"attack": 1, "tier": 5},
                "Alleycat": {"present": False},
                "Tabbycat": {"present": True},
            },
            heroes={"Rafaam": {"health": 12, "power_cost": 4}, "Patches": {"power_cost": 1}},
            rules={"starting_health": 30, "first_gold": 5, "tavern_size": [7] * 6},
        )
    )


def test_stats_change_on_both_sides_of_the_card_and_not_in_the_unchanged_game(patch):
    def stats(patch, golden):
        return with_printed_stats(patch, Minion("Cave Hydra", golden=golden))[1:3]

    assert (stats(patch, False), stats(patch, True)) == ((1, 4), (2, 8))
    assert stats(load_patch(), False) == (2, 4)


def test_the_pool_follows_tier_and_presence(patch):
    names = ("Cave Hydra", "Alleycat", "Tabbycat")
    for tribes, copies in ((Tribe.ALL, [9, 0, 16]), (Tribe.MECH, [0, 0, 0])):
        lobby = Lobby(0, tribes=tribes, patch=patch)
        assert [lobby.copies_in_pool(name) for name in names] == copies


def test_rules_and_heroes_change(patch):
    seats = Lobby(0, seats=3, hero_choices=0, patch=patch).seats
    assert (seats[0].gold, len(seats[0].tavern)) == (5, 7)
    for seat, hero in zip(seats, ("Arch-Villain Rafaam", "Patchwerk", "Ysera"), strict=True):
        seat.set_hero(hero)
    assert [seat.health for seat in seats] == [12, 45, 30]
    assert seats[0].c.power_cost == 4


def test_no_power_undoes_a_change(patch):
    for hero in patch.cards:
        if hero.type == "hero":
            (seat,) = Lobby(0, seats=1, hero_choices=0, tribes=Tribe.ALL, patch=patch).seats
            seat.set_hero(hero.name)
            assert seat.health == hero.health
    seat.set_hero("Patches the Pirate")
    seat.use_power()
    assert (seat.gold, seat.c.power_cost) == (4, 1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("changes.A.minions.'Cave Hidra'.tier = 2", 'changes.A: minions: no .* mean "Cave Hydra"'),
        ("changes.a.minions.Patchwerk.tier = 2", '"Patchwerk" is a hero, not a minion'),
        ("changes.a.minions = { hydra.tier = 2, 'Cave Hydra'.tier = 3 }", "is named twice"),
        ("changes.a.minions.Alleycat.atack = 2", 'unknown key "atack". Did you mean "attack"'),
        ("changes.a.minions.Alleycat.tier = 7", "alleycat.tier: .* less than or equal to 6"),
        ("changes.a.heroes.Patchwerk.power_cost = 1", "is passive"),
        ("changes.a.rules.minion_price = 2", 'Did you mean "minion_cost"'),
        ("changes.a.rules.upgrade_cost = [5, 7]", "each of tiers 1 to 5, not 2"),
        ("changes.Unchanged.rules.max_gold = 9", "Give the change another name"),
        ("forced_heroes = ['Patchwork']", 'study: forced_heroes: no .* mean "Patchwerk"'),
        (
            "forced_heroes = ['Ysera', 'Flurgl']\nchanges.a.rules.tribes_in_lobby = 1",
            "changes.a: forced_heroes: they need 2 tribes, and a lobby has 1",
        ),
        ("lobbies = 0\nchanges.a.rules.max_gold = 9", "at least 2 lobbies, not 0"),
    ],
)
def test_a_profile_is_refused_with_the_cause(tmp_path, line, message):
    (file := tmp_path / "mine.toml").write_text(f"[battlegrounds.study]\n{line}")
    with pytest.raises(InputError, match=message):
        load_profile(str(file))
