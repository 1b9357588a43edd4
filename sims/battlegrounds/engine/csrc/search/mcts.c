/* `mcts`: a tree finds the most promising lines, and a race of sampled futures decides among them.
 */
#include <math.h>

#include "objective.h"
#include "race.h"
#include "tree.h"

enum {
    BATTLES_PER_ROLLOUT = 16,
    MAX_EXPANSIONS = 400,
    MOST_PROBES = 16,
    MAX_LAST_STANDS = 12
};

/* The network's value of a leaf counts as this many rollouts. */
static const double PRIOR_WEIGHT = 4;
/* A line that is this many places behind the leader gets no more rollouts. */
static const double HOPELESS = 0.25;
/* The share of the budget for choosing a line. The rest is for the order of battle. */
static const double RACE_SHARE = 0.3;
/* From this chance of dying in the best line, the turn is a last stand. Battles then propose lines
 * too, with a share of the budget, and the network's values count for next to nothing. */
static const double DANGER = 0.1, LAST_STAND_SHARE = 0.3, PRIOR_WEIGHT_IN_DANGER = 0.01;
static const double RACE_SHARE_IN_DANGER = 0.6;
/* Sizes the tree when the clock is the limit. */
static const double BATTLES_PER_SECOND = 2e5;

typedef struct {
    const Search *search;
    Evaluator evaluator;
    Lobby root;
    Candidate candidates[MAX_CANDIDATES + MAX_LAST_STANDS];
    int64_t battles, deaths; /* in the rollouts so far */
} SearchState;

/* One future of a candidate: new luck, the rest of the turn, and battles. */
static float roll_out(void *context, int index, uint64_t seed) {
    SearchState *state = context;
    const Candidate *candidate = &state->candidates[index];
    Lobby lobby;
    Rng rng = {seed};
    memcpy(&lobby, &state->root, SOLO_SIZE);
    bg_reseed(&lobby, rng_next(&rng));
    take_moves(&lobby, 0, state->evaluator.ratings, candidate->moves, candidate->count);
    finish_turn(&state->evaluator, &lobby);
    Tally tally = {0};
    float value = value_after_battles(&state->evaluator, state->search, &lobby, BATTLES_PER_ROLLOUT,
                                      &rng, &tally);
    state->battles += tally.battles;
    state->deaths += tally.lethal_losses;
    return state->search->for_battle ? (float)paper_score(&tally) + TIE_BREAK * value : value;
}

/* Rolls the first candidate out a few times. Returns the sum of the values. */
static double probe(SearchState *state, int rollouts, Rng *rng) {
    double total = 0;
    for (int i = 0; i < rollouts; i++) total += roll_out(state, 0, rng_next(rng));
    return total;
}

/* Returns the new number of candidates. */
static int add_last_stands(SearchState *state, int count, int64_t battles, Rng *rng) {
    Candidate found[MAX_LAST_STANDS];
    int new_count = find_last_stands(&state->evaluator, state->search, &state->root, rng_next(rng),
                                     &battles, min_int(count + 2, MAX_LAST_STANDS), found);
    state->battles += battles;
    for (const Candidate *line = found; line < found + new_count; line++) {
        int same = 0;
        while (same < count && state->candidates[same].key != line->key &&
               (state->candidates[same].count != line->count ||
                memcmp(state->candidates[same].moves, line->moves, line->count * sizeof(Action))))
            same++;
        if (same < count) continue;
        state->candidates[count] = *line;
        state->candidates[count++].value = -(float)state->evaluator.standings.players;
    }
    return count;
}

/* The coming opponent, as it fought the seat last turn. */
static void recall_opponent(const Lobby *lobby, int index, Seat *recalled) {
    const Seat *seat = &lobby->seats[index];
    bg_blank_seat(recalled, lobby->patch);
    memcpy(recalled->board, seat->seen, sizeof seat->seen);
    recalled->board_count = seat->seen_count;
    recalled->tier = lobby->seats[seat->opponent].tier;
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

bool bg_search(const Lobby *lobby, int seat, const Search *given, const Network *network,
               Plan *plan) {
    Search own = *given, *search = &own;
    double start = search->seconds > 0 ? read_clock() : 0;
    Rng rng = {search->seed};
    SearchState state = {.search = search};
    state.evaluator = evaluator_for(lobby, seat, network, search);
    imagine(&state.root, lobby, seat, rng_next(&rng));
    Seat recalled;
    if (state.evaluator.standings.next_was_seen && !search->opponent) {
        recall_opponent(lobby, seat, &recalled);
        search->last_seen = &recalled;
    }

    double budget =
        fmin((double)search->battles, start ? search->seconds * BATTLES_PER_SECOND : INFINITY);
    double size = sqrt(budget);
    int expansions = (int)fmin(4 + size / 4, MAX_EXPANSIONS);
    int wanted = (int)fmin(MAX_LINES + size / 25, MAX_CANDIDATES);
    int count = find_candidates(&state.evaluator, &state.root, expansions, wanted, state.candidates,
                                &plan->nodes);
    if (count == 0) return false;

    int probes = lobby->turn ? (int)fmin(sqrt(budget / 256), MOST_PROBES) : 0;
    double probed = probe(&state, probes, &rng);
    /* To play for the coming battle is to search every turn as a last stand, with another score. */
    bool in_danger =
        state.deaths > DANGER * (double)state.battles || (search->for_battle && lobby->turn);
    if (in_danger)
        count = add_last_stands(&state, count, (int64_t)(LAST_STAND_SHARE * budget), &rng);

    Contestant contestants[MAX_CONTESTANTS];
    double prior = in_danger ? PRIOR_WEIGHT_IN_DANGER : PRIOR_WEIGHT;
    for (int i = 0; i < count; i++)
        contestants[i] = (Contestant){i, prior * state.candidates[i].value, prior};
    if (count == 1) contestants[0].total += probed, contestants[0].weight += probes;
    double share = !lobby->turn ? 0 : in_danger ? RACE_SHARE_IN_DANGER : RACE_SHARE;
    int64_t trials =
        (int64_t)(share * (double)(search->battles - state.battles)) / BATTLES_PER_ROLLOUT;
    Race race = {roll_out, &state, trials, start + search->seconds / 2,
                 in_danger ? INFINITY : HOPELESS};
    run_race(&race, contestants, count, &rng);
    plan->battles = state.battles;

    plan->line_count = min_int(count, MAX_LINES);
    for (int i = 0; i < plan->line_count; i++) {
        int64_t left = i == 0 ? search->battles - plan->battles : 0;
        plan->battles += write_line(&state, &state.candidates[contestants[i].index], left,
                                    start + search->seconds, &rng, &plan->lines[i]);
        plan->lines[i].value = (float)mean_of(&contestants[i]);
    }
    return true;
}
