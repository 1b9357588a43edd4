/* What a search may spend, in battles and on the clock. */
#pragma once
#include "imagination.h"

typedef struct {
    int64_t battles, spent;
    double start, seconds; /* on read_clock; 0 seconds for no limit */
} Budget;

/* A battle of more attacks than this counts as several, so that no board can stall a search. */
enum { ATTACKS_PER_BATTLE = 50 };

static inline Budget open_budget(int64_t battles, double seconds) {
    return (Budget){battles, 0, seconds > 0 ? read_clock() : 0, seconds};
}

/* Of the battles or of the time, whichever is more. Each stage of a search runs to some share. */
static inline double share_used(const Budget *budget) {
    double battles = (double)budget->spent / (double)(budget->battles > 0 ? budget->battles : 1);
    double time = budget->seconds > 0 ? (read_clock() - budget->start) / budget->seconds : 0;
    return battles > time ? battles : time;
}

/* Stands in for the battles of a budget that only the clock limits, to size the stages. */
static inline double nominal_battles(const Budget *budget) {
    const double battles_per_second = 1e5, by_clock = budget->seconds * battles_per_second;
    return by_clock > 0 && by_clock < (double)budget->battles ? by_clock : (double)budget->battles;
}

static inline void charge(Budget *budget, int battles, int64_t attacks) {
    budget->spent +=
        attacks > battles * ATTACKS_PER_BATTLE ? attacks / ATTACKS_PER_BATTLE : battles;
}
