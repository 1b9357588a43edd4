/* What NetHack expects of its operating system's port, and of NLE. */

#include "arena.h"

unsigned long nle_seeds[3];
const char regex_id[] = "none";

/* Reading options from here keeps NetHack from reading the user's own. */
char *nle_getenv(const char *name)
{
    static char options[] = "!autopickup,!confirm,!legacy,!tombstone,!sparkle,!bones,time";

    return strcmp(name, "NETHACKOPTIONS") ? NULL : options;
}

int nle_spawn_monsters(void) { return 0; }
void nle_swap_to_lgen(int dungeon) {}
void nle_swap_to_core(int dungeon) {}
void init_random(int (*generator)(int)) {}

/* No fight reaches these: they serve saving, scoring, the terminal and option files. */
#define UNREACHABLE(name) \
    void unreachable_##name(void) __asm__(#name); \
    void unreachable_##name(void) { arena_panic("NetHack called " #name "."); }

UNREACHABLE(authorize_wizard_mode)
UNREACHABLE(dosuspend)
UNREACHABLE(error)
UNREACHABLE(init_isaac64)
UNREACHABLE(introff)
UNREACHABLE(intron)
UNREACHABLE(nethack_exit)
UNREACHABLE(nle_done)
UNREACHABLE(nle_fopen_wizkit_file)
UNREACHABLE(nle_ttyrecname)
UNREACHABLE(regex_compile)
UNREACHABLE(regex_error_desc)
UNREACHABLE(regex_free)
UNREACHABLE(regex_init)
UNREACHABLE(regex_match)
UNREACHABLE(regularize)
UNREACHABLE(sethanguphandler)
UNREACHABLE(whichrng)
