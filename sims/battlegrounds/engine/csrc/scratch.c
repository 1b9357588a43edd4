/* The scratch seat of a phased combat: its counters, its hand, and what its cards remember. */
#include <string.h>

#include "game.h"

_Static_assert(MAX_HAND + MAX_KEPT <= 32, "`kept` has a bit for each card");
_Static_assert(MAX_HAND + MAX_KEPT <= MAX_SELECTED, "a selector can hold all of them");

static void lend_tribes(const Patch *patch, const Seat *seat, Minion *minion) {
    for (int i = 0; i < seat->ongoing_count; i++) {
        const Card *trinket = &patch->cards[seat->ongoing[i]];
        if (trinket->lent_tribes && passes(&trinket->target.filter, minion, NULL))
            minion->tribes |= trinket->lent_tribes;
    }
}

/* A seat's stats are as displayed, so they hold their bonuses already. */
void open_scratch(const Patch *patch, Side *side) {
    Scratch *scratch = &side->scratch;
    const Seat *seat = side->seat;
    memset(scratch, 0, offsetof(Scratch, cards));
    memcpy(scratch->counters, seat->counters, sizeof scratch->counters);
    for (int i = 0; i < seat->ongoing_count; i++)
        scratch->memories[1 + i].counter = seat->progress[i];
    for (int i = 0; i < side->count; i++) {
        side->slots[i].keywords |= KW_CREATED | KW_ENTERED;
        lend_tribes(patch, seat, &side->slots[i]);
    }
    scratch->hand_count = seat->hand_count;
    for (int i = 0; i < seat->hand_count; i++) {
        Minion *held = &scratch->cards[i];
        *held = seat->hand[i];
        held->keywords |= KW_CREATED;
        lend_tribes(patch, seat, held);
        held->side = side->index;
        held->origin = NO_ORIGIN;
        side->hooks |= held->hooks & HOOK(ON_COMBAT_START_IN_HAND);
    }
}

/* Of a combat that has not begun. */
void copy_scratch(Scratch *to, const Scratch *from) {
    memcpy(to, from, offsetof(Scratch, cards) + (size_t)from->hand_count * sizeof(Minion));
}

static Memory *hero_memory(Context *context) {
    return &context->side->scratch.memories[context->ongoing - NOT_ONGOING];
}

int16_t *own_counter(Context *context) {
    return context->self ? &context->self->counter : &hero_memory(context)->counter;
}

uint32_t *own_kept(Context *context) {
    return context->self ? &context->self->kept : &hero_memory(context)->kept;
}

/* Gives a minion each kind of bonus once, so that a copy does not take it again. To a player these
 * are part of the card, so the trace leaves them out. */
void add_bonuses(Game *game, Minion *minion, bool on_board) {
    Side *side = side_of(game, minion);
    uint32_t had = minion->keywords;
    Trace *trace = game->trace;
    game->trace = NULL;
    minion->keywords |= KW_CREATED | (on_board ? KW_ENTERED : 0);
    lend_tribes(game->patch, side->seat, minion);
    if (!(had & KW_CREATED)) run_if_hooked(game, minion, ON_CREATED, NULL, 0);
    if (on_board && !(had & KW_ENTERED)) {
        run_if_hooked(game, minion, ON_ENTER, NULL, 0);
        if (side->hero_hooks & HOOK(ON_ENTER)) tell_hero(game, side, ON_ENTER, minion, 0);
    }
    game->trace = trace;
}

/* As in the game, a card that does not fit in the hand is lost. */
void gain_card(Context *context, const Effect *effect) {
    Side *side = context->side;
    Minion drawn;
    bool gained = side->scratch.hand_count < MAX_HAND && draw_card(context, effect, 0, &drawn);
    context->it = NULL;
    if (!gained) return;
    Minion *held = context->it = &side->scratch.cards[side->scratch.hand_count++];
    *held = drawn;
    held->side = side->index;
    held->origin = NO_ORIGIN;
    add_bonuses(context->game, held, false);
    announce(context->game, side, ON_CARD_GAINED, held);
}

/* A card in hand is remembered where it lies. Of any other, an unhurt copy is set aside. */
void keep_card(Context *context, Minion *minion) {
    Scratch *scratch = &context->side->scratch;
    int index = 0;
    while (index < scratch->hand_count && minion != &scratch->cards[index]) index++;
    if (index == scratch->hand_count) {
        if (scratch->kept_count == MAX_KEPT) {
            context->game->overflowed = true;
            return;
        }
        Minion *copy = &scratch->cards[index = MAX_HAND + scratch->kept_count++];
        *copy = *minion;
        copy->keywords &= ~(uint32_t)(KW_GONE | KW_POISONED);
        if (!is_alive(minion)) copy->health = copy->max_health;
    }
    *own_kept(context) |= 1u << index;
}

void wait_for_space(Context *context, const Effect *effect) {
    Scratch *scratch = &context->side->scratch;
    if (scratch->waiting_count == MAX_WAITING) context->game->overflowed = true;
    else
        scratch->waiting[scratch->waiting_count++] =
            (Waiting){effect, context->self, context->ongoing};
}

/* Returns whether anything acted. What has to wait longer outlives its minion, as the hero's. */
static bool fill_side(Game *game, Side *side) {
    Scratch *scratch = &side->scratch;
    if (side->count == MAX_BOARD || !scratch->waiting_count) {
        for (int i = 0; i < scratch->waiting_count; i++) scratch->waiting[i].self = NULL;
        return false;
    }
    Waiting first = scratch->waiting[0];
    scratch->waiting_count--;
    memmove(scratch->waiting, scratch->waiting + 1, (size_t)scratch->waiting_count * sizeof first);
    Context context = context_for(game, side, first.self, NULL);
    context.ongoing = first.ongoing;
    run_effects(&context, first.effect + 1, first.effect->length);
    resolve_deaths(game);
    return true;
}

void fill_space(Game *game) {
    while (fill_side(game, &game->sides[0]) || fill_side(game, &game->sides[1])) {
    }
}
