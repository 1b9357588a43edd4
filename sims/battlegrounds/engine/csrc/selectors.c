/* Which minions an effect means, and what its numbers come to. */
#include "game.h"

static int add_line(Side *side, Minion **group, int count) {
    for (int position = 0; position < side->count; position++)
        group[count++] = minion_at(side, position);
    return count;
}

static int add_tavern(Context *context, Minion **group, int count) {
    if (context->game->in_combat) return count;
    Seat *seat = context->side->owner;
    for (int i = 0; seat && i < seat->tavern_count; i++)
        if (!(seat->tavern[i].keywords & KW_DORMANT)) group[count++] = &seat->tavern[i];
    return count;
}

static int neighbours(Game *game, const Minion *minion, Minion **group) {
    Side *side = side_of(game, minion);
    int position = position_of(side, minion), left = position - 1, right = position + 1;
    if (position < 0) {
        const Gap *gap = gap_of(side, minion);
        if (!gap) return 0;
        left = gap->position - 1;
        right = gap->position;
    }
    int count = 0;
    if (left >= 0) group[count++] = minion_at(side, left);
    if (right < side->count) group[count++] = minion_at(side, right);
    return count;
}

static int just(Minion *minion, Minion **group) {
    group[0] = minion;
    return minion != NULL;
}

/* Spells have no health, and are left out. */
static int add_cards(Side *side, uint32_t cards, Minion **group, int count) {
    for (; cards; cards &= cards - 1) {
        Minion *card = &side->scratch.cards[__builtin_ctz(cards)];
        if (card->health > 0) group[count++] = card;
    }
    return count;
}

static int gather_phased(Context *context, int kind, Minion **group) {
    Side *side = context->side;
    Minion *self = context->self;
    uint32_t hand = (1u << side->scratch.hand_count) - 1;
    int position, count = 0;
    switch (kind) {
    case GROUP_FRIENDLY_BUT_TARGET:
        for (position = 0; position < side->count; position++)
            count += (group[count] = minion_at(side, position)) != context->target;
        return count;
    case GROUP_LEFT_NEIGHBOUR:
        position = position_of(side, self);
        return position > 0 && just(minion_at(side, position - 1), group);
    case GROUP_KILLER: return !is_alive(self) && just(side->struck_by[self - side->slots], group);
    case GROUP_HAND: return add_cards(side, hand, group, 0);
    case GROUP_FRIENDLY_OR_HAND: return add_cards(side, hand, group, add_line(side, group, 0));
    case GROUP_KEPT: return add_cards(side, *own_kept(context), group, 0);
    default: return 0;
    }
}

static int gather(Context *context, int kind, Minion **group) {
    Side *side = context->side;
    switch (kind) {
    case GROUP_SELF: return just(context->self, group);
    case GROUP_SUBJECT: return just(context->subject, group);
    case GROUP_TARGET: return just(context->target, group) && !(group[0]->keywords & KW_GONE);
    case GROUP_IT: return just(context->it, group);
    case GROUP_FRIENDLY: return add_line(side, group, 0);
    case GROUP_ENEMY: return add_line(side->enemy, group, 0);
    case GROUP_EVERYONE: return add_line(side->enemy, group, add_line(side, group, 0));
    case GROUP_TAVERN: return add_tavern(context, group, 0);
    case GROUP_FRIENDLY_OR_TAVERN: return add_tavern(context, group, add_line(side, group, 0));
    case GROUP_NEIGHBOURS: return neighbours(context->game, context->self, group);
    case GROUP_SUBJECT_NEIGHBOURS: return neighbours(context->game, context->subject, group);
    default: return context->game->phased ? gather_phased(context, kind, group) : 0;
    }
}

static int pick_random(Rng *rng, Minion **group, int count, int limit) {
    if (count <= limit) return count;
    for (int i = 0; i < limit; i++) {
        int other = i + rng_below(rng, count - i);
        Minion *picked = group[other];
        group[other] = group[i];
        group[i] = picked;
    }
    return limit;
}

