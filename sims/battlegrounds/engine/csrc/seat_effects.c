/* The effects that change a seat: its counters, hand, tavern and choices. */
#include "recruit.h"

static int16_t *counter(Context *context, const Effect *effect) {
    return (int16_t *)((char *)context->side->owner + effect->index);
}

static void pick_tribe(Context *context, int16_t *tribe) {
    int options[TRIBE_COUNT], count = 0;
    for (int option = 1; option < ALL_TRIBES; option <<= 1)
        if ((context->game->tribes & option) && option != *tribe) options[count++] = option;
    if (count) *tribe = (int16_t)options[rng_below(&context->game->rng, count)];
}

/* Draws a card for the seat to keep, which therefore comes out of the pool. */
static bool draw_to_keep(Context *context, const Effect *effect, int nth, Minion *card) {
    if (!draw_card(context, effect, nth, card)) return false;
    bg_claim(context->game->lobby, card);
    card->keywords |= effect->keywords;
    return true;
}

static void get(Context *context, const Effect *effect) {
    Minion card;
    if (!draw_to_keep(context, effect, 0, &card)) return;
    card.level = (uint8_t)clamp(evaluate(context, &effect->a), 0, MAX_TIER);
    context->it = receive(context->game, context->side, &card);
}

static void give_others(Context *context, const Effect *effect) {
    Lobby *lobby = context->game->lobby;
    for (Seat *seat = lobby->seats; seat < lobby->seats + lobby->seat_count; seat++) {
        Minion card;
        if (seat != context->side->owner && !seat->place && draw_to_keep(context, effect, 0, &card))
            add_to_hand(lobby, seat, &card);
    }
}

static void refresh_with(Context *context, const Effect *effect) {
    Game *game = context->game;
    Seat *seat = context->side->owner;
    clear_tavern(game->lobby, seat, KW_DORMANT);
    if (effect->draw.source == FROM_NOWHERE) {
        fill_tavern(game);
    } else if (effect->draw.source == FROM_LAST_OPPONENT) {
        for (int i = 0; i < seat->seen_count; i++) {
            Minion offer = *printed(game->patch, seat->seen[i].card, false);
            bg_claim(game->lobby, &offer);
            add_offer(game, &offer);
        }
    } else {
        Minion offer;
        while (seat->tavern_count < tavern_size(game->patch, seat) &&
               draw_to_keep(context, effect, 0, &offer))
            add_offer(game, &offer);
    }
}

static void buff_offers(Context *context, const Effect *effect) {
    Seat *seat = context->side->owner;
    int tribe = effect->index;
    int attack = evaluate(context, &effect->a), health = evaluate(context, &effect->b);
    seat->offer_attack[tribe] = (int16_t)min_int(seat->offer_attack[tribe] + attack, INT16_MAX);
    seat->offer_health[tribe] = (int16_t)min_int(seat->offer_health[tribe] + health, INT16_MAX);
    for (int i = 0; i < seat->tavern_count; i++)
        if (tribe == ANY_TRIBE || seat->tavern[i].tribes >> tribe & 1)
            add_stats(&seat->tavern[i], attack, health);
}

/* Returns -1 for a minion that is not in the tavern. */
static int offer_index(const Seat *seat, const Minion *minion) {
    for (int i = 0; i < seat->tavern_count; i++)
        if (&seat->tavern[i] == minion) return i;
    return -1;
}

static void replace(Context *context, Minion *old, const Minion *new) {
    uint32_t frozen = old->keywords & KW_FROZEN;
    *old = *new;
    old->keywords = (old->keywords & ~(uint32_t)(KW_FROZEN | KW_TICKET)) | frozen;
    context->side->hooks |= old->hooks;
}

