/* The order of battle: races between an order and those that are one move from it. */
#include <math.h>

#include "evaluation.h"
#include "race.h"

enum { MAX_PASSES = 3, BATTLES_PER_PASS = 1500, BATTLES_PER_TRIAL = 2 };
/* Most moves make an order worse, so the present one starts ahead by this sum of scores. */
static const double HEAD_START = 6;

typedef struct {
    const Search *search;
    int turn, tribes;
    const Patch *patch;
    int orders[MAX_CONTESTANTS][MAX_BOARD];
    Seat seats[MAX_CONTESTANTS]; /* the seat in each order, after its end-of-turn effects */
} OrderRace;

static float fight_once(void *context, int index, uint64_t seed) {
    const OrderRace *entries = context;
    Rng rng = {seed};
    Tally tally = {0};
    bg_simulate(entries->patch, &entries->seats[index],
                sample_opponent(entries->search, entries->turn, &rng), entries->tribes,
                BATTLES_PER_TRIAL, &rng, &tally);
    return battle_score(&tally);
}

static void enter(OrderRace *entries, int index, const Lobby *imagined, const int *order, int from,
                  int to) {
    int *moved = entries->orders[index], step = to > from ? 1 : -1;
    memcpy(moved, order, MAX_BOARD * sizeof(int));
    for (int at = from; at != to; at += step) moved[at] = order[at + step];
    moved[to] = order[from];
    Lobby ended;
    memcpy(&ended, imagined, SOLO_SIZE);
    line_up(ended.seats, moved);
    bg_apply(&ended, 0, act_on(ACT_END_TURN, 0));
    entries->seats[index] = ended.seats[0];
}

/* Changes `order`, which is as in line_up, for the better. Returns the number of battles fought. */
int64_t improve_order(const Search *search, const Lobby *imagined, int64_t battles, double deadline,
                      Rng *rng, int *order) {
    OrderRace entries = {.search = search,
                         .turn = imagined->turn,
                         .tribes = imagined->tribes,
                         .patch = imagined->patch};
    int size = imagined->seats[0].board_count;
    int64_t fought = 0;
    int affordable = (int)fmin(1 + (double)battles / BATTLES_PER_PASS, MAX_PASSES);
    for (int passes = min_int(affordable, size - 1); passes > 0; passes--) {
        int count = 0;
        enter(&entries, count++, imagined, order, 0, 0);
        for (int from = 0; from < size; from++)
            for (int to = 0; to < size; to++)
                if (to != from && to != from - 1)
                    enter(&entries, count++, imagined, order, from, to);
        Contestant contestants[MAX_CONTESTANTS];
        for (int i = 0; i < count; i++) contestants[i] = (Contestant){i, i ? 0 : HEAD_START, 1};
        Race race = {fight_once, &entries, (battles - fought) / passes / BATTLES_PER_TRIAL, 0,
                     INFINITY};
        if (deadline) race.deadline = read_clock() + (deadline - read_clock()) / passes;
        fought += BATTLES_PER_TRIAL * run_race(&race, contestants, count, rng);
        if (contestants[0].index == 0) break;
        memcpy(order, entries.orders[contestants[0].index], MAX_BOARD * sizeof(int));
    }
    return fought;
}

void bg_search_order(const Lobby *lobby, int seat, const Search *search, int *order) {
    Lobby imagined;
    Rng rng = {search->seed};
    imagine(&imagined, lobby, seat, rng_next(&rng));
    imagined.seats[0].choice_count = imagined.seats[0].pending_count = 0;
    plan_line_up(imagined.seats, search->ratings, order);
    improve_order(search, &imagined, search->battles, 0, &rng, order);
}
