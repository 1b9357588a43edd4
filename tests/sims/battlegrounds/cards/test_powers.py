"""A test for every hero. Each expected value is read off the power's text."""

import re
from itertools import pairwise

import pytest

from arenalab.sims.battlegrounds.cards.traits import (
    BATTLECRY,
    DIVINE_SHIELD,
    DRAGON,
    MURLOC,
    PIRATE,
    REBORN,
    TICKET,
    Keyword,
    Tribe,
)
from arenalab.sims.battlegrounds.engine.lobby import Kind, in_tavern
from arenalab.sims.battlegrounds.engine.minion import Minion
from arenalab.sims.battlegrounds.engine.patch import load_patch
from tests.sims.battlegrounds.engine.seating import (
    WALL,
    bonus,
    can,
    facts,
    names,
    next_turn,
    rival,
    sit,
    stats,
    tiers,
)

SEEDS = range(20)
THREE_TOKENS = ["Tabbycat", "Imp", "Microbot"]


def result_of_combat(seat):
    next_turn(seat)
    return seat.c.last_result


def cat(attack, health, keywords=None):
    return Minion("Tabbycat", attack, health, keywords=keywords)


def test_every_hero_has_a_test():
    for hero in load_patch().names("hero"):
        slug = "_".join(re.findall("[a-z]+", hero.lower().replace("'", "")))
        assert any(name.startswith(f"test_{slug}_") for name in globals()), hero


@pytest.mark.parametrize(
    ("hero", "cost"),
    [
        ("Arch-Villain Rafaam", 1),
        ("C'Thun", 2),
        ("Captain Eudora", 1),
        ("Dinotamer Brann", 1),
        ("Lich Baz'hial", 0),
        ("Patches the Pirate", 3),
        ("Y'Shaarj", 2),
    ],
)
def test_a_power_costs_its_price_and_works_once_a_turn(hero, cost):
    seat = sit(hero, gold=cost)
    seat.use_power()
    assert seat.c.gold == 0
    seat.c.gold = 10
    assert not can(seat, Kind.POWER)
    next_turn(seat)
    assert can(seat, Kind.POWER)


def test_a_passive_or_unaffordable_power_cannot_be_pressed():
    assert not can(sit("Deathwing"), Kind.POWER)
    assert not can(sit("C'Thun", gold=1), Kind.POWER)


def test_a_f_kay_skips_two_turns_then_discovers_two_of_tier_three():
    seat = sit("A. F. Kay", gold=None)
    assert seat.c.gold == 0
    next_turn(seat)
    assert seat.c.gold == 0
    next_turn(seat)
    seat.choose()
    seat.choose()
    assert tiers(seat, seat.hand) == [3, 3]
    assert seat.c.gold == 5


def test_alakir_gives_the_leftmost_minion_a_shield_for_the_combat():
    seat = sit("Al'Akir", board=["Tabbycat"], against=["Tabbycat"])
    assert result_of_combat(seat) == 1
    assert not seat.board[0].has(DIVINE_SHIELD)


def test_alakir_gives_windfury_and_taunt_too():
    for seed in SEEDS:
        # Two swings clear the enemy before the 1/1 behind can be hit, so both survive.
        board = [cat(5, 5), "Imp", Minion("Microbot", 0, 1)]
        seat = sit("Al'Akir", board=board, against=[cat(4, 1), cat(4, 1)], seed=seed)
        next_turn(seat)
        assert seat.c.last_damage == 1 + 3
        # The enemy attacks first here, and must spend itself on the taunt.
        enemy = [cat(1, 1), Minion("Imp", 0, 1), Minion("Microbot", 0, 1)]
        seat = sit("Al'Akir", board=[cat(5, 5), Minion("Imp", 0, 1)], against=enemy, seed=seed)
        next_turn(seat)
        assert seat.c.last_damage == 1 + 2


def test_alexstrasza_discovers_two_dragons_at_tier_five():
    seat = sit("Alexstrasza", tier=3)
    seat.upgrade()
    assert not seat.choices
    seat.c.gold = 10
    seat.upgrade()
    seat.choose()
    seat.choose()
    assert [DRAGON in facts(seat, card).tribes for card in seat.hand] == [True, True]


