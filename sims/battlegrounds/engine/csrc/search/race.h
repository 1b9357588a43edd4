/* Successive halving: contestants get the same random seeds, and the worse half leaves after each
 * round. */
#pragma once
#include "budget.h"

typedef struct {
    int index;            /* the caller's name for it; the lower wins a draw */
    double total, weight; /* of its samples, and of its prior */
} Contestant;

/* Returns one sample for a contestant, and charges the budget. Equal seeds must give equal luck. */
typedef float (*Trial)(void *context, int index, uint64_t seed);

typedef struct {
    Trial trial;
    void *context;
    int battles_per_trial;
    const Budget *budget;
    double until;    /* the share of the budget at which it ends */
    int finalists;   /* how many are left then */
    double hopeless; /* one that is this far behind after a round leaves too */
} Race;

static inline double mean_of(const Contestant *contestant) {
    return contestant->total / contestant->weight;
}

void sort_by_mean(Contestant *contestants, int count);
/* Leaves the contestants in the order of how far they came. Returns how many are left. */
int run_race(const Race *race, Contestant *contestants, int count, Rng *rng);
