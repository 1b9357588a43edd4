/* One combat: attacks, damage and deaths. */
#include "game.h"

typedef enum { HIT_NOTHING, HIT_SHIELD, HIT_HURT, HIT_KILL } Hit;

/* What a hit can trigger: on any minion of a side, or on just the two that it is between. */
static const uint64_t SIDE_HOOKS_ON_HITS = HOOK(ON_SHIELD_LOST) | HOOK(ON_KILL);
static const uint64_t OWN_HOOKS_ON_HITS = HOOK(ON_DAMAGED) | HOOK(ON_FRENZY) | HOOK(ON_OVERKILL);

static inline void run_if_hooked(Game *game, Minion *minion, int trigger, Minion *subject,
                                 int detail) {
    if (!(minion->hooks & HOOK(trigger))) return;
    Context context = context_for(game, side_of(game, minion), minion, subject);
    context.detail = detail;
    run_own(&context, trigger);
}

/* Damage lands on all its victims before any of them reacts. `source` is NULL for a hero. */
static inline Hit strike(Game *game, const Minion *source, Side *side, Minion *victim, int amount) {
    if (amount <= 0) return HIT_NOTHING;
    if (victim->keywords & KW_DIVINE_SHIELD) {
        victim->keywords &= ~(uint32_t)KW_DIVINE_SHIELD;
        note(game, EVENT_SHIELD_LOST, victim, source, 0);
        return HIT_SHIELD;
    }
    bool was_alive = is_alive(victim);
    victim->health = max_int(victim->health - amount, -MAX_STAT);
    if (source && (source->keywords & KW_POISONOUS)) victim->keywords |= KW_POISONED;
    note(game, EVENT_DAMAGE, victim, source, amount);
    bool killed = was_alive & !is_alive(victim);
    side->wounded |= (uint64_t)killed << (victim - side->slots);
    return killed ? HIT_KILL : HIT_HURT;
}

static void react(Game *game, Minion *source, Minion *victim, Hit hit) {
    if (hit == HIT_NOTHING) return;
    if (hit == HIT_SHIELD) {
        announce(game, side_of(game, victim), ON_SHIELD_LOST, victim);
        return;
    }
    run_if_hooked(game, victim, ON_DAMAGED, NULL, 0);
    if ((victim->keywords & KW_FRENZY) && is_alive(victim)) {
        victim->keywords &= ~(uint32_t)KW_FRENZY;
        run_if_hooked(game, victim, ON_FRENZY, NULL, 0);
    }
    if (hit != HIT_KILL || !source || source->side == victim->side) return;
    announce(game, side_of(game, source), ON_KILL, source);
    if (victim->health < 0 && source->side == game->active)
        run_if_hooked(game, source, ON_OVERKILL, victim, -victim->health);
}

static inline bool may_react(const Game *game, uint64_t hooks_of_those_hit) {
    return ((game->sides[0].hooks | game->sides[1].hooks) & SIDE_HOOKS_ON_HITS) |
           (hooks_of_those_hit & OWN_HOOKS_ON_HITS);
}

void deal_damage(Game *game, Minion *source, Minion **victims, int count, int amount) {
    Hit hits[MAX_SELECTED];
    for (int i = 0; i < count; i++)
        hits[i] = strike(game, source, side_of(game, victims[i]), victims[i], amount);
    if (may_react(game, game->sides[0].hooks | game->sides[1].hooks))
        for (int i = 0; i < count; i++) react(game, source, victims[i], hits[i]);
}

/* A bit for each position. A wounded minion may since have been saved by a buff. */
static inline unsigned dying_positions(Side *side) {
    unsigned found = 0;
    for (uint64_t left = side->wounded; left; left &= left - 1) {
        int slot = __builtin_ctzll(left);
        found |= (unsigned)!is_alive(&side->slots[slot]) << find_slot(side, slot);
    }
    return found & all_positions(side);
}

/* It reads a full board whatever the size, which is faster than a loop of varying length. */
static inline unsigned taunt_positions(Side *side) {
    unsigned found = 0;
#pragma GCC unroll 7
    for (int position = 0; position < MAX_BOARD; position++)
        found |= (unsigned)!!(minion_at(side, position)->keywords & KW_TAUNT) << position;
    found &= all_positions(side);
    side->may_have_taunt = found;
    return found;
}

/* The minions that died together, and the union of their flags. */
typedef struct {
    Minion *minions[2 * MAX_BOARD];
    int count;
    uint32_t hooks, keywords;
} Dead;