static void transform(Context *context, const Effect *effect, Minion *minion) {
    Context about = *context;
    Minion new;
    about.it = minion;
    if (!draw_to_keep(&about, effect, 0, &new)) return;
    bg_release(context->game->lobby, minion);
    replace(context, minion, &new);
    if (offer_index(context->side->owner, minion) >= 0) welcome_offer(context->game, minion);
}

/* Takes a minion off the board or out of the tavern, with the pool copies that it holds. */
static Minion lift(Context *context, Minion *minion) {
    Seat *seat = context->side->owner;
    Minion lifted = *minion;
    int offer = offer_index(seat, minion), position = position_of(context->side, minion);
    if (offer >= 0) remove_at(seat->tavern, &seat->tavern_count, offer);
    if (position >= 0) remove_minion(context->side, position);
    strip_auras(&lifted);
    return lifted;
}

static void swap_with_offer(Context *context, Minion *minion) {
    static const Selector any_offer = {.group = GROUP_TAVERN, .pick = PICK_RANDOM, .limit = 1};
    Minion *offer = select_one(context, &any_offer), leaving = *minion;
    if (!offer) return;
    strip_auras(&leaving);
    replace(context, minion, offer);
    replace(context, offer, &leaving);
}

static void change_minion(Context *context, const Effect *effect, Minion *minion) {
    Game *game = context->game;
    Minion lifted;
    switch (effect->op) {
    case OP_TRANSFORM: transform(context, effect, minion); break;
    case OP_GILD: gild(game->patch, minion); break;
    case OP_SWAP: swap_with_offer(context, minion); break;
    case OP_REMOVE:
        lifted = lift(context, minion);
        bg_release(game->lobby, &lifted);
        break;
    case OP_TAKE:
        lifted = lift(context, minion);
        context->it = add_to_hand(game->lobby, context->side->owner, &lifted);
        break;
    default:
        minion->keywords = (minion->keywords | KW_DORMANT) & ~(uint32_t)KW_FROZEN;
        minion->level = (uint8_t)evaluate(context, &effect->a);
    }
}

/* From the right, as taking an offer shifts those after it. */
static void change_minions(Context *context, const Effect *effect) {
    Minion *selected[MAX_SELECTED];
    for (int i = select_minions(context, &effect->who, selected) - 1; i >= 0; i--)
        change_minion(context, effect, selected[i]);
    update_auras(context->game);
}

static void run_recruit_effect(Context *context, const Effect *effect) {
    Minion offer;
    switch (effect->op) {
    case OP_OFFER:
        if (draw_to_keep(context, effect, 0, &offer))
            context->it = add_offer(context->game, &offer);
        break;
    case OP_WAGER: show_wager(context->game); break;
    case OP_REFRESH: refresh_with(context, effect); break;
    default: change_minions(context, effect);
    }
}

void run_seat_effect(Context *context, const Effect *effect) {
    Game *game = context->game;
    Side *side = context->side;
    switch (effect->op) {
    case OP_ADD:
        *counter(context, effect) =
            (int16_t)clamp(*counter(context, effect) + evaluate(context, &effect->a), 0, INT16_MAX);
        break;
    case OP_SET: *counter(context, effect) = (int16_t)evaluate(context, &effect->a); break;
    case OP_GAIN_GOLD: gain_gold(game->patch, side->owner, evaluate(context, &effect->a)); break;
    case OP_PICK_TRIBE: pick_tribe(context, counter(context, effect)); break;
    case OP_DAMAGE_HERO: damage_hero(game, side, evaluate(context, &effect->a)); break;
    case OP_GET: get(context, effect); break;
    case OP_GIVE_OTHERS: give_others(context, effect); break;
    case OP_DISCOVER: queue_discovery(side->owner, plan_draw(context, effect)); break;
    case OP_INSTALL:
        install(game, side, game->patch->candidates[effect->draw.first_candidate]);
        break;
    case OP_BUFF_OFFERS: buff_offers(context, effect); break;
    default:
        if (!game->in_combat) run_recruit_effect(context, effect);
    }
}
