/* Start of Combat, and who attacks first. */
#include "game.h"

static const uint64_t OPENING_HOOKS = HOOK(ON_COMBAT_START) | HOOK(ON_COMBAT_START_IN_HAND);

static Side *larger_side(Game *game) {
    int lead = game->sides[0].count - game->sides[1].count;
    return &game->sides[!(lead ? lead > 0 : rng_below(&game->rng, 2))];
}

/* Hero powers go before minions, and a coin decides which side leads. */
static void open_in_turn(Game *game) {
    int leader = rng_below(&game->rng, 2);
    for (int step = 0; step < 4; step++) {
        Side *side = &game->sides[game->active = leader ^ (step & 1)];
        if (step < 2) tell_hero(game, side, ON_COMBAT_START, NULL, 0);
        else tell_minions(game, side, ON_COMBAT_START, NULL);
        resolve_deaths(game);
    }
}

/* One card's Start of Combat: a minion's, or else the hero's card `ongoing`. */
static void start_card(Game *game, Side *side, Minion *minion, int ongoing, int trigger) {
    for (int left = 1 + total_under(game, side, ON_EXTRA_COMBAT_STARTS); left > 0; left--) {
        Context context = context_for(game, side, minion, NULL);
        context.ongoing = ongoing;
        if (!minion) tell_hero_card(context, trigger);
        else if (is_alive(minion)) run_own(&context, trigger);
        settle(game);
    }
}

static void start_ongoing(Game *game, Side *side, int card_type) {
    for (int i = 0; i < side->seat->ongoing_count; i++) {
        const Card *card = &game->patch->cards[side->seat->ongoing[i]];
        if (card->type == card_type && (card->forms[0].hooks & HOOK(ON_COMBAT_START)))
            start_card(game, side, NULL, i, ON_COMBAT_START);
    }
}

static void start_minions(Game *game, Side *side, uint64_t line, int count) {
    for (int i = 0, held = side->scratch.hand_count; i < held; i++)
        if (side->scratch.cards[i].hooks & HOOK(ON_COMBAT_START_IN_HAND))
            start_card(game, side, &side->scratch.cards[i], NOT_ONGOING, ON_COMBAT_START_IN_HAND);
    for (; count > 0; count--, line >>= 8)
        if (side->slots[line & 0xFF].hooks & HOOK(ON_COMBAT_START))
            start_card(game, side, &side->slots[line & 0xFF], NOT_ONGOING, ON_COMBAT_START);
}

static int timing_of(const Game *game, const Side *side) {
    return game->patch->cards[side->seat->power].timing;
}

/* Trinkets, hero powers, secrets, then minions. In each phase a coin decides which side leads,
 * unless the two powers differ in their timing. */
static void open_in_phases(Game *game) {
    enum { TRINKETS, POWERS, SECRETS, PHASES };
    bool heroes = (game->sides[0].hero_hooks | game->sides[1].hero_hooks) & HOOK(ON_COMBAT_START);
    for (int phase = 0; heroes && phase < PHASES; phase++) {
        Side *side = &game->sides[rng_below(&game->rng, 2)];
        if (phase == POWERS && timing_of(game, side) > timing_of(game, side->enemy))
            side = side->enemy;
        for (int turn = 0; turn < 2; turn++, side = side->enemy) {
            if (phase == POWERS) start_card(game, side, NULL, NOT_ONGOING, ON_COMBAT_START);
            else start_ongoing(game, side, phase == TRINKETS ? CARD_TRINKET : CARD_SECRET);
        }
    }
    Side *first = &game->sides[rng_below(&game->rng, 2)], *second = first->enemy;
    uint64_t second_line = second->line;
    int second_count = second->count;
    start_minions(game, first, first->line, first->count);
    start_minions(game, second, second_line, second_count);
}

/* Returns the side that attacks first. A phased combat counts the minions after its opening. */
Side *start_combat(Game *game) {
    Side *first = &game->sides[0], *second = &game->sides[1];
    bool any = (first->hooks | second->hooks) & OPENING_HOOKS;
    if (!game->phased) {
        Side *leader = larger_side(game);
        if (any) open_in_turn(game);
        return leader;
    }
    if (any) open_in_phases(game);
    if (first->scratch.yields == second->scratch.yields) return larger_side(game);
    return first->scratch.yields ? second : first;
}
