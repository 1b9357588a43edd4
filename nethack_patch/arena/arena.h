/* What the arena's files share. */

#ifndef ARENA_H
#define ARENA_H

#include "hack.h"
#include "wire.h"

#include <setjmp.h>
#include <string.h>

/* The room's top left floor square on NetHack's map. */
#define LEFT 2
#define TOP 1

#define NO_DIRECTION (-1)
#define BIT(n) (1u << (n))
#define LINE 64 /* bytes in a cache line, the unit in which games are swapped */

/* The arena's own part of a game. It is swapped along with NetHack's variables. */
struct fight {
    _Alignas(LINE) enum status status;
    boolean in_setup;
    uint64_t random[2];
    unsigned opponent_id;
    int species;
    coord target;  /* where the monster is known to be, or was last */
    boolean located;
    int still;
    uint32_t events; /* facts that the last command brought about */
    boolean hurt;
    struct command command;
    long command_turn;
    struct {
        int16_t kind, attacks;
    } weapons[16];
    int melee_hits, missile_hits;
    struct item_use item_uses[MAX_PACK];
};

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

extern struct rules rules;
extern struct fight fight;
extern struct heap heap;
extern struct transcript *transcript;

/* fight.c */
void run_guarded(void (*work)(const void *), const void *argument);
struct monst *opponent(void);

/* random.c */
void seed_generators(uint64_t seed);

/* setup.c */
void boot_nethack(const void *unused);
void open_fight(const void *opening);

/* memory.c */
void map_memory(void);
void load_game(const struct image *);
void unload_game(struct image *);
void prefetch_game(const struct image *);
size_t restore_shared_memory(void);

/* window.c */
void install_window_port(void);
void queue_answers(char first, char second);

/* senses.c */
boolean is_spotted(struct monst *);
void locate_monster(void);
boolean is_lined_up(void);
boolean is_in_reach(void);
struct obj *nearest_projectile(void);
void fill_view(struct view *);

/* steps.c */
int direction_for(enum verb);
int aim(void);
int squares_to_wall(int direction);
int random_direction(void);

/* pack.c */
int variant_of(const struct obj *);
boolean is_equipped(const struct obj *);
boolean can_use(struct obj *, enum verb);
boolean can_unequip(void);
boolean can_pick_up(struct obj *);
void reveal_pack(void);
void fill_pack(struct pack_entry *);

/* commands.c */
void play_command(struct command command);
int legal_primitives(void);

/* tally.c */
void count_attack(int kind);
void count_item_use(enum verb, int kind);
int wielded_kind(void);
int favourite_weapon(void);

/* render.c */
size_t render_game(char *text);

/* serve.c */
#pragma GCC visibility push(default)
size_t arena_serve(const char *request, size_t size, char *reply);
void arena_serve_socket(int socket, int longest_message);
#pragma GCC visibility pop

#endif