def test_aranna_starseeker_has_seven_offers_after_five_refreshes():
    seat = sit("Aranna Starseeker")
    sizes = []
    for _ in range(6):
        seat.refresh()
        sizes.append(len(seat.tavern))
    assert sizes == [3, 3, 3, 3, 7, 7]
    next_turn(seat)
    assert len(seat.tavern) == 7


def test_arch_villain_rafaam_gets_a_plain_copy_of_the_first_kill():
    enemy = [Minion("Alleycat", 9, 9, golden=True, keywords=Keyword.TAUNT), Minion("Imp", 0, 1)]
    seat = sit("Arch-Villain Rafaam", board=[WALL], against=enemy)
    next_turn(seat)
    assert seat.hand == []
    seat.use_power()
    next_turn(seat)
    assert [card[:4] for card in seat.hand] == [("Alleycat", 1, 1, False)]


def test_cthun_repeats_once_more_after_each_use():
    seat = sit("C'Thun", board=["Tabbycat"])
    seen = []
    for used in (True, True, False, True):
        if used:
            seat.use_power()
        next_turn(seat)
        seen += stats(seat.board)
    assert seen == [(2, 2), (4, 4), (4, 4), (7, 7)]


def test_captain_eudora_finds_a_golden_minion_on_every_fifth_dig():
    seat = sit("Captain Eudora", tier=2)
    held = []
    for _ in range(10):
        seat.use_power()
        held.append(len(seat.hand))
        next_turn(seat)
    assert held == [0, 0, 0, 0, 1, 1, 1, 1, 1, 2]
    assert all(card.golden and facts(seat, card).tier <= 2 for card in seat.hand)


def test_captain_hooktusk_trades_a_minion_for_one_of_two_a_tier_lower():
    seat = sit("Captain Hooktusk", board=["Junkbot"])
    seat.use_power(0)
    assert seat.board == []
    assert tiers(seat, seat.choices) == [3, 3]
    seat.choose(1)
    assert tiers(seat, seat.hand) == [3]
    assert seat.lobby.copies_in_pool("Junkbot") == 11


def test_chenvaala_cuts_the_upgrade_by_three_after_three_elementals():
    seat = sit("Chenvaala", hand=["Sellemental", "Alleycat", "Water Droplet", "Molten Rock"])
    costs = []
    for _ in range(4):
        seat.play()
        costs.append(seat.c.upgrade_cost)
    assert costs == [5, 5, 5, 2]


def test_dancin_deryl_gives_two_hats_for_a_sale():
    seat = sit("Dancin' Deryl", board=["Imp"], tavern=["Alleycat"])
    seat.sell()
    assert stats(seat.tavern) == [(3, 3)]


def test_deathwing_gives_two_attack_to_both_sides():
    seat = sit("Deathwing", board=[cat(1, 3)], against=[cat(1, 3)])
    assert stats(seat.board) == [(3, 3)]
    assert result_of_combat(seat) == 0
    assert stats(rival(seat).board) == [(1, 3)]


def test_dinotamer_brann_refreshes_with_battlecries():
    for seed in SEEDS:
        seat = sit("Dinotamer Brann", tier=4, seed=seed)
        seat.use_power()
        assert [offer.has(BATTLECRY) for offer in seat.tavern] == [True] * 5


def test_edwin_vancleef_gives_one_of_each_for_every_minion_bought():
    seat = sit("Edwin VanCleef", board=["Tabbycat"])
    seat.buy()
    seat.buy()
    seat.use_power(0)
    assert stats(seat.board) == [(3, 3)]


def test_elise_starseeker_gets_a_map_of_the_new_tier_that_costs_three():
    seat = sit("Elise Starseeker", tier=2)
    seat.upgrade()
    assert names(seat.hand) == ["Recruitment Map"]
    seat.c.tier, seat.c.gold = 5, 2
    assert not can(seat, Kind.PLAY)
    seat.c.gold = 3
    seat.play()
    assert tiers(seat, seat.choices) == [3, 3, 3]
    assert seat.c.gold == 0


def test_forest_warden_omu_gains_two_gold_on_upgrading():
    seat = sit("Forest Warden Omu", gold=5)
    seat.upgrade()
    assert seat.c.gold == 2


