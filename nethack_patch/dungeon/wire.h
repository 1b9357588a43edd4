/* The records that cross between the dungeon and Python. sims/nethack/dungeon/wire.py parses this
   file with cffi, so a field's type is a fixed-width integer, or an array or struct of those. */

#ifndef DUNGEON_WIRE_H
#define DUNGEON_WIRE_H

#include "fighter.h"
#include "requests.h"

#define MAX_DEPTH 20
#define MAX_FOES 8
#define MAX_SPECIES 512

struct rules {
    int16_t slots;
    int16_t roles;     /* a bit for each role that the hero may have */
    int16_t danger;    /* in percent of the usual: see foes.c */
    int16_t most_foes;
    int16_t moves_only; /* percent of the fights in which the hero has no key but the directions */
    int16_t depths[MAX_DEPTH]; /* how often each is drawn, from depth 1 */
    int16_t species[MAX_SPECIES]; /* how often each is drawn, of those that fit the depth */
};

struct opening {
    uint64_t seed;
    int64_t slot;
};

/* An action id of fighter.h. A negative number takes no action: it draws the dice and all that is
   hidden afresh, and each number draws them differently. */
struct command {
    int32_t action;
};

struct order {
    int32_t slot;
    struct command command;
};

/* How the fight began. It is for analysts: no policy is shown it. */
struct setting {
    int16_t role, race, depth, in_mines, level, health, max_health, armor_class, hunger;
    int16_t in_passage; /* the hero stands in a corridor or doorway */
    int16_t has_pet, peaceful_count, supplies;
    int16_t foe_count, foes[MAX_FOES]; /* species, the leader first */
};

struct view {
    int16_t status, turns;
    int16_t health, max_health, has_prayed;
    int16_t was_in_passage; /* at any time in the fight */
    struct setting setting;
    struct percept percept;
};

#endif
