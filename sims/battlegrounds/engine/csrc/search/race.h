/* Successive halving: contestants get the same random seeds, and the worse half leaves after each
 * round. */
#pragma once
#include "imagination.h"

enum { MAX_CONTESTANTS = 40 };

typedef struct {
    int index;            /* the caller's name for it */
    double total, weight; /* of its samples, and of its prior */
} Contestant;

/* Returns one sample for a contestant. Equal seeds must give equal random events. */
typedef float (*Trial)(void *context, int index, uint64_t seed);

typedef struct {
    Trial trial;
    void *context;
    int64_t trials;  /* the budget */
    double deadline; /* on read_clock, or 0 for none */
    double hopeless; /* one that is this far behind after a round leaves too */
} Race;

static inline double mean_of(const Contestant *contestant) {
    return contestant->total / contestant->weight;
}

int64_t run_race(const Race *race, Contestant *contestants, int count, Rng *rng);