/* Takes the dying out of the line, leaving a gap for each. */
static inline void collect_dead(Game *game, Side *side, Dead *dead) {
    if (!side->wounded) return;
    unsigned left = dying_positions(side);
    side->wounded = 0;
    for (int removed = 0; left; left &= left - 1) {
        int position = __builtin_ctz(left) - removed++;
        Gap gap = {slot_at(side, position), (uint8_t)position};
        Minion *minion = dead->minions[dead->count++] = &side->slots[gap.slot];
        note(game, EVENT_DEATH, minion, NULL, 0);
        dead->hooks |= minion->hooks;
        dead->keywords |= minion->keywords;
        if (side->fallen_count < SLOT_COUNT)
            side->fallen[side->fallen_count++] = (uint16_t)(minion->card * 2 + is_golden(minion));
        remove_minion(side, position);
        side->gaps[side->gap_count++] = gap;
    }
}

static void announce_death(Game *game, Minion *minion) {
    Side *side = side_of(game, minion);
    announce(game, side, ON_DEATH, minion);
    if (UNLIKELY(side->enemy->hero_hooks & HOOK(ON_ENEMY_DEATH))) {
        side->enemy->kills++;
        tell_hero(game, side->enemy, ON_ENEMY_DEATH, minion, 0);
    }
}

static void be_reborn(Game *game, const Minion *minion) {
    Minion reborn = form_of(game->patch, minion)->printed, *summoned[MAX_BOARD];
    reborn.health = 1;
    reborn.keywords &= ~(uint32_t)KW_REBORN;
    summon(game, side_of(game, minion), &reborn, minion, summoned);
}

/* Minions that die together all leave first. Whatever their deathrattles kill dies next. */
static void resolve_deaths(Game *game) {
    while (game->sides[0].wounded | game->sides[1].wounded) {
        Side *first = &game->sides[game->active], *second = first->enemy;
        int first_gaps = first->gap_count, second_gaps = second->gap_count;
        Dead dead;
        dead.count = 0;
        dead.hooks = dead.keywords = 0;
        collect_dead(game, first, &dead);
        collect_dead(game, second, &dead);
        update_auras(game);
        if ((first->hooks | second->hooks) & (HOOK(ON_DEATH) | HOOK(ON_ENEMY_DEATH)))
            for (int i = 0; i < dead.count; i++) announce_death(game, dead.minions[i]);
        if ((dead.hooks & HOOK(ON_DEATHRATTLE)) ||
            ((first->hooks | second->hooks) & HOOK(ON_AFTER_DEATH)))
            for (int i = 0; i < dead.count; i++) {
                Minion *minion = dead.minions[i];
                if (minion->hooks & HOOK(ON_DEATHRATTLE)) run_deathrattles(game, minion);
                announce(game, side_of(game, minion), ON_AFTER_DEATH, minion);
            }
        if (dead.keywords & KW_REBORN)
            for (int i = 0; i < dead.count; i++)
                if (dead.minions[i]->keywords & KW_REBORN) be_reborn(game, dead.minions[i]);
        first->gap_count = first_gaps;
        second->gap_count = second_gaps;
    }
}

static unsigned weakest_of(Side *side, unsigned positions) {
    unsigned found = 0;
    for (int least = INT32_MAX; positions; positions &= positions - 1) {
        int position = __builtin_ctz(positions), attack = minion_at(side, position)->attack;
        if (attack < least) found = 0;
        if (attack <= least) found |= 1u << position;
        least = min_int(least, attack);
    }
    return found;
}

/* One of the set bits, without a branch: byte i of `counts` is how many of bits 0 to i are set. */
static inline int random_position(Rng *rng, unsigned positions) {
    uint64_t spread = (positions * EACH_BYTE & 0x8040201008040201u) + 0x7F * EACH_BYTE;
    uint64_t counts = (spread >> 7 & EACH_BYTE) * EACH_BYTE;
    uint64_t wanted = (uint64_t)rng_below(rng, (int)(counts >> 56)) + 1;
    return __builtin_ctzll(((counts | TOP_BITS) - wanted * EACH_BYTE) & TOP_BITS) / 8;
}

/* Returns a position in the defending line, or -1 if no one there is alive. */
static inline int choose_target(Game *game, const Minion *attacker, Side *defenders) {
    bool weakest = attacker->keywords & KW_ATTACKS_WEAKEST;
    if (defenders->count && !(defenders->may_have_taunt | weakest | defenders->wounded))
        return rng_below(&game->rng, defenders->count);
    unsigned living = all_positions(defenders);
    if (UNLIKELY(defenders->wounded)) living &= ~dying_positions(defenders);
    if (!living) return -1;
    unsigned preferred =
        weakest ? weakest_of(defenders, living) : taunt_positions(defenders) & living;
    return random_position(&game->rng, preferred ? preferred : living);
}

