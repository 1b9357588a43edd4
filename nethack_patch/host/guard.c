/* Each way out of NetHack jumps back to run_guarded. */

#include "host.h"

#include <setjmp.h>
#include <stdarg.h>

enum status fight_status;

static jmp_buf way_out;

void run_guarded(void (*work)(const void *), const void *argument)
{
    if (!_setjmp(way_out))
        work(argument);
}

void end_fight(enum status status)
{
    fight_status = status;
    _longjmp(way_out, 1);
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
