/* The host runs many games of NetHack in one process. An engine, arena/ or dungeon/, is linked with
   it and says what a fight is. Each engine has its own wire.h, with the records named below. */

#ifndef HOST_H
#define HOST_H

#include "hack.h"
#include "wire.h"

#include <string.h>

#define LINE 64 /* bytes in a cache line, the unit in which games are swapped */
#define MESSAGE_WINDOW 1

/* Text that no rule reads back, so it stays with its slot and is not swapped. */
struct transcript {
    char messages[2048];
    size_t length;
    char cause[BUFSZ];
};

#define HEAP_CLASSES 48
#define HEAP_BYTES (4 << 20)

struct heap {
    uint32_t used;
    uint32_t free[HEAP_CLASSES];
    _Alignas(8) char bytes[HEAP_BYTES];
};

/* A game that is put away: see memory.c. */
struct image {
    char *bytes;
    size_t size, capacity;
    int line_count;
};

enum owner { SCRATCH, ONE_GAME, ALL_GAMES };

extern struct rules rules;
extern struct heap heap;
/* Of the game that is being played. */
extern struct transcript *transcript;
extern enum status fight_status;

/* guard.c */
void run_guarded(void (*work)(const void *), const void *argument);
void end_fight(enum status);

/* random.c */
void seed_generators(uint64_t seed);

/* memory.c */
void mark(const void *start, size_t size, enum owner);
void map_memory(void);
void load_game(const struct image *);
void unload_game(struct image *);
void prefetch_game(const struct image *);
size_t restore_shared_memory(void);

/* port.c */
void start_nethack(void);
void keep_message(winid window, int attributes, const char *text);

/* serve.c */
#pragma GCC visibility push(default)
size_t arena_serve(const char *request, size_t size, char *reply);
void arena_serve_socket(int socket, int longest_message);
#pragma GCC visibility pop

/* The engine supplies the rest. Its own variables that belong to a game are in its state.c. */

size_t opening_size(void); /* of a struct opening and what follows it */
size_t view_size(void);    /* likewise */
void boot_nethack(const void *unused);
void mark_engine_memory(void); /* calls mark for what it need not swap */
void open_fight(const void *opening);
void play_command(struct command);
void fill_view(struct view *);
size_t render_game(char *text); /* may change NetHack's variables, which are not saved afterwards */

#endif
