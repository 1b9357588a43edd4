"""Tier 6. Each expected value is read off the card's text."""

from arenalab.sims.battlegrounds.cards.traits import (
    DEATHRATTLE,
    DIVINE_SHIELD,
    POISONOUS,
    TAUNT,
    WINDFURY,
    Tribe,
)
from tests.sims.battlegrounds.cards.minions.rulings import (
    BEAST,
    DEMON,
    DRAGON,
    ELEMENTAL,
    MECH,
    NEUTRAL,
    PIRATE,
    SAME,
    card_facts,
    earned,
    gains,
    playing,
    random_summons,
    seated,
)
from tests.sims.battlegrounds.engine.seating import next_turn
from tests.sims.battlegrounds.engine.sparring import DUMMY, SEEDS, WALL, battle, first_attack


def test_amalgadon_adapts_for_each_type_among_the_other_minions(this, rank):
    def adaptations(seat):
        attack, health = gains(seat)[-1]
        both = attack % 3  # no more than two are +1/+1
        keywords = sum(map(seat.board[-1].has, (TAUNT, DIVINE_SHIELD, WINDFURY, POISONOUS)))
        return (
            both + attack // 3 + (health - both) // 3 + keywords + seat.c.board[3].gained[0].times
        )

    # A keyword that comes twice shows once.
    counts = [adaptations(playing(this, BEAST, "Rat", NEUTRAL, seed=seed)) for seed in SEEDS]
    assert (min(counts), max(counts)) == (1, rank)
    assert playing(this, NEUTRAL).board[-1] == seated(this).board[0]


def test_dread_admiral_eliza_buffs_everyone_when_a_friendly_pirate_attacks(this, rank):
    attack, health = 1 + 2 * rank, 1 + rank
    buffs = first_attack([PIRATE, BEAST, f"{this} 1/1"]).buffs
    assert buffs == [f"{name} {attack}/{health}" for name in (PIRATE, BEAST, "Dread Admiral Eliza")]
    assert len(first_attack([this, BEAST]).buffs) == 2
    assert first_attack([BEAST, this]).buffs == []


def test_foe_reaper_4000_also_damages_its_targets_neighbours(this, rank):
    attack = first_attack([this], ["Imp 0/99", "Rat 0/99 taunt", "Microbot 0/99", DUMMY])
    assert sorted(attack.hits) == [(name, 6 * rank) for name in ("Imp", "Microbot", "Rat")]


def test_gentle_djinni_leaves_another_elemental_and_a_copy_in_the_hand(this, rank):
    for card in random_summons([this], rank):
        assert Tribe.ELEMENTAL in card.tribes
        assert card.name != "Gentle Djinni"
    seat = seated(this, against=[WALL])
    next_turn(seat)
    assert [Tribe.ELEMENTAL in card_facts(name).tribes for name in earned(seat)] == [True] * rank


def test_ghastcoiler_leaves_two_other_deathrattle_minions(this, rank):
    for card in random_summons([this], 2 * rank):
        assert DEATHRATTLE in card.plain.keywords
        assert card.name != "Ghastcoiler"


def test_goldrinn_the_great_wolf_buffs_beasts(this, rank):
    assert first_attack([this, BEAST, DEMON]).buffs == [f"Tabbycat {1 + 5 * rank}/{1 + 5 * rank}"]


def test_imp_mama_summons_a_demon_with_taunt_whenever_it_is_damaged(this, rank):
    assert all(Tribe.DEMON in card.tribes for card in random_summons([this], rank))
    summons = first_attack([this], ["Plant 1/99"]).summons
    assert ["taunt" in summon for summon in summons] == [True] * rank


def test_kalecgos_arcane_aspect_buffs_dragons_after_a_battlecry_minion_is_played(this, rank):
    assert gains(playing("Deck Swabbie", this, DRAGON)) == [(rank, rank), (rank, rank), SAME]
    assert gains(playing(BEAST, this))[0] == SAME


def test_kangors_apprentice_brings_back_the_first_mechs_to_die_as_printed(this, rank):
    mechs = ["Microbot", "golden Guard Bot", "Robosaur", "Damaged Golem", "Micro Machine"]
    printed = ["Microbot 1/1", "Guard Bot 4/6 taunt", "Robosaur 8/8", "Damaged Golem 2/1"]
    # Theirs always attacks the lowest Attack, so ours die from left to right.
    ours = [f"{minion} {place}/1" for place, minion in enumerate([BEAST, *mechs, this], 1)]
    steps = battle(ours, ["Zapp Slywick 100/1000"])
    assert [step.summons for step in steps if step.summons] == [printed[: 2 * rank]]


def test_lieutenant_garr_gains_health_for_each_elemental_after_one_is_played(this, rank):
    assert gains(playing(ELEMENTAL, this, "Sellemental", BEAST))[0] == (0, 3 * rank)
    assert gains(playing(BEAST, this))[0] == SAME


def test_lil_rag_gives_stats_equal_to_the_tier_of_the_elemental_played(this, rank):
    attack, health = zip(*gains(playing("Wildfire Elemental", this, BEAST)), strict=True)
    assert (attack, sum(attack)) == (health, 4 * rank)
    assert gains(playing(BEAST, this)) == [SAME, SAME]


def test_nadina_the_red_gives_dragons_divine_shield(this):
    assert first_attack([this, DRAGON, BEAST]).buffs == [f"{DRAGON} 2/3 taunt divine shield"]


def test_the_tide_razor_leaves_three_pirates(this, rank):
    assert all(Tribe.PIRATE in card.tribes for card in random_summons([this], 3 * rank))


def test_zapp_slywick_attacks_the_lowest_attack_past_taunt(this, rank):
    steps = battle(
        [f"{this} 1/99", BEAST, DEMON, MECH], ["Rat 2/99 taunt", "Imp 1/99", "Plant 3/99"]
    )
    targets = [step.target.split()[0] for step in steps[1 : 1 + 2 * rank]]
    assert (targets, steps[1 + 2 * rank].side) == (["Imp"] * 2 * rank, "theirs")