def test_fungalmancer_flurgl_adds_a_murloc_to_the_tavern_for_a_murloc_sold():
    seat = sit("Fungalmancer Flurgl", board=["Imp", "Murloc Scout"], tavern=[])
    seat.sell()
    assert seat.tavern == []
    seat.sell()
    assert [facts(seat, offer).tribes for offer in seat.tavern] == [MURLOC]


def test_george_the_fallen_gives_divine_shield():
    seat = sit("George the Fallen", board=["Tabbycat", "Imp"])
    seat.use_power(1)
    assert [minion.has(DIVINE_SHIELD) for minion in seat.board] == [False, True]


def test_greybough_strengthens_summons_in_combat_only():
    seat = sit("Greybough", hand=["Alleycat"])
    seat.play()
    assert stats(seat.board) == [(1, 1), (1, 1)]
    # The Imp is a 2/3: it kills what Imprisoner left of a 2/5 and lives, and only ties a 3/5.
    frail = Minion("Imprisoner", 3, 1)
    assert result_of_combat(sit("Greybough", board=[frail], against=[cat(2, 5)])) == 1
    assert result_of_combat(sit("Greybough", board=[frail], against=[cat(3, 5)])) == 0


def test_illidan_stormrage_attacks_with_both_ends_before_the_larger_side():
    board = [cat(1, 9), Minion("Imp", 0, 1), Minion("Microbot", 1, 9)]
    taunts = [Minion("Snake", 2, 1, True, Keyword.TAUNT)] * 2
    enemy = [*taunts, *[Minion("Rat", 0, 1, True)] * 2]
    for seed in SEEDS:
        seat = sit("Illidan Stormrage", board=board, against=enemy, seed=seed)
        next_turn(seat)
        assert seat.c.last_damage == 1 + 3


def test_infinite_toki_includes_one_minion_of_a_higher_tier():
    for seed in SEEDS:
        seat = sit("Infinite Toki", tier=2, seed=seed)
        seat.use_power()
        assert len(seat.tavern) == 4
        assert [tier for tier in tiers(seat, seat.tavern) if tier > 2] == [3]


def test_jandice_barov_swaps_a_plain_minion_with_an_offer():
    board = [Minion("Alleycat", 5, 5), Minion("Imp", golden=True)]
    seat = sit("Jandice Barov", board=board, tavern=["Murloc Tidehunter"])
    assert [a.target for a in seat.legal_actions() if a.kind == Kind.POWER] == [0]
    seat.use_power(0)
    assert names(seat.board) == ["Murloc Tidehunter", "Imp"]
    assert [offer[:3] for offer in seat.tavern] == [("Alleycat", 5, 5)]


def test_kaelthas_sunstrider_strengthens_every_third_purchase():
    seat = sit("Kael'thas Sunstrider", tavern=[*THREE_TOKENS, "Rat", "Snake", "Spider"])
    for _ in range(6):
        seat.c.gold = 3
        seat.buy()
    assert stats(seat.hand) == [(1, 1), (1, 1), (3, 3)] * 2


def test_king_mukla_gets_two_bananas_and_gives_everyone_else_one():
    seat = sit("King Mukla", board=["Tabbycat"], seats=4)
    seat.use_power()
    seat.play(target=0)
    seat.end_turn()
    assert stats(seat.board) == [(2, 2)]
    assert rival(seat).hand == []
    next_turn(seat, 2)
    assert [names(player.hand) for player in seat.lobby.seats] == [["Bananas"]] * 4


def test_lich_bazhial_pays_two_health_for_a_coin():
    seat = sit("Lich Baz'hial", gold=3)
    seat.use_power()
    seat.play()
    assert (seat.c.health, seat.c.gold) == (38, 4)


@pytest.mark.parametrize(("backs_the_winner", "coins"), [(True, 3), (False, 0)])
def test_lord_barov_wins_three_coins_for_a_right_guess(backs_the_winner, coins):
    seat = sit("Lord Barov", seats=4)
    seat.use_power()
    first, second = (seat.lobby.seats[seat.c.choices[i].level] for i in range(2))
    assert first.c.opponent == second.index != seat.index
    first.set_board([WALL])
    seat.choose(0 if backs_the_winner else 1)
    next_turn(seat, 2)
    assert names(seat.hand) == ["Gold Coin"] * coins


