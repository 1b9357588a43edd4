"""What each hero power does, in the order of the heroes' names."""

from arenalab.sims.battlegrounds.cards.language.amounts import (
    at_least,
    below,
    bought_this_turn,
    enemy_deaths,
    equal,
    exists,
    extra_offers,
    gold,
    hero_health,
    hero_max_health,
    in_combat,
    is_of_tribe,
    minion_cost,
    multiple_of,
    pairs_held,
    power_cost,
    power_counter,
    power_used,
    refresh_cost,
    tavern_tier,
    tier_of,
    turn,
    upgrade_cost,
)
from arenalab.sims.battlegrounds.cards.language.declarations import power
from arenalab.sims.battlegrounds.cards.language.effects import (
    add_offer,
    add_to,
    attack_at_once,
    buff,
    buff_offers_for_good,
    damage_hero,
    discover,
    every,
    gain_gold,
    get,
    give,
    give_other_players,
    guess_a_winner,
    make_dormant,
    make_golden,
    move_to_hand,
    next_refreshes_free,
    nothing,
    one_of,
    pick_another_tribe,
    refresh,
    refresh_with,
    remove,
    repeat,
    set_to,
    summon,
    swap_with_random_offer,
    transform,
    when,
)
from arenalab.sims.battlegrounds.cards.language.selectors import (
    both_ends,
    everyone,
    friend_or_offer,
    friendly,
    it,
    leftmost,
    offers,
    one_of_each_tribe,
    random,
    rightmost,
    subject,
    target,
)
from arenalab.sims.battlegrounds.cards.language.sources import (
    any_minion,
    any_secret,
    card,
    dead_players_minion,
    from_pool,
    golden,
    hero_power,
    last_opponents_minion,
    plain_copy,
    prize,
    third_copy,
)
from arenalab.sims.battlegrounds.cards.language.triggers import (
    after_play,
    after_tavern_fills,
    after_upgrade,
    aura,
    battlecries_trigger,
    end_of_turn,
    on_buy,
    on_enemy_death,
    on_offer,
    on_player_death,
    on_refresh,
    on_sell,
    on_summon,
    on_use,
    start_of_combat,
    start_of_turn,
    when_gained,
    when_guessed_right,
)
from arenalab.sims.battlegrounds.cards.traits import (
    BATTLECRY,
    DEMON,
    DIVINE_SHIELD,
    DRAGON,
    ELEMENTAL,
    FROZEN,
    GOLDEN,
    MECH,
    MURLOC,
    PIRATE,
    REBORN,
    TAUNT,
    TICKET,
    WINDFURY,
    Keyword,
)

# A power that is discovered later in the game is never one that acts only at its start.
NOT_FOR_FINLEY = ("Adventure!", "Sulfuras")
NOT_AFTER_THE_START = (
    *NOT_FOR_FINLEY,
    "All Patched Up",
    "Avatar of N'Zoth",
    "Menagerist",
    "Procrastinate",
)

once_per_game = below(power_counter, 1)
count_use = add_to(power_counter, 1)
coin = card("Gold Coin")

