/* `mcts`: a tree finds the most promising lines, and a race of sampled futures decides among them.
 * It is the bot, the adviser and the reviewer, which differ only in their budgets. */
#include <math.h>

#include "include/growth.h"
#include "inputs.h"
#include "objective.h"
#include "race.h"
#include "searcher.h"

enum {
    BATTLES_PER_ROLLOUT = 16,
    MAX_EXPANSIONS = 400,
    MOST_PROBES = 16,
    MAX_CANDIDATES = 24,
    MAX_LAST_STANDS = 16,
    MAX_ENTRIES = MAX_CANDIDATES + MAX_LAST_STANDS,
    MOST_POLISHED_STATES = 32000
};

/* The network's value of a leaf counts as this many rollouts. */
static const double PRIOR_WEIGHT = 8;
/* A line that is this many places behind the leader gets no more rollouts. */
static const double HOPELESS = 0.25;
/* From this chance of dying in the best line, the turn is a last stand. Battles then propose lines
 * too, which start level with the network's favourite, so that no error of its can hide them. */
static const double DANGER = 0.1, PRIOR_WEIGHT_IN_DANGER = 3;
/* From this budget, the last two lines race again, with rollouts that play the next turn too. From
 * the larger one there are four, each with its own order of battle. */
static const double BATTLES_FOR_A_FINAL = 2000, BATTLES_FOR_A_FULL_FINAL = 15000;
/* Surviving a known warband can turn on the order of battle, which is dear to find for every line.
 * So a last stand with the larger budget gets this many times its battles. */
enum { WIDENING_IN_DANGER = 8 };
/* The most rollouts that the first race counts for in the final. */
static const double WEIGHT_IN_FINAL = 16;

/* Each stage takes this share of what is left of the budget, and the winner's order the rest. */
static const double LAST_STAND_SHARE = 0.3, RACE_SHARE = 0.25, RACE_SHARE_IN_DANGER = 0.55;
static const double FIRST_ORDERS_SHARE = 0.35, FINALISTS_ORDERS_SHARE = 0.25, FINAL_SHARE = 0.45;

/* What decides between lines that the network cannot tell apart, in places: staying alive, a
 * doubling of the warband's worth, a tier, a card that sits in hand, and a look at a tavern in
 * which nothing can be bought. */
static const float FOR_SURVIVAL = 2, FOR_DOUBLING = 0.1f, FOR_TIER = 0.04f;
static const float FOR_HELD_MINION = -0.02f, FOR_IDLE_REFRESH = -0.015f;
/* So that the first few minions, which double the warband cheaply, count for little. */
static const float WORTH_OFFSET = 60;
enum { HEALTH_PER_TURN = 10, PLAYS_PER_TURN = 2 };

typedef struct {
    Candidate line;
    uint64_t key; /* of the state that it reaches */
    bool refreshes_idly, is_last_stand, is_ordered;
    Seat order;    /* its board so far, in the best order found */
    double values; /* the sum over its rollouts, without what breaks ties */
    int rollouts;
} Entry;

typedef struct {
    Searcher searcher;
    Entry entries[MAX_ENTRIES];
    int count;
    bool looks_ahead;
    float doublings;         /* of the worth that the turn starts with */
    int64_t battles, deaths; /* in the rollouts so far */
} SearchState;

static double next_share(const SearchState *state, double of_the_rest) {
    double used = share_used(&state->searcher.budget);
    return used + of_the_rest * (1 - used);
}

/* The state after the line's moves, less a last one that ends the turn or refreshes. */
static void play_line(const SearchState *state, const Candidate *line, Lobby *lobby) {
    int last = line->moves[line->count - 1].kind;
    int count = line->count - (last == ACT_END_TURN || last == ACT_REFRESH);
    memcpy(lobby, &state->searcher.root, SOLO_SIZE);
    for (int i = 0; i < count; i++) bg_apply(lobby, 0, line->moves[i]);
}

/* Of the warband, and of what it will add to itself in the turns that the hero's health promises.
 */
static float doublings_of_worth(const Lobby *lobby) {
    const Seat *seat = lobby->seats;
    Growth growths[MAX_BOARD];
    bg_growth(lobby, 0, growths);
    float worth = WORTH_OFFSET + warband_worth(lobby, seat->board, seat->board_count);
    float turns = (float)clamp(seat->health, 0, 40) / HEALTH_PER_TURN;
    for (int i = 0; i < seat->board_count; i++)
        worth += turns * (float)(growths[i].each_turn + PLAYS_PER_TURN * growths[i].each_play);
    return magnitude(worth);
}

static float tie_break(const SearchState *state, const Entry *entry, const Rollout *rollout) {
    const Seat *seat = rollout->lobby.seats, *start = state->searcher.root.seats;
    float places = FOR_SURVIVAL + FOR_TIER * (float)(seat->tier - start->tier) +
                   FOR_DOUBLING * (doublings_of_worth(&rollout->lobby) - state->doublings) +
                   FOR_IDLE_REFRESH * entry->refreshes_idly;
    for (const Minion *card = seat->hand; card < seat->hand + seat->hand_count; card++)
        if (is_minion(rollout->lobby.patch, card) && copies_held(seat, card->card) < 2)
            places += FOR_HELD_MINION;
    return places * (1 - (float)rollout->tally.lethal_losses / (float)rollout->tally.battles);
}

