/* Where new cards come from. A drawn card holds no pool copies until someone claims them. */
#include <string.h>

#include "recruit.h"

enum { QUICK_TRIES = 4 };

/* What a draw may not give: the options already on show, and what the seat cannot hold twice. */
typedef struct {
    const Game *game;
    const Seat *seat;
    Pending plan;
    const Minion *shown;
    int shown_count;
    int tribe; /* that the card must have, or 0 */
} Limits;

static bool is_allowed(const Limits *limits, int card) {
    if (card == limits->plan.avoid || card == limits->seat->power) return false;
    for (int i = 0; i < limits->shown_count; i++)
        if (limits->shown[i].card == card) return false;
    if (limits->game->patch->cards[card].type == CARD_SECRET)
        for (int i = 0; i < limits->seat->ongoing_count; i++)
            if (limits->seat->ongoing[i] == card) return false;
    return true;
}

static int weight_of(const Limits *limits, const Draw *draw, int card) {
    const Game *game = limits->game;
    const Card *facts = &game->patch->cards[card];
    if (draw->tiered && (facts->tier < limits->plan.lowest || facts->tier > limits->plan.highest))
        return 0;
    if (limits->tribe && !(facts->forms[0].printed.tribes & limits->tribe)) return 0;
    if (!in_lobby(facts, game->tribes) || !is_allowed(limits, card)) return 0;
    return draw->source == FROM_POOL && game->lobby ? game->lobby->pool[card] : 1;
}

static int draw_candidate(const Limits *limits, const Draw *draw, Rng *rng) {
    const uint16_t *candidates = &limits->game->patch->candidates[draw->first_candidate];
    int count = draw->candidate_count, total = 0;
    /* Rejection sampling first, as most of a list is usually allowed. */
    for (int tries = 0; draw->source == FROM_LIST && count && tries < QUICK_TRIES; tries++) {
        int card = candidates[rng_below(rng, count)];
        if (weight_of(limits, draw, card)) return card;
    }
    for (int i = 0; i < count; i++) total += weight_of(limits, draw, candidates[i]);
    if (total == 0) return NO_CARD;
    for (int i = 0, left = rng_below(rng, total);; i++)
        if ((left -= weight_of(limits, draw, candidates[i])) < 0) return candidates[i];
}

static const Minion *draw_from_warband(const Limits *limits, const Minion *warband, int count,
                                       Rng *rng) {
    const Minion *allowed[MAX_BOARD];
    int allowed_count = 0;
    for (int i = 0; i < count; i++)
        if (is_allowed(limits, warband[i].card)) allowed[allowed_count++] = &warband[i];
    return allowed_count ? allowed[rng_below(rng, allowed_count)] : NULL;
}

static Minion exact_copy(const Patch *patch, const Minion *original) {
    Minion copy = *original;
    strip_auras(&copy);
    copy.keywords &= ~(uint32_t)(KW_GONE | KW_POISONED);
    if (patch->phased_combat) return copy;
    copy.copies = 0;
    memset(copy.attached, 0, sizeof copy.attached);
    return copy;
}

/* The plain minions that a seat holds two of, on its board and in its hand. */
int list_pairs(Game *game, Side *side, uint16_t *cards) {
    const Minion *held[MAX_BOARD + MAX_HAND];
    int held_count = 0, count = 0;
    for (int i = 0; i < side->count; i++) held[held_count++] = minion_at(side, i);
    for (int i = 0; i < side->seat->hand_count; i++) held[held_count++] = &side->seat->hand[i];
    for (int i = 0; i < held_count; i++) {
        if (is_golden(held[i]) || game->patch->cards[held[i]->card].type != CARD_MINION) continue;
        int earlier = 0;
        for (int j = 0; j < i; j++)
            earlier += held[j]->card == held[i]->card && !is_golden(held[j]);
        if (earlier == 1) cards[count++] = held[i]->card;
    }
    return count;
}

static int commonest_tribe(const Game *game, Side *side) {
    int commonest = 0, most = 0;
    for (int left = game->patch->tribes; left; left &= left - 1) {
        int tribe = left & -left, members = 0;
        for (int i = 0; i < side->count; i++) members += !!(minion_at(side, i)->tribes & tribe);
        if (members > most) commonest = tribe;
        most = max_int(most, members);
    }
    return commonest;
}

