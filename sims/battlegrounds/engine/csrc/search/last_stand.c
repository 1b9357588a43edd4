/* A tree whose states are judged by battles, for a turn that may be the seat's last. The network
 * has no say in it, so no error of the network can hide the lines that survive. A search for the
 * coming battle grows it in every turn, and there the network breaks ties. */
#include <math.h>

#include "objective.h"
#include "searcher.h"

enum { BOARDS_PER_EXPANSION = 12, LEAST_BATTLES = 4, MOST_BATTLES = 256, REMEMBERED = 1024 };
/* In points of battle_score. Among equal boards, gold breaks the tie. */
static const float DEATH_COST = 30, GOLD_WORTH = 0.01f, UNJUDGED = -1e6f;

typedef struct {
    Searcher *searcher;
    uint64_t seed; /* every board meets the same opponents with the same dice */
    int battles_each;
    double until; /* the share of the budget after which no new board is judged */
    uint64_t keys[REMEMBERED];
    float scores[REMEMBERED];
} BattleScores;

static float score_in_battle(BattleScores *scores, const Lobby *imagined) {
    Searcher *searcher = scores->searcher;
    Lobby ended;
    memcpy(&ended, imagined, SOLO_SIZE);
    Action end = act_on(ACT_END_TURN, 0);
    take_moves(&ended, 0, searcher->search->ratings, &end, 1);
    Tally tally = {0};
    fight_opponents(searcher, &ended, scores->battles_each, &(Rng){scores->seed}, &tally);
    if (searcher->search->for_battle) return (float)paper_score(&tally);
    return battle_score(&tally) - DEATH_COST * (float)tally.lethal_losses / (float)tally.battles;
}

static int phase_of(const Seat *seat) {
    return seat->ready ? PHASE_ENDED : seat->choice_count ? PHASE_DISCOVERING : PHASE_SHOPPING;
}

static float judge_state(void *context, const Lobby *imagined) {
    BattleScores *scores = context;
    Searcher *searcher = scores->searcher;
    const Seat *seat = imagined->seats;
    if (seat->health <= 0) return 2 * UNJUDGED;
    Seat lined_up = *seat;
    int order[MAX_BOARD];
    plan_line_up(seat, searcher->search->ratings, order);
    line_up(&lined_up, order);
    uint64_t key = battle_key(&lined_up) + (uint64_t)seat->power_used;
    size_t place = key % REMEMBERED;
    if (scores->keys[place] != key) {
        double cost = scores->battles_each / nominal_battles(&searcher->budget);
        if (share_used(&searcher->budget) + cost > scores->until) return UNJUDGED;
        scores->keys[place] = key;
        scores->scores[place] = score_in_battle(scores, imagined);
    }
    if (searcher->search->for_battle)
        return scores->scores[place] +
               TIE_BREAK * evaluate_state(&searcher->evaluator, imagined, phase_of(seat));
    return scores->scores[place] + GOLD_WORTH * seat->gold;
}

int find_last_stands(Searcher *searcher, double until, int wanted, Candidate *candidates) {
    Budget *budget = &searcher->budget;
    double battles = fmax(0, until - share_used(budget)) * nominal_battles(budget);
    int each = (int)fmin(fmax(fmin(sqrt(battles) / 3, 8 + sqrt(battles) / 10), LEAST_BATTLES),
                         MOST_BATTLES);
    int expansions = (int)fmin(4 + battles / each / BOARDS_PER_EXPANSION, 100);
    BattleScores scores = {.searcher = searcher,
                           .seed = rng_next(&searcher->rng),
                           .battles_each = each,
                           .until = until};
    Evaluator by_battles = searcher->evaluator;
    by_battles.judge = judge_state;
    by_battles.context = &scores;
    int64_t nodes = 0;
    return find_candidates(searcher, &by_battles, expansions, wanted, candidates, &nodes);
}
