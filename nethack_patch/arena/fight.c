/* How a fight ends: each way out of NetHack jumps back to run_guarded. */

#include "arena.h"

#include <stdarg.h>

/* A floating eye freezes the hero for 127 turns at most. */
#define MAX_HELPLESS_TURNS 20000

struct fight fight;

static jmp_buf way_out;

void run_guarded(void (*work)(const void *), const void *argument)
{
    if (!_setjmp(way_out))
        work(argument);
}

static void end_fight(enum status status)
{
    fight.status = status;
    _longjmp(way_out, 1);
}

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

void arena_hero_dies(int how)
{
    if (how > GENOCIDED)
        end_fight(FLED);
    formatkiller(transcript->cause, sizeof transcript->cause, how, FALSE);
    end_fight(SLAIN);
}

void arena_panic(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(transcript->cause, sizeof transcript->cause, format, arguments);
    va_end(arguments);
    end_fight(FAILED);
}

boolean arena_in_setup(void)
{
    return fight.in_setup;
}

boolean arena_allows_summoning(void)
{
    return rules.summoning;
}