/* Fixes what a draw depends on, so that a discovery can be shown later. */
Pending plan_draw(Context *context, const Effect *effect) {
    const Draw *draw = &effect->draw;
    Pending plan = {.effect = (uint16_t)(effect - context->game->patch->effects)};
    if (draw->tiered) {
        plan.lowest = (uint8_t)clamp(evaluate(context, &draw->lowest), 1, MAX_TIER);
        plan.highest = (uint8_t)clamp(evaluate(context, &draw->highest), 1, MAX_TIER);
    }
    const Minion *avoided = draw->of.group ? select_one(context, &draw->of) : NULL;
    if (avoided) plan.avoid = avoided->card;
    if (draw->source == FROM_DEAD_PLAYER) plan.dead_seat = (int8_t)context->detail;
    return plan;
}

bool draw_planned(Game *game, Side *side, Pending plan, const Minion *shown, int shown_count,
                  Minion *drawn) {
    const Draw *draw = &game->patch->effects[plan.effect].draw;
    const Seat *seat = side->seat;
    Limits limits = {game, seat, plan, shown, shown_count, 0};
    if (draw->source == FROM_COMMON_TRIBE) limits.tribe = commonest_tribe(game, side);
    const Minion *original = NULL;
    int card = NO_CARD;
    if (draw->source == FROM_DEAD_PLAYER) {
        const Seat *dead = &game->lobby->seats[plan.dead_seat];
        original = draw_from_warband(&limits, dead->board, dead->board_count, &game->rng);
        if (original) *drawn = exact_copy(game->patch, original);
        return original != NULL;
    }
    if (draw->source == FROM_LAST_OPPONENT) {
        original = draw_from_warband(&limits, seat->seen, seat->seen_count, &game->rng);
        if (original) card = original->card;
    } else if (draw->source == FROM_WARBAND) {
        original = draw_from_warband(&limits, seat->board, seat->board_count, &game->rng);
        if (original) card = original->card;
    } else if (draw->source == FROM_PAIR) {
        uint16_t pairs[MAX_BOARD + MAX_HAND];
        int count = list_pairs(game, side, pairs);
        if (count) card = pairs[rng_below(&game->rng, count)];
    } else {
        card = draw_candidate(&limits, draw, &game->rng);
    }
    *drawn = *printed(game->patch, card, draw->golden);
    return card != NO_CARD;
}

static bool draw_fallen(const Patch *patch, const Side *side, const Draw *draw, int nth,
                        Minion *drawn) {
    for (const Fallen *fallen = side->fallen; fallen < side->fallen + side->fallen_count;
         fallen++) {
        const Minion *card = printed(patch, fallen->card, fallen->golden);
        if (!passes(&draw->of.filter, card, NULL) || nth-- > 0) continue;
        *drawn = *card;
        if (draw->source == FROM_FALLEN_WHOLE) {
            drawn->attack = fallen->attack;
            drawn->health = drawn->max_health = fallen->max_health;
            drawn->keywords |= KW_CREATED | KW_ENTERED;
        }
        return true;
    }
    return false;
}

static bool draw_copy(Context *context, const Draw *draw, Minion *drawn) {
    const Patch *patch = context->game->patch;
    Minion *original = select_one(context, &draw->of);
    if (!original) return false;
    if (draw->source == FROM_EXACT_COPY || draw->source == FROM_HAND) {
        *drawn = exact_copy(patch, original);
        if (draw->source == FROM_HAND) original->keywords |= KW_SUMMONED;
    } else if (draw->source == FROM_REVIVAL) {
        *drawn = form_of(patch, original)->printed;
        drawn->health = 1;
    } else {
        *drawn = *printed(patch, original->card, draw->golden);
    }
    return true;
}

/* The `nth` card that one run of the effect asks for. Returns false if there is none. */
bool draw_card(Context *context, const Effect *effect, int nth, Minion *drawn) {
    const Patch *patch = context->game->patch;
    const Draw *draw = &effect->draw;
    switch (draw->source) {
    case FROM_CARD:
        *drawn = *printed(patch, patch->candidates[draw->first_candidate], draw->golden);
        return true;
    case FROM_PLAIN_COPY:
    case FROM_EXACT_COPY:
    case FROM_HAND:
    case FROM_REVIVAL: return draw_copy(context, draw, drawn);
    case FROM_FALLEN:
    case FROM_FALLEN_WHOLE: return draw_fallen(patch, context->side, draw, nth, drawn);
    case FROM_DEITY:
        *drawn = *printed(patch, context->side->seat->deity, context->side->seat->golden_deity);
        return drawn->card != NO_CARD;
    default:
        return draw_planned(context->game, context->side, plan_draw(context, effect), NULL, 0,
                            drawn);
    }
}