static float try_entry(void *context, int index, uint64_t seed) {
    SearchState *state = context;
    Entry *entry = &state->entries[index];
    Rollout rollout;
    roll_out(&state->searcher, entry->line.moves, entry->line.count,
             entry->is_ordered ? &entry->order : NULL, BATTLES_PER_ROLLOUT, seed, &rollout);
    state->battles += rollout.tally.battles;
    state->deaths += rollout.tally.lethal_losses;
    bool for_battle = state->searcher.search->for_battle;
    float value =
        for_battle ? (float)paper_score(&rollout.tally) + TIE_BREAK * rollout.value : rollout.value;
    entry->values += value;
    entry->rollouts++;
    if (for_battle) return value;
    if (state->looks_ahead) value = look_ahead(&state->searcher, &rollout, seed);
    return value + tie_break(state, entry, &rollout);
}

/* After a refresh the turn can still end as it would have, so gold that can buy is never left. */
static bool should_shop_on(const SearchState *state, const Lobby *lobby) {
    const Seat *seat = lobby->seats;
    return !state->searcher.search->for_battle && !is_tavern_frozen(seat) &&
           !is_refresh_idle(seat) && seat->actions < MAX_TURN_ACTIONS - MAX_PLAN &&
           bg_is_legal(lobby, 0, act_on(ACT_REFRESH, 0));
}

static void enter(SearchState *state, Candidate line, bool is_last_stand) {
    double states = fmin(nominal_battles(&state->searcher.budget) / 30, MOST_POLISHED_STATES / 8);
    polish(&state->searcher, (int)states, is_last_stand, &line);
    Lobby lobby;
    play_line(state, &line, &lobby);
    const Seat *seat = lobby.seats;
    Action last = line.moves[line.count - 1];
    uint64_t key = unordered_key(seat, false) + (uint64_t)last.kind;
    if (last.kind == ACT_CHOOSE) key += (uint64_t)last.source << 8;
    for (int i = 0; i < state->count; i++)
        if (state->entries[i].key == key) return;
    /* Polishing has shown that it only wasted gold, which the tree then took for a reason to stop.
     */
    if (state->count && last.kind == ACT_END_TURN && is_tavern_frozen(seat) && seat->tavern_count &&
        seat->gold >= seat->minion_cost)
        return;
    Entry *entry = &state->entries[state->count++];
    entry->line = line;
    if (last.kind == ACT_END_TURN && should_shop_on(state, &lobby))
        line.moves[line.count - 1].kind = ACT_REFRESH; /* as it will be written */
    entry->line.plan = plan_of(&state->searcher.root, &line);
    entry->key = key;
    entry->refreshes_idly = last.kind == ACT_REFRESH && is_refresh_idle(seat);
    entry->is_last_stand = is_last_stand;
    entry->is_ordered = false;
    entry->values = entry->rollouts = 0;
}

/* Returns false without memory. */
static bool enter_best_leaves(SearchState *state, int64_t *nodes) {
    Searcher *searcher = &state->searcher;
    Candidate found[MAX_CANDIDATES];
    double battles = nominal_battles(&searcher->budget), size = sqrt(battles);
    int expansions = (int)fmin(3 + size * (0.5 + size / 400), MAX_EXPANSIONS);
    int wanted = (int)fmin(MAX_LINES + size / 15, MAX_CANDIDATES);
    int count = find_candidates(searcher, &searcher->evaluator, expansions, wanted, found, nodes);
    for (int i = 0; i < count; i++) enter(state, found[i], false);
    return count > 0;
}

/* To play for the coming battle is to search every turn as a last stand, with another score. */
static bool is_in_danger(SearchState *state) {
    Searcher *searcher = &state->searcher;
    if (searcher->root.turn == 0) return false;
    int probes = (int)fmin(sqrt(nominal_battles(&searcher->budget) / 256), MOST_PROBES);
    for (; probes > 0 && share_used(&searcher->budget) < RACE_SHARE; probes--)
        try_entry(state, 0, rng_next(&searcher->rng));
    return searcher->search->for_battle || state->deaths > DANGER * (double)state->battles;
}

static void enter_last_stands(SearchState *state) {
    Candidate found[MAX_LAST_STANDS];
    int count = find_last_stands(&state->searcher, next_share(state, LAST_STAND_SHARE),
                                 min_int(state->count + 2, MAX_LAST_STANDS), found);
    for (int i = 0; i < count; i++) {
        found[i].value = state->entries[0].line.value;
        enter(state, found[i], true);
    }
}