def test_lord_jaraxxus_strengthens_demons():
    seat = sit("Lord Jaraxxus", board=THREE_TOKENS)
    seat.use_power()
    assert stats(seat.board) == [(1, 1), (2, 2), (1, 1)]


def test_maiev_shadowsong_gets_the_prisoner_after_two_turns_with_one_more_attack():
    seat = sit("Maiev Shadowsong", tavern=["Junkbot"])
    seat.use_power(in_tavern(0))
    assert not can(seat, Kind.BUY)
    seat.refresh()
    next_turn(seat)
    assert (seat.hand, seat.tavern[0].name, len(seat.tavern)) == ([], "Junkbot", 3)
    next_turn(seat)
    assert [card[:3] for card in seat.hand] == [("Junkbot", 2, 5)]
    assert "Junkbot" not in names(seat.tavern)


def test_malygos_replaces_a_minion_or_an_offer_with_another_of_its_tier():
    for seed in SEEDS:
        seat = sit("Malygos", board=["Junkbot"], seed=seed)
        seat.use_power(0)
        assert (tiers(seat, seat.board), "Junkbot" in names(seat.board)) == ([4], False)
        seat = sit("Malygos", tavern=["Maexxna"], seed=seed)
        seat.use_power(in_tavern(0))
        assert (tiers(seat, seat.tavern), "Maexxna" in names(seat.tavern)) == ([6], False)


def test_millhouse_manastorm_pays_two_two_and_one_more():
    seat = sit("Millhouse Manastorm")
    seat.buy()
    assert seat.c.gold == 8
    seat.refresh()
    assert seat.c.gold == 6
    seat.upgrade()
    assert (seat.c.gold, seat.c.upgrade_cost) == (0, 8)


def test_millificent_manastorm_is_offered_stronger_mechs():
    seen = set()
    for seed in SEEDS:
        seat = sit("Millificent Manastorm", seed=seed)
        seen |= {(facts(seat, o).tribes == Tribe.MECH, bonus(seat, o)) for o in seat.tavern}
    assert seen == {(True, (1, 1)), (False, (0, 0))}


def test_mr_bigglesworth_discovers_from_a_dead_warband_with_its_enchantments():
    seat = sit("Mr. Bigglesworth", seats=4)
    rival(seat).set_board([Minion("Alleycat", 7, 8, keywords=DIVINE_SHIELD)])
    rival(seat).c.health = 0
    next_turn(seat)
    seat.choose()
    assert [card[:3] for card in seat.hand] == [("Alleycat", 7, 8)]
    assert seat.hand[0].has(DIVINE_SHIELD)


def test_nzoth_starts_with_a_fish_that_gains_deathrattles_for_the_combat():
    seat = sit("N'Zoth", board=[Minion("Kaboom Bot", 2, 2, keywords=Keyword.TAUNT)])
    assert seat.board[1][:3] == ("Fish of N'Zoth", 1, 1)
    # 2 from the bot, 1 from the fish and two bombs of 4.
    rival(seat).set_board([cat(5, 11)])
    assert result_of_combat(seat) == 0
    rival(seat).set_board([cat(5, 12)])
    assert result_of_combat(seat) == -1
    assert not seat.board[1].has(Keyword.DEATHRATTLE)


def test_nozdormu_refreshes_free_once_a_turn():
    seat = sit("Nozdormu")
    next_turn(seat, 2)
    seat.refresh()
    assert seat.c.gold == 5
    seat.refresh()
    assert seat.c.gold == 4


def test_overlord_saurfang_gives_the_next_purchase_more_attack_each_turn():
    seat = sit("Overlord Saurfang", tavern=THREE_TOKENS)
    seat.use_power()
    seat.buy()
    seat.buy()
    assert stats(seat.hand) == [(2, 1), (1, 1)]
    next_turn(seat)
    seat.use_power()
    next_turn(seat, 3)
    seat.set_tavern(["Rat", "Snake"])
    seat.buy()
    seat.use_power()
    seat.buy()
    assert stats(seat.hand[2:]) == [(1, 1), (6, 1)]


def test_patches_the_pirate_gets_a_pirate_for_less_after_buying_them():
    seat = sit("Patches the Pirate", tavern=["Sky Pirate", "Imp"])
    seat.buy()
    seat.buy()
    seat.use_power()
    assert (seat.c.gold, seat.c.power_cost) == (2, 3)
    assert facts(seat, seat.hand[-1]).tribes == PIRATE
    assert len(seat.hand) == 3


