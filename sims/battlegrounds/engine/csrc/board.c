/* A side's line of minions: setting it up, and placing, removing and summoning. */
#include "game.h"

void listen_to_hero(const Patch *patch, Side *side) {
    const Seat *seat = side->seat;
    side->hero_hooks = patch->cards[seat->power].forms[0].hooks;
    for (int i = 0; i < seat->ongoing_count; i++)
        side->hero_hooks |= patch->cards[seat->ongoing[i]].forms[0].hooks;
    side->hooks |= side->hero_hooks;
}

static void open_side(Game *game, int index, const Seat *seat) {
    Side *side = &game->sides[index];
    side->count = seat ? seat->board_count : 0;
    side->line = 0x06050403020100u & (((uint64_t)1 << (8 * side->count)) - 1);
    side->hooks = side->hero_hooks = side->dead_slots = 0;
    side->free_slots = ~(uint64_t)0 << side->count;
    side->next_attacker = side->gap_count = side->fallen_count = side->kills = 0;
    side->expired = 0;
    side->wounded = 0;
    side->guards = 0;
    side->index = (uint8_t)index;
    side->seat = seat;
    side->owner = NULL;
    side->enemy = &game->sides[!index];
    if (!seat) return;
    for (int i = 0; i < side->count; i++) {
        Minion *minion = &side->slots[i];
        *minion = seat->board[i];
        minion->side = (uint8_t)index;
        minion->origin = (uint8_t)i;
        side->hooks |= minion->hooks;
        side->guards |= minion->keywords;
    }
    listen_to_hero(game->patch, side);
    if (game->phased) open_scratch(game->patch, side);
}

void open_game(Game *game, const Patch *patch, const Seat *first, const Seat *second, int tribes) {
    game->patch = patch;
    game->lobby = NULL;
    game->trace = NULL;
    game->rng = (Rng){0};
    game->tribes = tribes;
    game->in_combat = second != NULL;
    game->phased = second && patch->phased_combat;
    game->overflowed = false;
    game->active = game->attacks = game->depth = 0;
    open_side(game, 0, first);
    open_side(game, 1, second);
}

/* Returns -1 for a minion that is not in the line. */
int position_of(const Side *side, const Minion *minion) {
    uint64_t line = side->line;
    for (int position = 0; position < side->count; position++, line >>= 8)
        if (&side->slots[line & 0xFF] == minion) return position;
    return -1;
}

Gap *gap_of(Side *side, const Minion *minion) {
    for (int i = side->gap_count - 1; i >= 0; i--)
        if (&side->slots[side->gaps[i].slot] == minion) return &side->gaps[i];
    return NULL;
}

/* Puts a copy in the line, with no triggers. Returns NULL if there is no room. */
Minion *place_minion(Side *side, const Minion *minion, int position) {
    if (side->count == MAX_BOARD || !side->free_slots) return NULL;
    int slot = __builtin_ctzll(side->free_slots);
    side->free_slots &= side->free_slots - 1;
    Minion *placed = &side->slots[slot];
    *placed = *minion;
    placed->side = side->index;
    placed->origin = NO_ORIGIN;

    uint64_t left = ((uint64_t)1 << (8 * position)) - 1;
    side->line = (side->line & left) | (uint64_t)slot << (8 * position) | (side->line & ~left) << 8;
    side->count++;
    side->hooks |= minion->hooks;
    side->guards |= minion->keywords;
    side->next_attacker += position < side->next_attacker;
    for (int i = 0; i < side->gap_count; i++)
        side->gaps[i].position += side->gaps[i].position > position;
    return placed;
}

void remove_minion(Side *side, int position) {
    Minion *minion = minion_at(side, position);
    minion->keywords |= KW_GONE;
    side->dead_slots |= (uint64_t)1 << slot_at(side, position);

    uint64_t left = ((uint64_t)1 << (8 * position)) - 1;
    side->line = (side->line & left) | ((side->line >> 8) & ~left);
    side->count--;
    side->next_attacker -= position < side->next_attacker;
    for (int i = 0; i < side->gap_count; i++)
        side->gaps[i].position -= side->gaps[i].position > position;
}

/* A newcomer waits for the next round only if the turn has gone by the dead minion's place. */
static void join_turn_order(Side *side, const Minion *placed, int position, const Minion *dead) {
    Scratch *scratch = &side->scratch;
    uint64_t bit = slot_bit(side, placed);
    bool late =
        dead &&
        ((scratch->passed & slot_bit(side, dead)) ||
         (position + 1 < side->count && (scratch->attacked >> slot_at(side, position + 1) & 1)));
    scratch->attacked = late ? scratch->attacked | bit : scratch->attacked & ~bit;
    scratch->passed &= ~bit;
}

static Minion *summon_one(Game *game, Side *side, const Minion *minion, const Minion *beside) {
    Gap *gap = beside && (beside->keywords & KW_GONE) ? gap_of(side, beside) : NULL;
    int position = gap ? gap->position : beside ? position_of(side, beside) + 1 : 0;
    if (!gap && position == 0) position = side->count;
    Minion *placed = place_minion(side, minion, position);
    if (!placed) {
        game->overflowed |= side->count < MAX_BOARD;
        return NULL;
    }
    /* This gap, and those of the minions that died to its right, stay right of the newcomer. */
    if (gap)
        for (; gap < side->gaps + side->gap_count; gap++)
            gap->position += gap->position == position;
    if (game->phased) {
        join_turn_order(side, placed, position, gap ? beside : NULL);
        add_bonuses(game, placed, true);
    }
    update_auras(game);
    note(game, EVENT_SUMMON, placed, NULL, 0);
    announce(game, side, ON_SUMMON, placed);
    announce(game, side, ON_AFTER_SUMMON, placed);
    return placed;
}

/* Summons by a card's effect: to the right of `beside`, in its place if it is dead, or at the far
 * right if it is NULL. Writes up to MAX_BOARD minions, as summons can be multiplied. The extra ones
 * copy the first as its summon buffs left it, and are then buffed again. */
int summon(Game *game, Side *side, const Minion *minion, const Minion *beside, Minion **summoned) {
    int wanted = min_int(times_under(game, side, ON_SUMMON_TIMES), MAX_BOARD), count = 0;
    while (count < wanted &&
           (summoned[count] = summon_one(game, side, count ? summoned[0] : minion, beside)))
        count++;
    return count;
}

/* A minion keeps MAX_GAINED different abilities, each up to 255 times. Returns false past that. */
bool gain_ability(const Patch *patch, Minion *minion, int ability, int times) {
    for (Gained *gained = minion->gained; gained < minion->gained + MAX_GAINED; gained++) {
        if (gained->times && gained->ability != ability) continue;
        int trigger = patch->abilities[ability].trigger;
        int total = gained->times + times;
        gained->ability = (uint8_t)ability;
        gained->times = (uint8_t)min_int(total, UINT8_MAX);
        minion->hooks |= HOOK(trigger);
        if (trigger == ON_RALLY) minion->keywords |= KW_RALLY;
        if (trigger == ON_DEATHRATTLE) minion->keywords |= KW_DEATHRATTLE;
        return total <= UINT8_MAX;
    }
    return false;
}