/* One minion for each tribe. A minion of all tribes stands in for a tribe that has no other. */
static int pick_each_tribe(Rng *rng, Minion **group, int count) {
    Minion *picked[MAX_SELECTED];
    int picked_count = 0;
    for (int tribe = 1; tribe < ALL_TRIBES; tribe <<= 1) {
        Minion *members[MAX_SELECTED];
        int member_count = 0;
        for (int i = 0; i < count; i++)
            if (group[i]->tribes == tribe) members[member_count++] = group[i];
        if (pick_random(rng, members, member_count, 1)) picked[picked_count++] = members[0];
    }
    for (int i = 0; i < count; i++)
        if (group[i]->tribes == ALL_TRIBES) picked[picked_count++] = group[i];
    for (int i = 0; i < picked_count; i++) group[i] = picked[i];
    return picked_count;
}

enum { TRIBE_BITS = 16 };

/* Finds the minion a tribe of its own, moving those with two tribes to their other if need be. */
static bool claim_tribe(Minion **holders, Minion *minion, unsigned *tried) {
    for (unsigned left; (left = minion->tribes & ~*tried);) {
        int tribe = __builtin_ctz(left);
        *tried |= 1u << tribe;
        if (holders[tribe] && !claim_tribe(holders, holders[tribe], tried)) continue;
        holders[tribe] = minion;
        return true;
    }
    return false;
}

/* As pick_each_tribe, where a minion may have two: a random choice that covers the most tribes. */
static int match_tribes(Rng *rng, Minion **group, int count) {
    Minion *holders[TRIBE_BITS] = {0};
    int picked = 0;
    pick_random(rng, group, count, count - 1);
    for (int i = 0; i < count; i++) {
        unsigned tried = 0;
        if (claim_tribe(holders, group[i], &tried)) group[picked++] = group[i];
    }
    return picked;
}

static int rank_of(const Patch *patch, const Minion *minion, int pick) {
    switch (pick) {
    case PICK_MOST_ATTACK: return minion->attack;
    case PICK_LEAST_ATTACK: return -minion->attack;
    case PICK_MOST_HEALTH: return minion->health;
    case PICK_HIGHEST_TIER: return patch->cards[minion->card].tier;
    default: return !(minion->keywords & KW_DIVINE_SHIELD);
    }
}

static int pick_best(Game *game, const Selector *selector, Minion **group, int count) {
    int limit = min_int(selector->limit, count);
    for (int i = 0; i < limit; i++) {
        int best = i, best_rank = INT32_MIN, ties = 0;
        for (int j = i; j < count; j++) {
            int rank = rank_of(game->patch, group[j], selector->pick);
            if (rank < best_rank) continue;
            ties = rank == best_rank ? ties + 1 : 1;
            best_rank = rank;
            if (ties == 1 || rng_below(&game->rng, ties) == 0) best = j;
        }
        Minion *picked = group[best];
        group[best] = group[i];
        group[i] = picked;
    }
    return limit;
}

/* Writes up to MAX_SELECTED. A whole group includes its dying minions, and a pick passes them by.
 */
int select_minions(Context *context, const Selector *selector, Minion **selected) {
    int found = gather(context, selector->group, selected), count = 0;
    if (selector->pick == PICK_ALL && !selector->filtered) return found;
    for (int i = 0; i < found; i++) {
        Minion *minion = selected[count] = selected[i];
        count += (selector->pick == PICK_ALL || is_alive(minion)) &&
                 (!selector->filtered || passes(&selector->filter, minion, context->self));
    }
    if (count == 0) return 0;
    Rng *rng = &context->game->rng;
    switch (selector->pick) {
    case PICK_RANDOM: return pick_random(rng, selected, count, selector->limit);
    case PICK_LEFTMOST: return min_int(count, selector->limit);
    case PICK_RIGHTMOST: selected[0] = selected[count - 1]; return 1;
    case PICK_ENDS: selected[1] = selected[count - 1]; return min_int(count, 2);
    case PICK_EACH_TRIBE:
        if (context->game->phased) return match_tribes(rng, selected, count);
        return pick_random(rng, selected, pick_each_tribe(rng, selected, count), selector->limit);
    case PICK_ALL: return count;
    default: return pick_best(context->game, selector, selected, count);
    }
}

