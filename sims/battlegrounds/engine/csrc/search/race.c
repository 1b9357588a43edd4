#include "race.h"

#include <stdlib.h>

static int by_mean(const void *first, const void *second) {
    const Contestant *a = first, *b = second;
    double lead = mean_of(a) - mean_of(b);
    return lead > 0 ? -1 : lead < 0 ? 1 : a->index - b->index;
}

void sort_by_mean(Contestant *contestants, int count) {
    qsort(contestants, (size_t)count, sizeof *contestants, by_mean);
}

static int count_rounds(int contestants, int finalists) {
    int rounds = 0;
    for (; contestants > finalists; contestants = (contestants + 1) / 2) rounds++;
    return rounds;
}

/* Gives each one more sample. Returns false, with none added, if the budget ran out midway. */
static bool run_heat(const Race *race, Contestant *contestants, int count, uint64_t seed) {
    float samples[count];
    for (int i = 0; i < count; i++) {
        if (share_used(race->budget) >= 1) return false;
        samples[i] = race->trial(race->context, contestants[i].index, seed);
    }
    for (int i = 0; i < count; i++) contestants[i].total += samples[i], contestants[i].weight++;
    return true;
}

int run_race(const Race *race, Contestant *contestants, int count, Rng *rng) {
    double trial_share = race->battles_per_trial / nominal_battles(race->budget);
    while (count > race->finalists) {
        double used = share_used(race->budget);
        double end = used + (race->until - used) / count_rounds(count, race->finalists);
        /* A round's first heat may take from the later rounds. */
        for (double limit = race->until; used + count * trial_share <= limit; limit = end) {
            if (!run_heat(race, contestants, count, rng_next(rng))) break;
            double before = used;
            used = share_used(race->budget);
            trial_share = (used - before) / count;
        }
        sort_by_mean(contestants, count);
        count = max_int((count + 1) / 2, race->finalists);
        while (mean_of(&contestants[count - 1]) < mean_of(contestants) - race->hopeless) count--;
    }
    return count;
}
