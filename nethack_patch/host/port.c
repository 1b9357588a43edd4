/* What NetHack expects of its operating system's port, and of NLE. */

#include "host.h"

struct window_procs rl_procs; /* named by NetHack's list of ports, and never chosen */
unsigned long nle_seeds[3];
const char regex_id[] = "none";

void keep_message(winid window, int attributes, const char *text)
{
    if (window != MESSAGE_WINDOW)
        return;
    size_t length = strlen(text);

    if (transcript->length + length + 1 > sizeof transcript->messages) {
        static const char cut[] = "...\n";

        memcpy(transcript->messages, cut, transcript->length = strlen(cut));
    }
    memcpy(transcript->messages + transcript->length, text, length);
    transcript->length += length;
    transcript->messages[transcript->length++] = '\n';
}

/* With a window port that shows nothing and keeps the messages. */
void start_nethack(void)
{
    seed_generators(0);
    sys_early_init();
    nhwindows_hangup(); /* NetHack's own port for when nobody is watching */
    windowprocs.win_putstr = keep_message;
    WIN_MESSAGE = MESSAGE_WINDOW;
    WIN_STATUS = WIN_MAP = WIN_INVEN = MESSAGE_WINDOW + 1;
    iflags.window_inited = TRUE;
    initoptions();
    iflags.status_updates = FALSE;
    context.ident = context.warnlevel = 1;
    context.next_attrib_check = 600;
    for (int species = LOW_PM; species < NUMMONS; species++)
        mvitals[species].mvflags = mons[species].geno & G_NOCORPSE;
}

/* Reading options from here keeps NetHack from reading the user's own. */
char *nle_getenv(const char *name)
{
    static char options[] = "!autopickup,!confirm,!legacy,!tombstone,!sparkle,!bones,time";

    return strcmp(name, "NETHACKOPTIONS") ? NULL : options;
}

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