def test_patchwerk_starts_with_55_health():
    assert sit("Patchwerk").c.health == 55


def test_pyramad_gives_four_health():
    seat = sit("Pyramad", board=THREE_TOKENS)
    seat.use_power()
    assert sorted(stats(seat.board)) == [(1, 1), (1, 1), (1, 5)]


def test_queen_wagtoggle_strengthens_one_minion_of_each_tribe():
    seat = sit("Queen Wagtoggle", board=["Imp", "Microbot", "Plant", "Tabbycat", "Rat"])
    seat.use_power()
    assert stats(seat.board[:3]) == [(2, 2), (2, 2), (1, 1)]
    assert sorted(stats(seat.board[3:])) == [(1, 1), (2, 2)]


def test_ragnaros_the_firelord_gets_sulfuras_after_25_kills():
    board = [WALL, Minion("Imp", 1, 1000), Minion("Microbot", 1, 1000)]
    enemy = [Minion("Rat", 0, 1, golden=True)] * 6
    seat = sit("Ragnaros the Firelord", board=board, against=enemy)
    next_turn(seat, 4)
    assert seat.power == "DIE, INSECTS!"
    rival(seat).set_board(enemy[:1])
    next_turn(seat)
    assert seat.power == "Sulfuras"
    seat.end_turn()
    assert stats(seat.board) == [(103, 1003), (1, 1000), (4, 1003)]


def test_rakanishu_gives_stats_equal_to_the_tavern_tier():
    seat = sit("Rakanishu", board=["Tabbycat"], tier=4)
    seat.use_power(0)
    assert stats(seat.board) == [(5, 5)]


def test_reno_jackson_makes_one_minion_golden_in_a_game():
    seat = sit("Reno Jackson", board=[Minion("Murloc Warleader", 5, 3), "Murloc Scout"])
    seat.use_power(0)
    assert seat.board[0].golden
    assert stats(seat.board) == [(8, 6), (5, 1)]
    next_turn(seat)
    assert not can(seat, Kind.POWER)


def test_shudderwock_doubles_the_next_battlecry_of_the_turn_only():
    seat = sit("Shudderwock", hand=["Imp", "Alleycat", "Murloc Tidehunter"])
    seat.use_power()
    for _ in range(3):
        seat.play()
    assert names(seat.board).count("Tabbycat") == 2
    assert names(seat.board).count("Murloc Scout") == 1
    seat = sit("Shudderwock", hand=["Alleycat"])
    seat.use_power()
    next_turn(seat)
    seat.play()
    assert names(seat.board) == ["Alleycat", "Tabbycat"]


def test_silas_darkmoon_trades_three_tickets_for_a_discovery_of_his_tier():
    seat = sit("Silas Darkmoon", tier=4)
    tickets = 0
    while tickets < 3:
        assert "Prize" not in names(seat.hand)
        seat.c.gold = 10
        seat.refresh()
        tickets += seat.tavern[0].has(TICKET)
        seat.set_hand([])
        seat.buy()
    seat.play(names(seat.hand).index("Prize"))
    assert tiers(seat, seat.choices) == [4, 4, 4]


def test_sindragosa_strengthens_frozen_offers():
    seat = sit("Sindragosa", tavern=THREE_TOKENS)
    seat.freeze()
    next_turn(seat)
    assert stats(seat.tavern) == [(3, 2)] * 3
    seat.end_turn()
    assert stats(seat.tavern) == [(3, 2)] * 3


def test_sir_finley_mrrgglton_discovers_a_power():
    seat = sit("Sir Finley Mrrgglton")
    options = names(seat.choices)
    assert [facts(seat, option).type for option in seat.choices] == ["power"] * 3
    seat.choose(2)
    assert (seat.hero, seat.power) == ("Sir Finley Mrrgglton", options[2])


def test_sir_finley_mrrgglton_gets_what_a_power_gives_at_the_start():
    seats = (sit("Sir Finley Mrrgglton", seed=seed) for seed in range(500))
    seat = next(seat for seat in seats if "All Patched Up" in names(seat.choices))
    seat.choose(names(seat.choices).index("All Patched Up"))
    assert seat.c.health == 55


