/* NetHack's two generators, for play and for display, as SplitMix64. */

#include "host.h"

static uint64_t generators[2]; /* linked among the variables that are swapped */

static uint64_t next(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15;

    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

void seed_generators(uint64_t seed)
{
    generators[0] = next(&seed);
    generators[1] = next(&seed);
}

unsigned long long arena_random(int generator)
{
    return next(&generators[generator]);
}
