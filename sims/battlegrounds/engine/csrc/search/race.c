#include "race.h"

static void sort_by_mean(Contestant *contestants, int count) {
    for (int i = 1; i < count; i++) {
        Contestant moved = contestants[i];
        int place = i;
        for (; place > 0 && mean_of(&contestants[place - 1]) < mean_of(&moved); place--)
            contestants[place] = contestants[place - 1];
        contestants[place] = moved;
    }
}

static int count_rounds(int contestants) {
    int rounds = 0;
    for (; contestants > 1; contestants = (contestants + 1) / 2) rounds++;
    return rounds;
}

/* Leaves the contestants in the order of how far they came. Returns the number of trials made. */
int64_t run_race(const Race *race, Contestant *contestants, int count, Rng *rng) {
    int64_t made = 0;
    while (count > 1) {
        int rounds = count_rounds(count);
        double now = race->deadline ? read_clock() : 0, end = now + (race->deadline - now) / rounds;
        int64_t each = (race->trials - made) / rounds / count;
        if (each == 0 && race->trials - made >= count) each = 1;
        for (; each > 0; each--) {
            if (race->deadline && made && read_clock() >= end) break;
            uint64_t seed = rng_next(rng);
            for (int i = 0; i < count; i++) {
                contestants[i].total += race->trial(race->context, contestants[i].index, seed);
                contestants[i].weight++;
            }
            made += count;
        }
        sort_by_mean(contestants, count);
        count = (count + 1) / 2;
        while (mean_of(&contestants[count - 1]) < mean_of(contestants) - race->hopeless) count--;
    }
    return made;
}