static void order_boards(SearchState *state, const Contestant *contestants, int count,
                         double of_the_rest) {
    double used = next_share(state, 0), each = (next_share(state, of_the_rest) - used) / count;
    for (int i = 0; i < count; i++) {
        Entry *entry = &state->entries[contestants[i].index];
        Lobby lobby;
        int order[MAX_BOARD];
        play_line(state, &entry->line, &lobby);
        plan_order_like(lobby.seats, state->searcher.search->ratings,
                        entry->is_ordered ? &entry->order : NULL, order);
        improve_order(&state->searcher, &lobby, used + (i + 1) * each, order);
        entry->order = lobby.seats[0];
        line_up(&entry->order, order);
        entry->is_ordered = true;
    }
}

/* Leaves the best contestant first. */
static void race_entries(SearchState *state, bool in_danger, Contestant *contestants) {
    Searcher *searcher = &state->searcher;
    double prior = in_danger ? PRIOR_WEIGHT_IN_DANGER : PRIOR_WEIGHT;
    if (searcher->search->for_battle && searcher->root.turn) prior = TIE_BREAK;
    for (int i = 0; i < state->count; i++)
        contestants[i] = (Contestant){i, prior * state->entries[i].line.value, prior};
    if (searcher->root.turn == 0) return;
    double battles = nominal_battles(&searcher->budget);
    bool is_full = battles >= BATTLES_FOR_A_FULL_FINAL;
    /* Against a known warband a board may be good only in the right order, so each gets one. */
    if (is_full && searcher->search->opponent && !searcher->search->for_battle) {
        if (in_danger && !searcher->budget.seconds) searcher->budget.battles *= WIDENING_IN_DANGER;
        order_boards(state, contestants, state->count, FIRST_ORDERS_SHARE);
    }
    Race race = {.trial = try_entry,
                 .context = state,
                 .battles_per_trial = BATTLES_PER_ROLLOUT,
                 .budget = &searcher->budget,
                 .until = next_share(state, in_danger ? RACE_SHARE_IN_DANGER : RACE_SHARE),
                 .finalists = is_full                                        ? 4
                              : battles >= BATTLES_FOR_A_FINAL && !in_danger ? 2
                                                                             : 1,
                 .hopeless = in_danger ? INFINITY : HOPELESS * (1 + is_full)};
    int left = run_race(&race, contestants, state->count, &searcher->rng);
    if (left == 1) return;
    if (is_full) order_boards(state, contestants, left, FINALISTS_ORDERS_SHARE);
    state->looks_ahead = !in_danger;
    for (Contestant *finalist = contestants; finalist < contestants + left; finalist++) {
        double weight = fmin(finalist->weight, WEIGHT_IN_FINAL);
        *finalist = (Contestant){finalist->index, weight * mean_of(finalist), weight};
    }
    race.finalists = 1;
    race.until = next_share(state, is_full ? FINAL_SHARE : FINAL_SHARE / 2);
    run_race(&race, contestants, left, &searcher->rng);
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

/* Its order of battle gets the budget up to this share. */
static void write_line(SearchState *state, const Entry *entry, double until, Line *line) {
    Lobby lobby;
    memcpy(&lobby, &state->searcher.root, SOLO_SIZE);
    line->count = 0;
    line->value = entry->rollouts ? (float)(entry->values / entry->rollouts) : entry->line.value;
    for (int i = 0; i < entry->line.count; i++) {
        Action move = entry->line.moves[i];
        if (move.kind == ACT_END_TURN && should_shop_on(state, &lobby)) move.kind = ACT_REFRESH;
        if (move.kind == ACT_END_TURN) {
            int order[MAX_BOARD] = {0};
            plan_order_like(lobby.seats, state->searcher.search->ratings,
                            entry->is_ordered ? &entry->order : NULL, order);
            improve_order(&state->searcher, &lobby, until, order);
            add_ordering(line, &lobby, order);
        }
        add_move(line, &lobby, move);
    }
}

static void write_plan(SearchState *state, const Contestant *contestants, Plan *plan) {
    Entry *best = &state->entries[contestants[0].index];
    double states = fmin(nominal_battles(&state->searcher.budget) / 3, MOST_POLISHED_STATES);
    polish(&state->searcher, (int)states, best->is_last_stand, &best->line);
    plan->line_count = 0;
    for (int i = 0; i < state->count && plan->line_count < MAX_LINES; i++) {
        const Entry *entry = &state->entries[contestants[i].index];
        int earlier = 0;
        while (state->entries[contestants[earlier].index].line.plan != entry->line.plan) earlier++;
        if (earlier == i) write_line(state, entry, i == 0, &plan->lines[plan->line_count++]);
    }
    plan->battles = state->searcher.budget.spent;
}

bool bg_search(const Lobby *lobby, int seat, const Search *search, const Network *network,
               Plan *plan) {
    SearchState state;
    state.count = state.looks_ahead = 0;
    state.battles = state.deaths = plan->nodes = 0;
    open_searcher(&state.searcher, lobby, seat, search, network);
    state.doublings = doublings_of_worth(&state.searcher.root);
    if (!enter_best_leaves(&state, &plan->nodes)) return false;
    bool in_danger = is_in_danger(&state);
    if (in_danger) enter_last_stands(&state);
    Contestant contestants[MAX_ENTRIES];
    race_entries(&state, in_danger, contestants);
    write_plan(&state, contestants, plan);
    return true;
}
