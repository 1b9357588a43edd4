"""What each spell, Darkmoon Prize and secret does."""

from arenalab.sims.battlegrounds.cards.language.amounts import (
    attack_of,
    below,
    count,
    exists,
    extra_offers,
    gold,
    hero_immune,
    level_of,
    minion_cost,
    tavern_tier,
    tier_of,
    turn_gold,
    upgrade_cost,
)
from arenalab.sims.battlegrounds.cards.language.declarations import secret, spell
from arenalab.sims.battlegrounds.cards.language.effects import (
    add_offer,
    add_to,
    buff,
    buff_offers_for_good,
    discover,
    expire,
    gain_gold,
    get,
    give,
    grant,
    keep_in_play,
    make_golden,
    move_to_hand,
    next_refreshes_free,
    set_to,
    summon,
    transform,
    when,
)
from arenalab.sims.battlegrounds.cards.language.selectors import (
    friend_or_offer,
    friendly,
    it,
    leftmost,
    offers,
    random,
    subject,
    target,
    this,
)
from arenalab.sims.battlegrounds.cards.language.sources import (
    card,
    exact_copy,
    from_pool,
    hero_power,
    last_opponents_minion,
    prize,
    revived,
)
from arenalab.sims.battlegrounds.cards.language.triggers import (
    after_death,
    battlecries_trigger,
    end_of_turn,
    on_attacked,
    on_cast,
    on_fatal_damage,
    start_of_turn,
)
from arenalab.sims.battlegrounds.cards.patch_20_0_2.powers import NOT_AFTER_THE_START
from arenalab.sims.battlegrounds.cards.traits import DIVINE_SHIELD, GOLDEN, TAUNT, WINDFURY

discover_from_its_tier = on_cast(discover(from_pool(tier=level_of(this))))

SPELLS = [
    spell("Triple Reward", discover_from_its_tier),
    spell("Recruitment Map", discover_from_its_tier),
    spell("Prize", discover_from_its_tier),
    spell("Gold Coin", on_cast(gain_gold(1))),
    spell("Bananas", on_cast(buff(target, 1, 1)), choose=friend_or_offer),
]

PRIZES = [
    # Turn 4
    spell("Big Banana", on_cast(buff(target, 2, 2)), choose=friend_or_offer),
    spell("Gacha Gift", on_cast(discover(from_pool(tier=1)))),
    spell("Might of Stormwind", on_cast(buff(friendly(), 1, 1))),
    spell("New Recruit", on_cast(add_to(extra_offers, 1), add_offer(from_pool()))),
    spell("Pocket Change", on_cast(get(card("Gold Coin")), times=2)),
    spell("Rocking and Rolling", on_cast(next_refreshes_free(3))),
    spell("The Good Stuff", on_cast(buff_offers_for_good(0, 1))),
    # Turn 8
    spell(
        "Brann's Blessing",
        on_cast(keep_in_play("Brann's Blessing")),
        battlecries_trigger(2),
        end_of_turn(expire),
    ),
    spell("Evolving Tavern", on_cast(transform(offers, from_pool(tier=tier_of(it) + 1)))),
    spell("Great Deal", on_cast(keep_in_play("Great Deal")), end_of_turn(add_to(upgrade_cost, -2))),
    spell(
        "Gruul Rules", on_cast(grant(target, end_of_turn(buff(this, 2, 2)))), choose=friend_or_offer
    ),
    spell("On the House", on_cast(discover(from_pool(tier=tavern_tier)))),
    spell("The Bouncer", on_cast(buff(target, 5, 5, TAUNT)), choose=friendly()),
    spell(
        "The Unlimited Coin",
        on_cast(gain_gold(1), keep_in_play("The Unlimited Coin")),
        end_of_turn(get(card("The Unlimited Coin")), expire),
    ),
    spell("Time Thief", on_cast(discover(last_opponents_minion))),
    # Turn 12
    spell("All That Glitters", on_cast(make_golden(random(offers.without(GOLDEN))))),
    spell("B.A.N.A.N.A.S.", on_cast(get(card("Bananas")), times=10)),
    spell("Buy the Holy Light", on_cast(give(target, DIVINE_SHIELD)), choose=friendly()),
    spell(
        "I'm Still Just a Rat in a Cage",
        on_cast(buff(target, attack_of(target), 0)),
        choose=friend_or_offer,
    ),
    spell(
        "Repeat Customer",
        on_cast(move_to_hand(target), buff(it, 2, 2)),
        choose=friendly().without(GOLDEN),
    ),
    spell("Top Shelf", on_cast(discover(from_pool(tier=6)))),
    spell("Training Session", on_cast(discover(hero_power(but=NOT_AFTER_THE_START)))),
    # Turn 16, and every fourth turn after it
    spell("Big Winner!", on_cast(discover(prize(1)), discover(prize(2)), discover(prize(3)))),
    spell("Fresh Tab", on_cast(when(below(gold, turn_gold), set_to(gold, turn_gold)))),
    spell("Friends and Family Discount", on_cast(add_to(minion_cost, -1))),
    spell(
        "Give A Dog A Bone",
        on_cast(buff(target, 10, 10, DIVINE_SHIELD | WINDFURY)),
        choose=friendly(),
    ),
    spell(
        "Open Bar",
        on_cast(next_refreshes_free(5), keep_in_play("Open Bar")),
        start_of_turn(next_refreshes_free(5)),
    ),
    spell(
        "Raise the Stakes", on_cast(make_golden(target), move_to_hand(target)), choose=friendly()
    ),
    # Never offered in this patch
    spell("Regular Discount", on_cast(add_to(upgrade_cost, -3))),
]

# A secret waits until it can have an effect.
board_has_room = below(count(friendly()), 7)

SECRETS = [
    secret(
        "Autodefense Matrix",
        on_attacked(friendly().without(DIVINE_SHIELD), expire, give(subject, DIVINE_SHIELD)),
    ),
    secret(
        "Avenge",
        after_death(
            friendly(), when(exists(leftmost(friendly())), expire, buff(random(friendly()), 3, 2))
        ),
    ),
    secret(
        "Competitive Spirit",
        start_of_turn(when(exists(friendly()), expire, buff(friendly(), 1, 1))),
    ),
    secret("Ice Block", on_fatal_damage(expire, set_to(hero_immune, 1))),
    secret(
        "Redemption",
        after_death(
            friendly(), when(board_has_room, expire, summon(revived(subject), beside=subject))
        ),
    ),
    secret(
        "Snake Trap",
        on_attacked(friendly(), when(board_has_room, expire, summon(card("Snake"), 3))),
    ),
    secret(
        "Splitting Image",
        on_attacked(
            friendly(), when(board_has_room, expire, summon(exact_copy(subject), beside=subject))
        ),
    ),
    secret(
        "Venomstrike Trap",
        on_attacked(friendly(), when(board_has_room, expire, summon(card("Emperor Cobra")))),
    ),
]