Minion *select_one(Context *context, const Selector *selector) {
    if (selector->group == GROUP_SELF) return context->self;
    Minion *selected[MAX_SELECTED];
    return select_minions(context, selector, selected) ? selected[0] : NULL;
}

static int count_tribes(Minion **minions, int count) {
    int tribes = 0, wild = 0;
    for (int i = 0; i < count; i++) {
        if (minions[i]->tribes == ALL_TRIBES) wild++;
        else tribes |= minions[i]->tribes;
    }
    return min_int(__builtin_popcount((unsigned)tribes) + wild, TRIBE_COUNT);
}

static int highest_stat(Minion **minions, int count, int stat) {
    int highest = 0;
    for (int i = 0; i < count; i++)
        highest = max_int(highest, stat == VAR_ATTACK ? minions[i]->attack : minions[i]->health);
    return highest;
}

static int read_minions(Context *context, const Amount *amount) {
    Minion *selected[MAX_SELECTED];
    int count = select_minions(context, &amount->of, selected);
    if (count == 0) return 0;
    switch (amount->variable) {
    case VAR_TRIBE_COUNT: return count_tribes(selected, count);
    case VAR_TRIBES: return selected[0]->tribes;
    case VAR_ATTACK:
    case VAR_HEALTH: return highest_stat(selected, count, amount->variable);
    case VAR_MAX_HEALTH: return selected[0]->max_health;
    case VAR_HALF_ATTACK: return (selected[0]->attack + 1) / 2;
    case VAR_GEM_ATTACK: return selected[0]->gems[0];
    case VAR_GEM_HEALTH: return selected[0]->gems[1];
    case VAR_TIER: return context->game->patch->cards[selected[0]->card].tier;
    case VAR_LEVEL: return selected[0]->level;
    default: return count;
    }
}

static int count_ongoing(const Seat *seat, int card) {
    int copies = 0;
    for (int i = 0; i < seat->ongoing_count; i++) copies += seat->ongoing[i] == card;
    return copies;
}

int read_variable(Context *context, const Amount *amount) {
    const Seat *seat = context->side->seat;
    uint16_t pairs[MAX_BOARD + MAX_HAND];
    switch (amount->variable) {
    case VAR_COUNTER: return *(const int16_t *)((const char *)seat + amount->counter);
    case VAR_DECLARED: return context->side->scratch.counters[amount->counter];
    case VAR_OWN: return *own_counter(context);
    case VAR_RULE: return total_under(context->game, context->side, amount->counter);
    case VAR_TRINKETS: return count_ongoing(seat, amount->counter);
    case VAR_EXCESS: return context->detail;
    case VAR_TURN: return context->game->lobby ? context->game->lobby->turn : 0;
    case VAR_IN_COMBAT: return context->game->in_combat;
    case VAR_DAMAGE_TAKEN: return max_int(0, seat->max_health - seat->health);
    case VAR_ENEMY_DEATHS: return context->side->kills;
    case VAR_PAIRS: return list_pairs(context->game, context->side, pairs);
    default: return read_minions(context, amount);
    }
}

bool holds(Context *context, const Effect *condition) {
    int a = evaluate(context, &condition->a), b = evaluate(context, &condition->b);
    switch (condition->comparison) {
    case CMP_AT_LEAST: return a >= b;
    case CMP_BELOW: return a < b;
    case CMP_EQUAL: return a == b;
    case CMP_MULTIPLE: return b != 0 && a % b == 0;
    case CMP_OVERLAPS: return a & b;
    default: return true;
    }
}
