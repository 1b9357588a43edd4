/* The records that cross between the arena and Python. sims/nethack/wire.py parses this file
   with cffi, so a field's type is a fixed-width integer, or an array or struct of those. */

#ifndef ARENA_WIRE_H
#define ARENA_WIRE_H

#include "requests.h"

#define MAX_PACK 48 /* NetHack has 52 inventory letters */

/* The value of a primitive, which is any verb before EQUIP, is also its action id. */
enum verb {
    APPROACH, LINE_UP_CLOSER, LINE_UP_FARTHER, ATTACK, UNEQUIP, APPROACH_PROJECTILE,
    PICK_UP_PROJECTILE, MOVE_RANDOMLY, WAIT,
    EQUIP, FIRE, READ, ZAP, QUAFF, THROW
};

enum fact {
    HAS_LOST_HEALTH, MONSTER_VISIBLE, MONSTER_LOCATED, LINED_UP, MONSTER_ADJACENT,
    PROJECTILES_ON_GROUND, ON_PROJECTILES, HERO_MOVED, HERO_APPROACHED, MONSTER_MOVED,
    MONSTER_APPROACHED, IS_INVISIBLE, IS_BLIND, IS_CONFUSED, IS_STUNNED, IS_HALLUCINATING,
    IS_DYING, IS_LEVITATING, IS_ENGULFED, IS_HELD, IS_PUNISHED, IS_POLYMORPHED, OTHER_MONSTERS,
    SAME_TURN,
    /* These two describe the last command, for tests of the prerequisites. */
    TOOK_NO_TIME, PROMPT_DECLINED
};

struct rules {
    int16_t slots, role, width, height, summoning;
    int16_t kit_size;  /* entries that follow each struct opening */
    int16_t pack_size; /* entries that follow each struct view */
    int16_t item_use_count; /* item uses that follow those */
    uint8_t projectile[512]; /* by object type */
};

struct __attribute__((packed)) opening {
    uint64_t seed;
    int32_t slot;
    int16_t species, level;
};

struct kit_entry {
    int16_t kind, count; /* a count of 0 gives nothing */
};

struct command {
    int16_t verb, kind, variant;
};

struct order {
    int16_t slot;
    struct command command;
};

/* What the player knows. Positions count from the room's top left corner. */
struct view {
    uint32_t facts;
    int32_t turns;
    int16_t status;
    int16_t primitives; /* a bit for each legal verb up to WAIT */
    int16_t species;    /* as last recognised, or -1 */
    int16_t weapon;     /* the object type attacked with most, or 0 */
    int16_t alignment, place[2], target[2];
    int16_t max_health, max_power;
    int16_t level, health, power, armor_class, attributes[6], distance;
    int16_t still; /* actions since the monster was last seen to move or strike */
    int16_t melee_hits, missile_hits;
    int16_t room_ahead, room_behind; /* squares up to the wall, toward the monster and away */
    int16_t padding;
};

/* Objects that agree in kind, variant and being equipped share an entry. */
struct pack_entry {
    int16_t kind;    /* 0 in an unused entry */
    uint8_t variant; /* (enchantment + 1) * 6 + (cursed 0, uncursed 1, blessed 2) * 2 + eroded */
    uint8_t equipped;
    uint8_t amount;  /* charges for a wand, else the quantity */
    uint8_t usable;  /* its own verb is legal */
    uint8_t throwable;
    uint8_t skilled; /* the hero has at least basic skill with it */
};

/* A scroll, potion or wand that the hero has used. */
struct item_use {
    int16_t kind;
    uint8_t verb, times;
};

#endif
