/* What the arena's files share. */

#ifndef ARENA_H
#define ARENA_H

#include "host.h"

/* The room's top left floor square on NetHack's map. */
#define LEFT 2
#define TOP 1

#define NO_DIRECTION (-1)
#define BIT(n) (1u << (n))

struct fight {
    _Alignas(LINE) boolean in_setup;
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

extern struct fight fight;

/* fight.c */
struct monst *opponent(void);

/* window.c */
void install_prompts(void);
void queue_answers(char first, char second);

/* senses.c */
boolean is_spotted(struct monst *);
void locate_monster(void);
boolean is_lined_up(void);
boolean is_in_reach(void);
struct obj *nearest_projectile(void);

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
int legal_primitives(void);

/* tally.c */
void count_attack(int kind);
void count_item_use(enum verb, int kind);
int wielded_kind(void);
int favourite_weapon(void);

#endif
