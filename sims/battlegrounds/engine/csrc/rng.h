/* SplitMix64: one word of state, and any seed is a good one. */
#pragma once
#include "include/lobby.h"

static inline uint64_t rng_next(Rng *rng) {
    uint64_t bits = rng->state += 0x9E3779B97F4A7C15u;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBu;
    return bits ^ (bits >> 31);
}

/* From 0 to bound - 1. The bias is below bound / 2^32. */
static inline int rng_below(Rng *rng, int bound) {
    return (int)(((rng_next(rng) >> 32) * (uint64_t)bound) >> 32);
}

/* A generator of its own for each `stream` of one seed. */
static inline Rng rng_stream(uint64_t seed, uint64_t stream) {
    Rng mixer = {seed};
    mixer.state = rng_next(&mixer) ^ stream;
    return (Rng){rng_next(&mixer)};
}

static inline void rng_shuffle(Rng *rng, int *items, int count) {
    for (int last = count - 1; last > 0; last--) {
        int other = rng_below(rng, last + 1), item = items[other];
        items[other] = items[last];
        items[last] = item;
    }
}
