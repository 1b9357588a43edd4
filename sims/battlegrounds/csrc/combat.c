/* One combat: attacks, damage and deaths. */
#include "game.h"

typedef enum { HIT_NOTHING, HIT_SHIELD, HIT_HURT, HIT_KILL } Hit;

static const uint64_t HOOKS_ON_HITS =
    HOOK(ON_SHIELD_LOST) | HOOK(ON_DAMAGED) | HOOK(ON_FRENZY) | HOOK(ON_KILL) | HOOK(ON_OVERKILL);

static inline void run_if_hooked(Game *game, Minion *minion, int trigger, Minion *subject,
                                 int detail) {
    if (!(minion->hooks & HOOK(trigger))) return;
    Context context = context_for(game, side_of(game, minion), minion, subject);
    context.detail = detail;
    run_own(&context, trigger);
}

/* Damage lands on all its victims before any of them reacts. `source` is NULL for a hero. */
static inline Hit strike(Game *game, const Minion *source, Minion *victim, int amount) {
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
    side_of(game, victim)->wounded |= killed;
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

static inline bool anyone_reacts(const Game *game) {
    return (game->sides[0].hooks | game->sides[1].hooks) & HOOKS_ON_HITS;
}

void deal_damage(Game *game, Minion *source, Minion **victims, int count, int amount) {
    Hit hits[MAX_SELECTED];
    for (int i = 0; i < count; i++) hits[i] = strike(game, source, victims[i], amount);
    if (anyone_reacts(game))
        for (int i = 0; i < count; i++) react(game, source, victims[i], hits[i]);
}

/* Takes the dying out of the line, leaving a gap for each. */
static int collect_dead(Game *game, Side *side, Minion **dead, int count) {
    if (!side->wounded) return count;
    side->wounded = false;
    for (int position = 0; position < side->count;) {
        Minion *minion = minion_at(side, position);
        if (is_alive(minion)) {
            position++;
            continue;
        }
        note(game, EVENT_DEATH, minion, NULL, 0);
        remove_minion(side, position);
        side->gaps[side->gap_count++] = (Gap){(uint8_t)(minion - side->slots), (uint8_t)position};
        dead[count++] = minion;
    }
    return count;
}

static void count_death(Game *game, Minion *minion) {
    Side *side = side_of(game, minion);
    if (side->deaths < SLOT_COUNT)
        side->fallen[side->deaths] = (uint16_t)(minion->card * 2 + is_golden(minion));
    side->deaths++;
    announce(game, side, ON_DEATH, minion);
    if (UNLIKELY(side->enemy->hero_hooks & HOOK(ON_ENEMY_DEATH)))
        tell_hero(game, side->enemy, ON_ENEMY_DEATH, minion, 0);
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
        Minion *dead[2 * MAX_BOARD];
        int count = collect_dead(game, second, dead, collect_dead(game, first, dead, 0));
        update_auras(game);
        for (int i = 0; i < count; i++) count_death(game, dead[i]);
        for (int i = 0; i < count; i++) {
            if (dead[i]->hooks & HOOK(ON_DEATHRATTLE)) run_deathrattles(game, dead[i]);
            announce(game, side_of(game, dead[i]), ON_AFTER_DEATH, dead[i]);
        }
        for (int i = 0; i < count; i++)
            if (dead[i]->keywords & KW_REBORN) be_reborn(game, dead[i]);
        first->gap_count = first_gaps;
        second->gap_count = second_gaps;
    }
}

/* Returns a position in the defending line, or -1 if no one there is alive. */
static int choose_target(Game *game, const Minion *attacker, Side *defenders) {
    uint8_t options[MAX_BOARD + 1];
    int count = 0, best = INT32_MIN;
    bool weakest = attacker->keywords & KW_ATTACKS_WEAKEST;
    for (int position = 0; position < defenders->count; position++) {
        const Minion *minion = minion_at(defenders, position);
        if (UNLIKELY(defenders->wounded) && !is_alive(minion)) continue;
        int priority = weakest ? -minion->attack : (int)(minion->keywords & KW_TAUNT);
        count = priority > best ? 0 : count;
        best = max_int(best, priority);
        options[count] = (uint8_t)position;
        count += priority == best;
    }
    return count ? options[rng_below(&game->rng, count)] : -1;
}

static void exchange_blows(Game *game, Minion *attacker, Minion *target) {
    Side *defenders = side_of(game, target);
    Minion *victims[3] = {target};
    Hit hits[3];
    int count = 1;
    if (attacker->keywords & KW_CLEAVE) {
        int position = position_of(defenders, target);
        if (position > 0) victims[count++] = minion_at(defenders, position - 1);
        if (position + 1 < defenders->count) victims[count++] = minion_at(defenders, position + 1);
    }
    for (int i = 0; i < count; i++) hits[i] = strike(game, attacker, victims[i], attacker->attack);
    Hit returned = strike(game, target, attacker, target->attack);
    int excess = max_int(0, -target->health);
    if (anyone_reacts(game)) {
        for (int i = 0; i < count; i++) react(game, attacker, victims[i], hits[i]);
        react(game, target, attacker, returned);
    }
    if (hits[0] == HIT_KILL) run_if_hooked(game, attacker, ON_ATTACK_KILL, target, excess);
}

static void attack(Game *game, Minion *attacker) {
    Side *side = side_of(game, attacker), *defenders = side->enemy;
    int position = choose_target(game, attacker, defenders);
    if (position < 0) return;
    Minion *target = minion_at(defenders, position);
    game->attacks++;
    game->active = side->index;
    note(game, EVENT_ATTACK, attacker, target, 0);
    announce(game, side, ON_ATTACK, attacker);
    announce(game, defenders, ON_ATTACKED, target);
    exchange_blows(game, attacker, target);
    run_if_hooked(game, attacker, ON_AFTER_ATTACK, NULL, 0);
    resolve_deaths(game);
    if ((target->hooks & HOOK(ON_SURVIVED_ATTACK)) && is_alive(target))
        run_if_hooked(game, target, ON_SURVIVED_ATTACK, NULL, 0);
}

/* An attack out of turn, which leaves the order of attackers as it was. */
void attack_at_once(Game *game, Minion *attacker) {
    if (!game->in_combat || !is_alive(attacker) || attacker->attack <= 0) return;
    if (game->depth == MAX_NESTED_ATTACKS) return;
    int active = game->active;
    game->depth++;
    attack(game, attacker);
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
    do attack(game, attacker);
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
