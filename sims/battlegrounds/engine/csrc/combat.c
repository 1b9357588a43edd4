/* One combat: its turns, attacks and damage. */
#include "game.h"

/* For a function whose `phased` is a constant, so that each kind of combat pays only for its own.
 */
#define INLINE static inline __attribute__((always_inline))

typedef enum { HIT_NOTHING, HIT_SHIELD, HIT_HURT, HIT_KILL } Hit;

/* What a hit can trigger: on any minion of a side, or on just the two that it is between. */
static const uint64_t SIDE_HOOKS_ON_HITS =
    HOOK(ON_SHIELD_LOST) | HOOK(ON_KILL) | HOOK(ON_FRIEND_DAMAGED) | HOOK(ON_DAMAGE_DEALT);
static const uint64_t OWN_HOOKS_ON_HITS = HOOK(ON_DAMAGED) | HOOK(ON_FRENZY) | HOOK(ON_OVERKILL);

/* Damage lands on all its victims before any of them reacts. `source` is NULL for a hero. */
static inline Hit strike(Game *game, Minion *source, Side *side, Minion *victim, int amount) {
    if (amount <= 0) return HIT_NOTHING;
    if (victim->keywords & KW_DIVINE_SHIELD) {
        if (UNLIKELY(victim->shield_hits)) {
            if (++victim->level < victim->shield_hits) return HIT_NOTHING;
            victim->level = 0;
        }
        victim->keywords &= ~(uint32_t)KW_DIVINE_SHIELD;
        note(game, EVENT_SHIELD_LOST, victim, source, 0);
        return HIT_SHIELD;
    }
    bool was_alive = is_alive(victim);
    victim->health = max_int(victim->health - amount, -MAX_STAT);
    if (source && (source->keywords & (KW_POISONOUS | KW_VENOMOUS)))
        victim->keywords |= KW_POISONED;
    note(game, EVENT_DAMAGE, victim, source, amount);
    bool killed = was_alive & !is_alive(victim);
    side->wounded |= (uint64_t)killed << (victim - side->slots);
    side->struck_by[victim - side->slots] = source;
    return killed ? HIT_KILL : HIT_HURT;
}

/* Venomous is lost once it has done damage, to however many minions at once. */
static void spend_venom(Game *game, Minion *source, const Hit *hits, int count) {
    for (int i = 0; i < count && (source->keywords & KW_VENOMOUS); i++) {
        if (hits[i] < HIT_HURT) continue;
        source->keywords &= ~(uint32_t)KW_VENOMOUS;
        announce(game, side_of(game, source), ON_VENOM_LOST, source);
    }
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
    announce(game, side_of(game, victim), ON_FRIEND_DAMAGED, victim);
    if (source) announce(game, side_of(game, source), ON_DAMAGE_DEALT, source);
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
    if (source) spend_venom(game, source, hits, count);
    if (may_react(game, game->sides[0].hooks | game->sides[1].hooks))
        for (int i = 0; i < count; i++) react(game, source, victims[i], hits[i]);
}

/* It reads a full board whatever the size, which is faster than a loop of varying length. */
static inline unsigned taunt_positions(Side *side) {
    unsigned found = 0;
#pragma GCC unroll 7
    for (int position = 0; position < MAX_BOARD; position++)
        found |= (unsigned)!!(minion_at(side, position)->keywords & KW_TAUNT) << position;
    found &= all_positions(side);
    if (!found) side->guards &= ~(uint32_t)KW_TAUNT;
    return found;
}