static inline void exchange_blows(Game *game, Side *side, Minion *attacker, Minion *target) {
    Side *defenders = side->enemy;
    Minion *victims[3] = {target};
    Hit hits[3] = {strike(game, attacker, defenders, target, attacker->attack)};
    int count = 1;
    if (UNLIKELY(attacker->keywords & KW_CLEAVE)) {
        int position = position_of(defenders, target);
        if (position > 0) victims[count++] = minion_at(defenders, position - 1);
        if (position + 1 < defenders->count) victims[count++] = minion_at(defenders, position + 1);
        for (int i = 1; i < count; i++)
            hits[i] = strike(game, attacker, defenders, victims[i], attacker->attack);
    }
    Hit returned = strike(game, target, side, attacker, target->attack);
    int excess = max_int(0, -target->health);
    if (count > 1 || may_react(game, attacker->hooks | target->hooks)) {
        for (int i = 0; i < count; i++) react(game, attacker, victims[i], hits[i]);
        react(game, target, attacker, returned);
    }
    if (UNLIKELY(attacker->hooks & HOOK(ON_ATTACK_KILL)) && hits[0] == HIT_KILL)
        run_if_hooked(game, attacker, ON_ATTACK_KILL, target, excess);
}

static inline void attack(Game *game, Side *side, Minion *attacker) {
    Side *defenders = side->enemy;
    int position = choose_target(game, attacker, defenders);
    if (position < 0) return;
    Minion *target = minion_at(defenders, position);
    game->attacks++;
    game->active = side->index;
    note(game, EVENT_ATTACK, attacker, target, 0);
    announce(game, side, ON_ATTACK, attacker);
    announce(game, defenders, ON_ATTACKED, target);
    exchange_blows(game, side, attacker, target);
    run_if_hooked(game, attacker, ON_AFTER_ATTACK, NULL, 0);
    if (side->wounded | defenders->wounded) resolve_deaths(game);
    if ((target->hooks & HOOK(ON_SURVIVED_ATTACK)) && is_alive(target))
        run_if_hooked(game, target, ON_SURVIVED_ATTACK, NULL, 0);
}

/* An attack out of turn, which leaves the order of attackers as it was. */
void attack_at_once(Game *game, Minion *attacker) {
    if (!game->in_combat || !is_alive(attacker) || attacker->attack <= 0) return;
    if (game->depth == MAX_NESTED_ATTACKS) return;
    int active = game->active;
    game->depth++;
    attack(game, side_of(game, attacker), attacker);
    game->depth--;
    game->active = active;
}

/* Returns false if no minion of the side can attack. */
static bool take_turn(Game *game, Side *side) {
    int position = side->next_attacker;
    for (int left = side->count;; left--, position++) {
        if (left == 0) return false;
        if (position >= side->count) position = 0;
        if (minion_at(side, position)->attack > 0) break;
    }
    Minion *attacker = minion_at(side, position);
    side->next_attacker = position + 1;
    int swings = attacker->keywords & KW_MEGA_WINDFURY ? 4
                 : attacker->keywords & KW_WINDFURY    ? 2
                                                       : 1;
    do attack(game, side, attacker);
    while (--swings && is_alive(attacker));
    return true;
}

/* Hero powers go before minions, and a coin decides which side leads. */
static void start_combat(Game *game) {
    if (!((game->sides[0].hooks | game->sides[1].hooks) & HOOK(ON_COMBAT_START))) return;
    int leader = rng_below(&game->rng, 2);
    for (int step = 0; step < 4; step++) {
        Side *side = &game->sides[game->active = leader ^ (step & 1)];
        if (step < 2) tell_hero(game, side, ON_COMBAT_START, NULL, 0);
        else tell_minions(game, side, ON_COMBAT_START, NULL);
        resolve_deaths(game);
    }
}

static int damage_by(const Game *game, Side *winner) {
    int damage = winner->seat->tier;
    for (int position = 0; position < winner->count; position++)
        damage += game->patch->cards[minion_at(winner, position)->card].tier;
    return damage;
}

/* Returns the damage that the first side deals, or minus what it takes. */
int fight(Game *game) {
    Side *first = &game->sides[0], *second = &game->sides[1];
    int lead = first->count - second->count;
    Side *side = (lead ? lead > 0 : rng_below(&game->rng, 2)) ? first : second;
    start_combat(game);
    for (int passes = 0; first->count && second->count; side = side->enemy) {
        passes = take_turn(game, side) ? 0 : passes + 1;
        if (passes == 2 || game->attacks >= MAX_ATTACKS) return 0;
        first->free_slots |= first->dead_slots;
        second->free_slots |= second->dead_slots;
        first->dead_slots = second->dead_slots = 0;
    }
    return first->count ? damage_by(game, first) : second->count ? -damage_by(game, second) : 0;
}
