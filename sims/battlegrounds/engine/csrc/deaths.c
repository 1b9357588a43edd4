/* Deaths, and all that follows from them. */
#include "game.h"

/* The minions that died together, and the union of their flags. */
typedef struct {
    Minion *minions[2 * MAX_BOARD];
    int count;
    uint64_t hooks;
    uint32_t keywords;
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
            side->fallen[side->fallen_count++] =
                (Fallen){minion->card, is_golden(minion), minion->attack, minion->max_health};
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

/* The minion as it was before it took damage, with the keywords that it began the combat with. */
static Minion made_whole(const Side *side, const Minion *minion) {
    Minion whole = *minion;
    whole.health = whole.max_health;
    whole.keywords &= ~(uint32_t)(KW_GONE | KW_POISONED);
    if (minion->origin != NO_ORIGIN) whole.keywords |= side->seat->board[minion->origin].keywords;
    return whole;
}

static void be_reborn(Game *game, const Minion *minion) {
    Side *side = side_of(game, minion);
    Minion reborn = form_of(game->patch, minion)->printed, *summoned[MAX_BOARD];
    reborn.health = 1;
    if (UNLIKELY(minion->keywords & KW_REBORN_WHOLE)) reborn = made_whole(side, minion);
    reborn.keywords &= ~(uint32_t)KW_REBORN;
    if (summon(game, side, &reborn, minion, summoned)) announce(game, side, ON_REBORN, summoned[0]);
    else announce(game, side, ON_NO_ROOM, NULL);
}

/* Each minion's deathrattles are followed by what hears of its death, the attacker's side first. */
static void resolve_in_turn(Game *game) {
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

/* `witnesses` is the line just after the deaths, so what they summoned does not avenge them. */
static void avenge(Game *game, Side *side, uint64_t witnesses, int count, Minion *dead) {
    for (; count > 0; count--, witnesses >>= 8) {
        Minion *minion = &side->slots[witnesses & 0xFF];
        if (!(minion->keywords & KW_GONE)) run_if_hooked(game, minion, ON_AVENGE, dead, 0);
    }
    if (side->hero_hooks & HOOK(ON_AVENGE)) tell_hero(game, side, ON_AVENGE, dead, 0);
}

/* One side's share of a round of deaths. */
typedef struct {
    Side *side;
    Dead dead;
    uint64_t witnesses;
    int witness_count, earlier_gaps;
} Losses;

static inline void collect_losses(Game *game, Side *side, Losses *losses) {
    losses->side = side;
    losses->earlier_gaps = side->gap_count;
    losses->dead.count = 0;
    losses->dead.hooks = losses->dead.keywords = 0;
    collect_dead(game, side, &losses->dead);
    losses->witnesses = side->line;
    losses->witness_count = side->count;
}

static void mourn(Game *game, const Losses *losses) {
    Side *side = losses->side;
    const Dead *dead = &losses->dead;
    for (int i = 0; i < dead->count; i++)
        if (dead->minions[i]->hooks & HOOK(ON_DEATHRATTLE))
            run_deathrattles(game, dead->minions[i]);
    for (int i = 0; (side->hooks & HOOK(ON_AVENGE)) && i < dead->count; i++)
        avenge(game, side, losses->witnesses, losses->witness_count, dead->minions[i]);
    for (int i = 0; (side->hooks & HOOK(ON_AFTER_DEATH)) && i < dead->count; i++)
        announce(game, side, ON_AFTER_DEATH, dead->minions[i]);
}

/* A side runs all its deathrattles, then its Avenges, then "after ... dies". A coin says which side
 * leads, and Reborn comes last. */
static void resolve_in_phases(Game *game) {
    const uint64_t own = HOOK(ON_DIED) | HOOK(ON_DEATHRATTLE);
    const uint64_t heard =
        HOOK(ON_DEATH) | HOOK(ON_ENEMY_DEATH) | HOOK(ON_AVENGE) | HOOK(ON_AFTER_DEATH);
    while (game->sides[0].wounded | game->sides[1].wounded) {
        Losses both[2];
        for (int i = 0; i < 2; i++) collect_losses(game, &game->sides[i], &both[i]);
        if (((both[0].dead.hooks | both[1].dead.hooks) & own) ||
            ((game->sides[0].hooks | game->sides[1].hooks) & heard)) {
            for (const Losses *losses = both; losses < both + 2; losses++)
                for (int i = 0; i < losses->dead.count; i++) {
                    run_if_hooked(game, losses->dead.minions[i], ON_DIED, NULL, 0);
                    announce_death(game, losses->dead.minions[i]);
                }
            int leader = rng_below(&game->rng, 2);
            mourn(game, &both[leader]);
            mourn(game, &both[!leader]);
        }
        for (const Losses *losses = both; losses < both + 2; losses++) {
            const Dead *dead = &losses->dead;
            for (int i = 0; (dead->keywords & KW_REBORN) && i < dead->count; i++)
                if (dead->minions[i]->keywords & KW_REBORN) be_reborn(game, dead->minions[i]);
            losses->side->gap_count = losses->earlier_gaps;
        }
    }
}

/* Minions that die together all leave first. Whatever their deathrattles kill dies next. */
void resolve_deaths(Game *game) {
    if (game->phased) resolve_in_phases(game);
    else resolve_in_turn(game);
}

/* Ends a step of a phased combat: the dying die, and what waited for room takes it. */
void settle(Game *game) {
    resolve_in_phases(game);
    fill_space(game);
}