static unsigned stealth_positions(Side *side) {
    unsigned found = 0;
    for (int position = 0; position < side->count; position++)
        found |= (unsigned)!!(minion_at(side, position)->keywords & KW_STEALTH) << position;
    if (!found) side->guards &= ~(uint32_t)KW_STEALTH;
    return found;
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

/* Returns a position in the defending line, or -1 if no one there can be attacked. */
static inline int choose_target(Game *game, const Minion *attacker, Side *defenders) {
    bool weakest = attacker->keywords & KW_ATTACKS_WEAKEST;
    if (defenders->count && !((defenders->guards & GUARDS) | weakest | defenders->wounded))
        return rng_below(&game->rng, defenders->count);
    unsigned living = all_positions(defenders);
    if (UNLIKELY(defenders->wounded)) living &= ~dying_positions(defenders);
    if (UNLIKELY(defenders->guards & KW_STEALTH)) living &= ~stealth_positions(defenders);
    if (!living) return -1;
    unsigned preferred =
        weakest ? weakest_of(defenders, living) : taunt_positions(defenders) & living;
    return random_position(&game->rng, preferred ? preferred : living);
}

INLINE void exchange_blows(Game *game, Side *side, Minion *attacker, Minion *target, bool phased) {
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
    bool immune = phased && (attacker->keywords & KW_IMMUNE_ATTACKING);
    Hit returned = strike(game, target, side, attacker, immune ? 0 : target->attack);
    int excess = max_int(0, -target->health);
    if (phased && UNLIKELY((attacker->keywords | target->keywords) & KW_VENOMOUS)) {
        spend_venom(game, attacker, hits, count);
        spend_venom(game, target, &returned, 1);
    }
    if (count > 1 || may_react(game, attacker->hooks | target->hooks)) {
        for (int i = 0; i < count; i++) react(game, attacker, victims[i], hits[i]);
        react(game, target, attacker, returned);
    }
    if (UNLIKELY(attacker->hooks & HOOK(ON_ATTACK_KILL)) && hits[0] == HIT_KILL)
        run_if_hooked(game, attacker, ON_ATTACK_KILL, target, excess);
}

/* `target` is NULL where the attacker chooses as usual. */
INLINE void attack_as(Game *game, Side *side, Minion *attacker, Minion *target, bool phased) {
    Side *defenders = side->enemy;
    if (!target) {
        int position = choose_target(game, attacker, defenders);
        if (position < 0) return;
        target = minion_at(defenders, position);
    }
    game->attacks++;
    game->active = side->index;
    note(game, EVENT_ATTACK, attacker, target, 0);
    announce(game, side, ON_ATTACK, attacker);
    if (phased) run_if_hooked(game, attacker, ON_RALLY, target, 0);
    announce(game, defenders, ON_ATTACKED, target);
    /* A Rally may have killed the target already. */
    if (!phased || (is_alive(target) && !(attacker->keywords & KW_GONE)))
        exchange_blows(game, side, attacker, target, phased);
    run_if_hooked(game, attacker, ON_AFTER_ATTACK, NULL, 0);
    if (phased) {
        attacker->keywords &= ~(uint32_t)KW_STEALTH;
        if (side->hooks & HOOK(ON_AFTER_FRIEND_ATTACK))
            tell_minions(game, side, ON_AFTER_FRIEND_ATTACK, attacker);
    }
    if (side->wounded | defenders->wounded) resolve_deaths(game);
    /* A trinket hears of the attack only after its deaths. */
    if (phased && UNLIKELY(side->hero_hooks & HOOK(ON_AFTER_FRIEND_ATTACK)))
        tell_hero(game, side, ON_AFTER_FRIEND_ATTACK, attacker, 0);
    if ((target->hooks & HOOK(ON_SURVIVED_ATTACK)) && is_alive(target))
        run_if_hooked(game, target, ON_SURVIVED_ATTACK, NULL, 0);
}

static void attack(Game *game, Side *side, Minion *attacker) {
    attack_as(game, side, attacker, NULL, false);
}

static void attack_phased(Game *game, Side *side, Minion *attacker, Minion *target) {
    attack_as(game, side, attacker, target, true);
}

/* An attack out of turn, which leaves the order of attackers as it was. `target` may be NULL. */
void attack_at_once(Game *game, Minion *attacker, Minion *target) {
    if (!game->in_combat || !is_alive(attacker) || attacker->attack <= 0) return;
    if (game->attacks >= MAX_ATTACKS || (target && !is_alive(target))) return;
    if (game->depth == MAX_NESTED_ATTACKS) {
        game->overflowed = true;
        return;
    }
    int active = game->active;
    game->depth++;
    if (game->phased) attack_phased(game, side_of(game, attacker), attacker, target);
    else attack(game, side_of(game, attacker), attacker);
    game->depth--;
    game->active = active;
}

static inline int swings_of(const Minion *attacker) {
    return attacker->keywords & KW_MEGA_WINDFURY ? 4 : attacker->keywords & KW_WINDFURY ? 2 : 1;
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
    int swings = swings_of(attacker);
    do attack(game, side, attacker);
    while (--swings && is_alive(attacker));
    return true;
}

/* The leftmost minion that has attack and has not had its turn in this round, or NULL. */
static inline Minion *next_in_round(Side *side) {
    Scratch *scratch = &side->scratch;
    uint64_t line = side->line, to_the_left = 0;
    for (int left = side->count; left > 0; left--, line >>= 8) {
        uint64_t bit = (uint64_t)1 << (line & 0xFF);
        Minion *minion = &side->slots[line & 0xFF];
        if (!(scratch->attacked & bit) && minion->attack > 0) {
            scratch->attacked |= to_the_left;
            scratch->passed |= to_the_left;
            return minion;
        }
        to_the_left |= bit;
    }
    return NULL;
}

/* Stealth ends where it would stop the combat: nobody is left in sight who could go on with it. */
static void reveal_if_stuck(Side *side) {
    if (stealth_positions(side) != all_positions(side)) return;
    bool can_attack = false;
    for (int i = 0; i < side->count; i++) can_attack |= minion_at(side, i)->attack > 0;
    bool both_hide = stealth_positions(side->enemy) == all_positions(side->enemy);
    for (int i = 0; (both_hide || !can_attack) && i < side->count; i++)
        minion_at(side, i)->keywords &= ~(uint32_t)KW_STEALTH;
    for (int i = 0; both_hide && i < side->enemy->count; i++)
        minion_at(side->enemy, i)->keywords &= ~(uint32_t)KW_STEALTH;
}

static bool take_phased_turn(Game *game, Side *side) {
    if (UNLIKELY(side->enemy->guards & KW_STEALTH)) reveal_if_stuck(side->enemy);
    Minion *attacker = next_in_round(side);
    if (!attacker) {
        side->scratch.attacked = side->scratch.passed = 0;
        if (!(attacker = next_in_round(side))) return false;
    }
    int swings = swings_of(attacker);
    do {
        attack_phased(game, side, attacker, NULL);
        if (UNLIKELY(side->scratch.waiting_count | side->enemy->scratch.waiting_count))
            settle(game);
    } while (--swings && is_alive(attacker));
    side->scratch.attacked |= slot_bit(side, attacker);
    return true;
}

static int damage_by(const Game *game, Side *winner) {
    int damage = winner->seat->tier, cap = winner->enemy->seat->damage_cap;
    for (int position = 0; position < winner->count; position++)
        damage += game->patch->cards[minion_at(winner, position)->card].tier;
    return cap ? min_int(damage, cap) : damage;
}

INLINE int fight_as(Game *game, bool phased) {
    Side *first = &game->sides[0], *second = &game->sides[1];
    Side *side = start_combat(game);
    for (int passes = 0; first->count && second->count; side = side->enemy) {
        passes = (phased ? take_phased_turn(game, side) : take_turn(game, side)) ? 0 : passes + 1;
        if (passes == 2 || game->attacks >= MAX_ATTACKS) return 0;
        first->free_slots |= first->dead_slots;
        second->free_slots |= second->dead_slots;
        first->dead_slots = second->dead_slots = 0;
    }
    return first->count ? damage_by(game, first) : second->count ? -damage_by(game, second) : 0;
}

/* Returns the damage that the first side deals, or minus what it takes. */
int fight(Game *game) { return game->phased ? fight_as(game, true) : fight_as(game, false); }
