/* `mcts`: a tree finds the most promising lines, and a race of sampled futures decides among them.
 */
#include <math.h>

#include "race.h"
#include "tree.h"

enum {
    BATTLES_PER_ROLLOUT = 16,
    BATTLES_PER_OPPONENT = 2,
    ROLLOUT_SELLERS = 1,
    MAX_EXPANSIONS = 400
};

/* What a point of battle_score is worth beyond what the network expected. */
static const double PLACES_PER_SCORE = 0.06;
/* The network's value of a leaf counts as this many rollouts. */
static const double PRIOR_WEIGHT = 4;
/* A line that is this many places behind the leader gets no more rollouts. */
static const double HOPELESS = 0.25;
/* The share of the budget for choosing a line. The rest is for the order of battle. */
static const double RACE_SHARE = 0.3;
/* Sizes the tree when the clock is the limit. */
static const double BATTLES_PER_SECOND = 2e5;

typedef struct {
    const Search *search;
    Evaluator evaluator;
    Lobby root;
    Candidate candidates[MAX_CANDIDATES];
} SearchState;

static void finish_turn(const Evaluator *evaluator, Lobby *lobby) {
    Step steps[MAX_STEPS];
    while (!lobby->seats[0].ready) {
        const Step *step = best_step(steps, list_steps(evaluator, lobby, ROLLOUT_SELLERS, steps));
        take_moves(lobby, 0, evaluator->ratings, step->moves, step->count);
    }
}

/* One future of a candidate: new luck, the rest of the turn, and battles. The network's value is
 * corrected by how much better the battles went than it expected. */
static float roll_out(void *context, int index, uint64_t seed) {
    const SearchState *state = context;
    const Candidate *candidate = &state->candidates[index];
    Lobby lobby;
    Rng rng = {seed};
    memcpy(&lobby, &state->root, SOLO_SIZE);
    bg_reseed(&lobby, rng_next(&rng));
    take_moves(&lobby, 0, state->evaluator.ratings, candidate->moves, candidate->count);
    finish_turn(&state->evaluator, &lobby);
    float expected, value = evaluate_state(&state->evaluator, &lobby, PHASE_ENDED, &expected);
    Tally tally = {0};
    while (tally.battles < BATTLES_PER_ROLLOUT) {
        const Seat *opponent = sample_opponent(state->search, lobby.turn, &rng);
        bg_simulate(lobby.patch, lobby.seats, opponent, lobby.tribes, BATTLES_PER_OPPONENT,
                    &(Rng){rng_next(&rng)}, &tally);
    }
    return value + (float)PLACES_PER_SCORE * (battle_score(&tally) - expected);
}

static void add_move(Line *line, Lobby *lobby, Action move) {
    line->expected[line->count] = bg_fingerprint(lobby, 0);
    line->moves[line->count++] = move;
    bg_apply(lobby, 0, move);
}

static void add_ordering(Line *line, Lobby *lobby, int *order) {
    int size = lobby->seats[0].board_count;
    for (Action move; move_towards(order, size, &move); add_move(line, lobby, move)) {
        for (int *at = order; at < order + size; at++) {
            int closed = *at - (*at > move.source);
            *at = *at == move.source ? move.position : closed + (closed >= move.position);
        }
    }
}

/* Returns the battles spent on the order, of those allowed. */
static int64_t write_line(const SearchState *state, const Candidate *candidate, int64_t battles,
                          double deadline, Rng *rng, Line *line) {
    Lobby lobby;
    memcpy(&lobby, &state->root, SOLO_SIZE);
    int64_t fought = 0;
    line->count = 0;
    for (const Action *move = candidate->moves; move < candidate->moves + candidate->count;
         move++) {
        if (move->kind == ACT_END_TURN) {
            int order[MAX_BOARD] = {0};
            plan_line_up(lobby.seats, state->evaluator.ratings, order);
            if (battles > 0)
                fought = improve_order(state->search, &lobby, battles, deadline, rng, order);
            add_ordering(line, &lobby, order);
        }
        add_move(line, &lobby, *move);
    }
    return fought;
}

bool bg_search(const Lobby *lobby, int seat, const Search *search, const Network *network,
               Plan *plan) {
    double start = search->seconds > 0 ? read_clock() : 0;
    Rng rng = {search->seed};
    SearchState state = {.search = search};
    state.evaluator = evaluator_for(lobby, seat, network, search->ratings, search->opponents);
    imagine(&state.root, lobby, seat, rng_next(&rng));

    double size = sqrt(
        fmin((double)search->battles, start ? search->seconds * BATTLES_PER_SECOND : INFINITY));
    int expansions = (int)fmin(4 + size / 4, MAX_EXPANSIONS);
    int wanted = (int)fmin(MAX_LINES + size / 25, MAX_CANDIDATES);
    int count = find_candidates(&state.evaluator, &state.root, expansions, wanted, state.candidates,
                                &plan->nodes);
    if (count == 0) return false;

    Contestant contestants[MAX_CANDIDATES];
    for (int i = 0; i < count; i++)
        contestants[i] = (Contestant){i, PRIOR_WEIGHT * state.candidates[i].value, PRIOR_WEIGHT};
    int64_t trials =
        lobby->turn ? (int64_t)(RACE_SHARE * (double)search->battles) / BATTLES_PER_ROLLOUT : 0;
    Race race = {roll_out, &state, trials, start + search->seconds / 2, HOPELESS};
    plan->battles = BATTLES_PER_ROLLOUT * run_race(&race, contestants, count, &rng);

    plan->line_count = min_int(count, MAX_LINES);
    for (int i = 0; i < plan->line_count; i++) {
        int64_t left = i == 0 ? search->battles - plan->battles : 0;
        plan->battles += write_line(&state, &state.candidates[contestants[i].index], left,
                                    start + search->seconds, &rng, &plan->lines[i]);
        plan->lines[i].value = (float)mean_of(&contestants[i]);
    }
    return true;
}
