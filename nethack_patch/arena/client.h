/* What Python calls in its own process, with tables that sims/nethack/ makes for a scenario.
   None of it touches a game. cffi parses this file after wire.h. */

#ifndef ARENA_CLIENT_H
#define ARENA_CLIENT_H

#include "wire.h"

/* See features.py. A row holds the measures, health, the facts, the role, the alignment, the
   monster, the pack and the item uses, in that order. */
struct feature_tables {
    int32_t width, pack_size, item_use_count;
    int32_t neutral, not_yet_seen; /* feature ids */
    const float *scales;           /* by measure */
    const int32_t *monsters;       /* by species */
    const int32_t *items;          /* by kind, variant and being equipped */
    const int16_t *amounts;        /* by kind: what is added to its amount, and what scales to 1 */
    const int32_t *item_uses;      /* by kind and verb */
    const float *item_use_scales;  /* by verb */
};

/* See actions.py. The tables hold an action id or -1, by kind and variant. */
struct action_tables {
    int32_t width;
    const int32_t *uses, *throws;
};

/* See openings.py. */
struct opening_tables {
    uint64_t game_salt, projectile_salt;
    int32_t opponent_count, pool_count, kit_size, most_fitting;
    const int16_t *species, *levels;            /* by opponent */
    const int32_t *pool_sizes, *draw_counts;    /* by pool */
    const int16_t *kinds;                       /* of all pools' entries, end to end */
    const uint64_t *salts;                      /* likewise */
    const int16_t *stack_sizes, *fitting_counts; /* by kind */
    const int16_t *fitting;                     /* `most_fitting` projectiles for each kind */
};

#pragma GCC visibility push(default)

/* Writes a row of `ids`, `values` and `legal` for each of `count` views. */
void arena_encode(const struct feature_tables *, const struct action_tables *, const char *views,
                  int count, int32_t *ids, float *values, int32_t *legal);

/* Writes a struct opening and its kit for each of `count` seeds. */
void arena_draw(const struct opening_tables *, const int64_t *slots, const int64_t *seeds,
                int count, char *openings);

#pragma GCC visibility pop

#endif