def test_skycapn_kragg_gains_a_gold_for_each_turn_once():
    seat = sit("Skycap'n Kragg")
    next_turn(seat, 2)
    seat.use_power()
    assert seat.c.gold == 5 + 3
    next_turn(seat)
    assert not can(seat, Kind.POWER)


def test_tess_greymane_is_offered_the_last_opponents_warband():
    seat = sit("Tess Greymane", against=[Minion("Junkbot", 9, 9), "Imp"])
    assert not can(seat, Kind.POWER)
    next_turn(seat)
    seat.use_power()
    assert [offer[:3] for offer in seat.tavern] == [("Junkbot", 1, 5), ("Imp", 1, 1)]


def test_the_curator_starts_with_an_amalgam():
    seat = sit("The Curator")
    assert [minion[:3] for minion in seat.board] == [("Amalgam", 1, 2)]
    assert facts(seat, seat.board[0]).tribes == Tribe.ALL


def test_the_great_akazamzarak_discovers_secrets_that_he_does_not_have():
    seat = sit("The Great Akazamzarak")
    for _ in range(8):
        seat.use_power()
        seat.choose()
        next_turn(seat)
    assert sorted(seat.ongoing) == sorted(load_patch().names("secret"))


def test_the_lich_king_gives_reborn_for_one_combat():
    seat = sit("The Lich King", board=["Tabbycat"], against=["Tabbycat"])
    seat.use_power(0)
    assert seat.board[0].has(REBORN)
    assert result_of_combat(seat) == 1
    assert result_of_combat(seat) == 0


def test_the_rat_king_strengthens_purchases_of_a_tribe_that_changes_each_turn():
    one_of_each = ["Rat", "Imp", "Red Whelp", "Water Droplet", "Microbot", "Murloc Scout"]
    seat = sit("The Rat King")
    favoured = []
    for _ in range(10):
        seat.set_hand([])
        seat.set_tavern([*one_of_each, "Sky Pirate"])
        for _ in range(7):
            seat.c.gold = 3
            seat.buy()
        bonuses = [bonus(seat, card) for card in seat.hand]
        assert sorted(bonuses) == [(0, 0)] * 6 + [(2, 2)]
        favoured.append(bonuses.index((2, 2)))
        next_turn(seat)
    assert all(this != following for this, following in pairwise(favoured))


def test_tickatus_discovers_a_better_prize_every_four_turns():
    seat = sit("Tickatus")
    offered = {}
    while seat.lobby.turn <= 20:
        if seat.choices:
            offered[seat.lobby.turn] = [facts(seat, card).prize_tier for card in seat.choices]
        next_turn(seat)
    assert offered == {4: [1] * 3, 8: [2] * 3, 12: [3] * 3, 16: [4] * 3, 20: [4] * 3}


def test_yshaarj_summons_a_minion_of_his_tier_and_keeps_a_copy():
    seat = sit("Y'Shaarj", tier=3)
    seat.use_power()
    next_turn(seat)
    assert (seat.c.last_damage, tiers(seat, seat.hand), seat.board) == (3 + 3, [3], [])
    assert result_of_combat(seat) == 0


def test_yogg_saron_hopes_end_takes_an_offer_with_one_more_of_each():
    seat = sit("Yogg-Saron, Hope's End", tavern=THREE_TOKENS)
    seat.use_power()
    assert stats(seat.hand) == [(2, 2)]
    assert sorted(names(seat.hand + seat.tavern)) == sorted(THREE_TOKENS)


def test_ysera_is_offered_an_extra_dragon():
    seat = sit("Ysera")
    for _ in range(5):
        assert len(seat.tavern) == 4
        assert facts(seat, seat.tavern[-1]).tribes == DRAGON
        seat.refresh()


def test_zephrys_the_great_completes_three_pairs():
    seat = sit("Zephrys, the Great", board=["Alleycat", "Imp"])
    assert not can(seat, Kind.POWER)
    for _ in range(3):
        seat.set_board(["Junkbot", "Imp"])
        seat.set_hand(["Junkbot"])
        seat.use_power()
        assert [(card.name, card.golden) for card in seat.hand] == [("Junkbot", True)]
        next_turn(seat)
    seat.set_board(["Alleycat", "Alleycat"])
    assert not can(seat, Kind.POWER)
