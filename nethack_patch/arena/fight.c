/* How a fight ends. */

#include "arena.h"

/* A floating eye freezes the hero for 127 turns at most. */
#define MAX_HELPLESS_TURNS 20000

static struct monst *find_opponent(struct monst *chain)
{
    while (chain && chain->m_id != fight.opponent_id)
        chain = chain->nmon;
    return chain;
}

struct monst *opponent(void)
{
    struct monst *monster = find_opponent(fmon);

    return monster && !DEADMONSTER(monster) ? monster : NULL;
}

void arena_watch_opponent(void)
{
    if (!opponent())
        end_fight(find_opponent(migrating_mons) ? FLED : WON);
    if (moves - fight.command_turn > MAX_HELPLESS_TURNS)
        arena_panic("The hero could not act for %d turns.", MAX_HELPLESS_TURNS);
}

void arena_monster_vanishes(struct monst *monster)
{
    if (monster->m_id == fight.opponent_id)
        end_fight(FLED);
}

void arena_hero_leaves(void)
{
    end_fight(FLED);
}

int nle_spawn_monsters(void)
{
    return FALSE;
}

boolean arena_in_setup(void)
{
    return fight.in_setup;
}

boolean arena_allows_summoning(void)
{
    return rules.summoning;
}
