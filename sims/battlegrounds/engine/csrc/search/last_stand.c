/* A tree whose states are judged by battles, for a turn that may be the seat's last. The network
 * has no say in it, so no error of the network can hide the lines that survive. A search for the
 * coming battle grows it in every turn, and there the network breaks ties. */
#include <math.h>

#include "objective.h"
#include "tree.h"

enum { BOARDS_PER_EXPANSION = 24, LEAST_BATTLES = 4, MOST_BATTLES = 256, REMEMBERED = 1024 };
/* In points of battle_score. Among equal boards, gold and a thawed tavern break the tie. */
static const float DEATH_COST = 30, GOLD_WORTH = 0.01f, FROZEN_COST = 0.05f, UNJUDGED = -1e6f;

typedef struct {
    const Search *search;
    const Evaluator *evaluator;
    uint64_t seed; /* every board meets the same opponents with the same dice */
    int64_t battles_each, battles_left;
    uint64_t keys[REMEMBERED];
    float scores[REMEMBERED];
} Judge;

static float score_in_battle(Judge *judge, const Lobby *imagined) {
    Lobby ended;
    memcpy(&ended, imagined, SOLO_SIZE);
    Action end = act_on(ACT_END_TURN, 0);
    take_moves(&ended, 0, judge->search->ratings, &end, 1);
    Rng rng = {judge->seed};
    Tally tally = {0};
    while (tally.battles < judge->battles_each) {
        const Seat *opponent = sample_opponent(judge->search, ended.turn, &rng);
        bg_simulate(ended.patch, ended.seats, opponent, ended.tribes, 1, &(Rng){rng_next(&rng)},
                    &tally);
    }
    judge->battles_left -= tally.battles;
    if (judge->search->for_battle) return (float)paper_score(&tally);
    return battle_score(&tally) - DEATH_COST * (float)tally.lethal_losses / (float)tally.battles;
}

static int phase_of(const Seat *seat) {
    return seat->ready ? PHASE_ENDED : seat->choice_count ? PHASE_DISCOVERING : PHASE_SHOPPING;
}

static float judge_state(void *context, const Lobby *imagined) {
    Judge *judge = context;
    const Seat *seat = imagined->seats;
    if (seat->health <= 0) return 2 * UNJUDGED;
    Seat lined_up = *seat;
    int order[MAX_BOARD];
    plan_line_up(seat, judge->search->ratings, order);
    line_up(&lined_up, order);
    uint64_t key = battle_key(&lined_up) + (uint64_t)seat->power_used;
    size_t place = key % REMEMBERED;
    if (judge->keys[place] != key) {
        if (judge->battles_left < judge->battles_each) return UNJUDGED;
        judge->keys[place] = key;
        judge->scores[place] = score_in_battle(judge, imagined);
    }
    if (judge->search->for_battle)
        return judge->scores[place] +
               TIE_BREAK * evaluate_state(judge->evaluator, imagined, phase_of(seat));
    return judge->scores[place] + GOLD_WORTH * seat->gold - FROZEN_COST * is_tavern_frozen(seat);
}

int find_last_stands(const Evaluator *evaluator, const Search *search, const Lobby *imagined,
                     uint64_t seed, int64_t *battles, int wanted, Candidate *candidates) {
    int each = (int)fmin(fmax(sqrt((double)*battles) / 3, LEAST_BATTLES), MOST_BATTLES);
    int expansions = (int)fmin(4 + (double)*battles / each / BOARDS_PER_EXPANSION, 100);
    Judge judge = {.search = search,
                   .evaluator = evaluator,
                   .seed = seed,
                   .battles_each = each,
                   .battles_left = *battles};
    Evaluator by_battles = *evaluator;
    by_battles.judge = judge_state;
    by_battles.context = &judge;
    int64_t nodes;
    int count = find_candidates(&by_battles, imagined, expansions, wanted, candidates, &nodes);
    *battles -= judge.battles_left;
    return count;
}