POWERS = [
    # A. F. Kay
    power(
        "Procrastinate",
        start_of_turn(
            when(below(turn, 3), set_to(gold, 0)),
            when(equal(turn, 3), repeat(2, discover(from_pool(tier=3)))),
        ),
    ),
    # Al'Akir
    power(
        "Swatting Insects",
        start_of_combat(give(leftmost(friendly()), WINDFURY | DIVINE_SHIELD | TAUNT)),
    ),
    # Alexstrasza
    power(
        "Queen of Dragons",
        after_upgrade(when(equal(tavern_tier, 5), discover(from_pool(DRAGON))), times=2),
    ),
    # Aranna Starseeker
    power(
        "Demon Hunter Training",
        on_refresh(count_use, when(equal(power_counter, 5), add_to(extra_offers, 7))),
    ),
    # Arch-Villain Rafaam
    power(
        "I'll Take That!",
        on_use(nothing),
        on_enemy_death(when(power_used, when(equal(enemy_deaths, 1), get(plain_copy(subject))))),
    ),
    # C'Thun
    power(
        "Saturday C'Thuns!",
        on_use(count_use),
        end_of_turn(when(power_used, repeat(power_counter, buff(random(friendly()), 1, 1)))),
    ),
    # Captain Eudora
    power("Buried Treasure", on_use(every(5, get(golden(from_pool()))))),
    # Captain Hooktusk
    power(
        "Trash for Treasure",
        on_use(discover(from_pool(tier=tier_of(target) - 1), options=2), remove(target)),
        choose=friendly(),
    ),
    # Chenvaala
    power("Avalanche", after_play(friendly(ELEMENTAL), every(3, add_to(upgrade_cost, -3)))),
    # Dancin' Deryl
    power("Hat Trick", on_sell(friendly(), buff(random(offers), 1, 1), times=2)),
    # Deathwing
    power("ALL Will Burn!", aura(everyone, 2, 0)),
    # Dinotamer Brann
    power("Battle Brand", on_use(refresh_with(from_pool(BATTLECRY)))),
    # Edwin VanCleef
    power(
        "Sharpen Blades",
        on_use(buff(target, 1, 1), times=bought_this_turn()),
        choose=friend_or_offer,
    ),
    # Elise Starseeker
    power("Lead Explorer", after_upgrade(get(card("Recruitment Map"), level=tavern_tier))),
    # Forest Warden Omu
    power("Everbloom", after_upgrade(gain_gold(2))),
    # Fungalmancer Flurgl
    power("Gone Fishing", on_sell(friendly(MURLOC), add_offer(from_pool(MURLOC)))),
    # George the Fallen
    power(
        "Boon of Light",
        on_use(give(target, DIVINE_SHIELD)),
        choose=friendly().without(DIVINE_SHIELD),
    ),
    # Greybough
    power("Sprout It Out!", on_summon(friendly(), when(in_combat, buff(subject, 1, 2, TAUNT)))),
    # Illidan Stormrage
    power("Wingmen", start_of_combat(attack_at_once(both_ends(friendly())))),
    # Infinite Toki
    power(
        "Temporal Tavern",
        on_use(refresh, transform(rightmost(offers), from_pool(tier=tavern_tier + 1))),
    ),
    # Jandice Barov
    power(
        "Swap, Lock, & Shop It",
        on_use(swap_with_random_offer(target)),
        choose=friendly().without(GOLDEN),
        usable=[exists(offers)],
    ),
    # Kael'thas Sunstrider
    power("Verdant Spheres", on_buy(friendly(), every(3, buff(subject, 2, 2)))),
    # King Mukla. Seats end their turns one by one here, so the gift waits until all have.
    power(
        "Bananarama",
        on_use(get(card("Bananas")), times=2),
        start_of_combat(when(power_used, give_other_players(card("Bananas")))),
    ),
    # Lich Baz'hial
    power("Graveyard Shift", on_use(damage_hero(2), get(coin))),
    # Lord Barov
    power("Friendly Wager", on_use(guess_a_winner), when_guessed_right(get(coin), times=3)),
    # Lord Jaraxxus
    power("Bloodfury", on_use(buff(friendly(DEMON), 1, 1))),
    # Maiev Shadowsong
    power("Imprison", on_use(buff(target, 1, 0), make_dormant(target, turns=2)), choose=offers),
    # Malygos
    power(
        "Arcane Alteration",
        on_use(transform(target, from_pool(tier=tier_of(it), unlike=it))),
        choose=friend_or_offer,
    ),
    # Millhouse Manastorm
    power(
        "Manastorm",
        when_gained(add_to(minion_cost, -1), add_to(refresh_cost, 1), add_to(upgrade_cost, 1)),
        after_upgrade(add_to(upgrade_cost, 1)),
    ),
    # Millificent Manastorm
    power("Tinker", when_gained(buff_offers_for_good(1, 1, MECH))),
    # Mr. Bigglesworth
    power("Kel'Thuzad's Kitty", on_player_death(discover(dead_players_minion))),
    # N'Zoth
    power("Avatar of N'Zoth", when_gained(summon(card("Fish of N'Zoth")))),
    # Nozdormu
    power("Clairvoyance", start_of_turn(next_refreshes_free(1))),
    # Overlord Saurfang
    power(
        "For the Horde!",
        on_use(count_use),
        on_buy(
            friendly(),
            when(at_least(power_counter, 1), buff(subject, turn, 0), set_to(power_counter, 0)),
        ),
        end_of_turn(set_to(power_counter, 0)),
    ),
    # Patches the Pirate
    power(
        "Pirate Parrrrty!",
        on_use(get(from_pool(PIRATE)), set_to(power_cost, 3)),
        on_buy(friendly(PIRATE), add_to(power_cost, -1)),
    ),
    # Patchwerk
    power("All Patched Up", when_gained(set_to(hero_health, 55), set_to(hero_max_health, 55))),
    # Pyramad
    power("Brick by Brick", on_use(buff(random(friendly()), 0, 4)), usable=[exists(friendly())]),
    # Queen Wagtoggle
    power("Wax Warband", on_use(buff(one_of_each_tribe(friendly()), 1, 1))),
    # Ragnaros the Firelord
    power("DIE, INSECTS!", on_enemy_death(every(25, get(card("Sulfuras"))))),
    power("Sulfuras", end_of_turn(buff(both_ends(friendly()), 3, 3))),
    # Rakanishu
    power("Tavern Lighting", on_use(buff(target, tavern_tier, tavern_tier)), choose=friendly()),
    # Reno Jackson
    power(
        "Gonna Be Rich!",
        on_use(make_golden(target), count_use),
        choose=friendly().without(GOLDEN),
        usable=[once_per_game],
    ),
    # Shudderwock
    power(
        "Burbling",
        on_use(count_use),
        battlecries_trigger(power_counter + 1),
        after_play(friendly(BATTLECRY), set_to(power_counter, 0)),
        end_of_turn(set_to(power_counter, 0)),
    ),
    # Silas Darkmoon. The text does not say how common tickets are: here, one offer in three.
    power(
        "Come One, Come All!",
        on_offer(offers, one_of(give(subject, TICKET), nothing, nothing)),
        on_buy(friendly(TICKET), every(3, get(card("Prize"), level=tavern_tier))),
    ),
    # Sindragosa
    power("Stay Frosty", end_of_turn(buff(offers.only(FROZEN), 2, 1))),
    # Sir Finley Mrrgglton
    power("Adventure!", when_gained(discover(hero_power(but=NOT_FOR_FINLEY)))),
    # Skycap'n Kragg
    power("Piggy Bank", on_use(gain_gold(turn), count_use), usable=[once_per_game]),
    # Tess Greymane
    power("Bob's Burgles", on_use(refresh_with(last_opponents_minion)), usable=[at_least(turn, 2)]),
    # The Curator
    power("Menagerist", when_gained(summon(card("Amalgam")))),
    # The Great Akazamzarak
    power("Prestidigitation", on_use(discover(any_secret))),
    # The Lich King
    power(
        "Reborn Rites",
        on_use(give(target, REBORN | Keyword.BORROWED_REBORN)),
        choose=friendly().without(REBORN),
    ),
    # The Rat King. The counter holds this turn's tribe.
    power(
        "A Tale of Kings",
        when_gained(pick_another_tribe(power_counter)),
        start_of_turn(pick_another_tribe(power_counter)),
        on_buy(friendly(), when(is_of_tribe(subject, power_counter), buff(subject, 2, 2))),
    ),
    # Tickatus
    power(
        "Prize Wall",
        start_of_turn(
            when(equal(turn, 4), discover(prize(1))),
            when(equal(turn, 8), discover(prize(2))),
            when(equal(turn, 12), discover(prize(3))),
            when(at_least(turn, 16), when(multiple_of(turn, 4), discover(prize(4)))),
        ),
    ),
    # Y'Shaarj
    power(
        "Embrace Your Rage",
        on_use(nothing),
        start_of_combat(
            when(power_used, summon(any_minion(tier=tavern_tier)), get(plain_copy(it)))
        ),
    ),
    # Yogg-Saron, Hope's End
    power(
        "Puzzle Box", on_use(move_to_hand(random(offers)), buff(it, 1, 1)), usable=[exists(offers)]
    ),
    # Ysera
    power("Dream Portal", after_tavern_fills(add_offer(from_pool(DRAGON)))),
    # Zephrys, the Great
    power(
        "Three Wishes",
        on_use(get(third_copy), count_use),
        usable=[at_least(pairs_held, 1), below(power_counter, 3)],
    ),
]
