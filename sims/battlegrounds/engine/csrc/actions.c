/* What each action of the recruit phase does. */
#include "recruit.h"

static void increment(int16_t *counter) { *counter = (int16_t)min_int(*counter + 1, INT16_MAX); }

static void count_by_tribe(int16_t *counts, const Minion *minion) {
    for (int tribes = minion->tribes | 1 << ANY_TRIBE; tribes; tribes &= tribes - 1)
        increment(&counts[__builtin_ctz((unsigned)tribes)]);
}

static void pay(Seat *seat, int price) { seat->gold = (int16_t)(seat->gold - price); }

static Minion *aimed_at(Side *side, int target) {
    if (target == NO_TARGET) return NULL;
    return target < TAVERN_TARGET ? minion_at(side, target)
                                  : &side->owner->tavern[target - TAVERN_TARGET];
}

static void buy(Game *game, Side *side, int offer) {
    Seat *seat = side->owner;
    Minion bought = seat->tavern[offer];
    pay(seat, seat->minion_cost);
    remove_at(seat->tavern, &seat->tavern_count, offer);
    count_by_tribe(seat->bought, &bought);
    /* It takes its place in the hand before any card that the purchase earns. */
    Minion *held = add_to_hand(game->lobby, seat, &bought);
    held->keywords |= bought.keywords & KW_TICKET;
    announce(game, side, ON_BUY, held);
    held->keywords &= ~(uint32_t)KW_TICKET;
}

static void sell(Game *game, Side *side, int position) {
    Minion *sold = minion_at(side, position);
    remove_minion(side, position);
    gain_gold(game->patch, side->owner, bg_sell_price(game->patch, sold));
    bg_release(game->lobby, sold);
    Context context = context_for(game, side, sold, NULL);
    run_own(&context, ON_SOLD);
    announce(game, side, ON_SELL, sold);
}

static void reward_if_golden(Game *game, Seat *seat, const Minion *played) {
    if (!is_golden(played)) return;
    Minion reward = *printed(game->patch, game->patch->triple_reward, false);
    reward.level = (uint8_t)min_int(seat->tier + 1, MAX_TIER);
    add_to_hand(game->lobby, seat, &reward);
}

static void play_minion(Game *game, Side *side, const Minion *card, int position, Minion *target) {
    int battlecries = times_under(game, side, ON_BATTLECRY_TIMES);
    Minion *played = place_minion(side, card, position);
    count_by_tribe(side->owner->played, card);
    reward_if_golden(game, side->owner, card);
    update_auras(game);
    announce(game, side, ON_SUMMON, played);
    Context context = context_for(game, side, played, NULL);
    context.target = target;
    for (; battlecries > 0; battlecries--) run_card(&context, form_of(game->patch, card), ON_USE);
    /* A minion that transformed itself was still played with a battlecry. */
    uint32_t lent = card->keywords & ~played->keywords & KW_BATTLECRY;
    played->keywords |= lent;
    announce(game, side, ON_PLAY, played);
    played->keywords &= ~lent;
}

static void play(Game *game, Side *side, Action action) {
    Seat *seat = side->owner;
    Minion card = seat->hand[action.source], *target = aimed_at(side, action.target);
    const Card *facts = &game->patch->cards[card.card];
    remove_at(seat->hand, &seat->hand_count, action.source);
    if (facts->type == CARD_MINION) {
        play_minion(game, side, &card, action.position, target);
        return;
    }
    pay(seat, facts->cost);
    Context context = context_for(game, side, &card, NULL);
    context.target = target;
    run_card(&context, facts->forms, ON_USE);
}

static void magnetise(Game *game, Side *side, int held, Minion *host) {
    const Patch *patch = game->patch;
    Seat *seat = side->owner;
    Minion part = seat->hand[held];
    remove_at(seat->hand, &seat->hand_count, held);
    add_stats(host, part.attack, part.health);
    const Form *form = form_of(patch, &part);
    for (int i = 0; i < form->ability_count; i++)
        gain_ability(patch, host, form->first_ability + i, 1);
    absorb(patch, host, &part);
    side->hooks |= host->hooks;
    for (int i = 0; i < MAX_MAGNETIC_CARDS; i++)
        if (patch->magnetic_cards[i] == part.card) host->attached[i] += part.copies;
    count_by_tribe(seat->played, &part);
    reward_if_golden(game, seat, &part);
    announce(game, side, ON_PLAY, &part);
}

static void move(Side *side, int from, int to) {
    Minion moved = *minion_at(side, from);
    remove_minion(side, from);
    place_minion(side, &moved, to);
}

static void refresh(Game *game, Side *side) {
    Seat *seat = side->owner;
    pay(seat, bg_refresh_price(seat));
    if (seat->free_refreshes) seat->free_refreshes--;
    clear_tavern(game->lobby, seat, KW_DORMANT);
    announce(game, side, ON_REFRESH, NULL);
    fill_tavern(game);
}

static void toggle_freeze(Seat *seat) {
    bool all_frozen = true;
    for (int i = 0; i < seat->tavern_count; i++)
        all_frozen &= (seat->tavern[i].keywords & (KW_FROZEN | KW_DORMANT)) != 0;
    for (Minion *offer = seat->tavern; offer < seat->tavern + seat->tavern_count; offer++) {
        if (all_frozen) offer->keywords &= ~(uint32_t)KW_FROZEN;
        else if (!(offer->keywords & KW_DORMANT)) offer->keywords |= KW_FROZEN;
    }
}

static void upgrade(Game *game, Side *side) {
    Seat *seat = side->owner;
    pay(seat, seat->upgrade_cost);
    seat->upgrade_cost = game->patch->upgrade_cost[++seat->tier];
    announce(game, side, ON_UPGRADE, NULL);
}

static void use_power(Game *game, Side *side, Minion *target) {
    Seat *seat = side->owner;
    pay(seat, seat->power_cost);
    seat->power_used = 1;
    Context context = context_for(game, side, NULL, NULL);
    context.target = target;
    run_card(&context, game->patch->cards[seat->power].forms, ON_USE);
}

static void end_turn(Game *game, Side *side) {
    side->owner->ready = true;
    announce(game, side, ON_TURN_END, NULL);
}

bool bg_apply(Lobby *lobby, int index, Action action) {
    if (!bg_is_legal(lobby, index, action)) return false;
    Seat *seat = &lobby->seats[index];
    Game game;
    Side *side = open_seat(&game, lobby, seat);
    switch (action.kind) {
    case ACT_BUY: buy(&game, side, action.source); break;
    case ACT_SELL: sell(&game, side, action.source); break;
    case ACT_PLAY: play(&game, side, action); break;
    case ACT_MAGNETISE:
        magnetise(&game, side, action.source, minion_at(side, action.target));
        break;
    case ACT_MOVE: move(side, action.source, action.position); break;
    case ACT_REFRESH: refresh(&game, side); break;
    case ACT_FREEZE: toggle_freeze(seat); break;
    case ACT_UPGRADE: upgrade(&game, side); break;
    case ACT_POWER: use_power(&game, side, aimed_at(side, action.target)); break;
    case ACT_CHOOSE: choose(&game, action.source); break;
    default: end_turn(&game, side);
    }
    increment(&seat->actions);
    close_seat(&game);
    if (seat->health <= 0 || (lobby->turn == 0 && seat->choice_count == 0)) seat->ready = true;
    return true;
}
