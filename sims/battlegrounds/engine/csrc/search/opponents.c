/* The warbands that the coming opponent may have, given what the player knows of it. */
#include "inputs.h"
#include "searcher.h"

/* A typical warband counts a quarter as much at this distance from the opponent's tier or health.
 */
static const float TIER_RANGE = 1.5f, HEALTH_RANGE = 20;
/* How much of the last opponent's lead over typical warbands is expected of another in its lobby.
 */
static const float SHARED_STRENGTH = 0.35f;
enum { GHOST_AGE = 2 /* in turns */, RECALLED_IN_FOUR = 3 };

typedef struct {
    const Seat *warbands;
    int count;
    float strengths[OPPONENT_BOARDS], mean, variance; /* in doublings of worth */
} Row;

static Row read_row(const Lobby *lobby, const OpponentPool *pool, int turn) {
    int index = bg_opponents_row(pool, turn);
    Row row = {.warbands = pool->boards[index], .count = pool->counts[index]};
    for (int i = 0; i < row.count; i++) {
        const Seat *seat = &row.warbands[i];
        row.strengths[i] = magnitude(warband_worth(lobby, seat->board, seat->board_count));
        row.mean += row.strengths[i] / (float)row.count;
    }
    for (int i = 0; i < row.count; i++)
        row.variance += (row.strengths[i] - row.mean) * (row.strengths[i] - row.mean) / row.count;
    return row;
}

static float nearness(float distance) {
    return 1 / ((1 + distance * distance) * (1 + distance * distance));
}

/* Systematic resampling. `lead` moves the mean strength by about that many doublings. */
static void resample(const Row *row, const Seat *next, float lead, Opponents *opponents) {
    float weights[OPPONENT_BOARDS], total = 0;
    for (int i = 0; i < row->count; i++) {
        const Seat *seat = &row->warbands[i];
        weights[i] = logistic(2 * lead * (row->strengths[i] - row->mean) / (row->variance + 0.05f));
        if (next)
            weights[i] *= nearness((float)(seat->tier - next->tier) / TIER_RANGE) *
                          nearness((float)(seat->health - next->health) / HEALTH_RANGE);
        total += weights[i];
    }
    opponents->count = row->count;
    float passed = weights[0];
    for (int slot = 0, i = 0; slot < row->count; slot++) {
        while (i + 1 < row->count && passed < ((float)slot + 0.5f) * total / (float)row->count)
            passed += weights[++i];
        opponents->warbands[slot] = &row->warbands[i];
    }
}

static void recall(const Lobby *lobby, const Seat *seat, float growth, Seat *recalled) {
    const Seat *next = &lobby->seats[seat->opponent];
    bg_blank_seat(recalled, lobby->patch);
    recalled->tier = next->tier;
    recalled->power = next->power;
    recalled->board_count = seat->seen_count;
    for (int i = 0; i < seat->seen_count; i++) {
        Minion *minion = &recalled->board[i];
        *minion = seat->seen[i];
        add_stats(minion, (int)(growth * (float)minion->attack + 0.5f),
                  (int)(growth * (float)minion->health + 0.5f));
    }
}

void expect_opponents(Searcher *searcher, const Lobby *real, int index) {
    const Search *search = searcher->search;
    const Standings *standings = &searcher->evaluator.standings;
    Opponents *opponents = &searcher->opponents;
    opponents->warbands[0] = search->opponent;
    opponents->count = 1;
    if (search->opponent) return;
    const Seat *seat = &real->seats[index];
    bool is_informed = !search->for_battle && seat->opponent != NO_SEAT;
    bool is_ghost = is_informed && standings->next_is_ghost;
    const Row now = read_row(real, search->opponents, real->turn - GHOST_AGE * is_ghost);
    const Row before = read_row(real, search->opponents, real->turn - 1);
    bool has_fought = is_informed && seat->last_opponent != NO_SEAT;
    float lead =
        has_fought ? SHARED_STRENGTH * (magnitude(standings->seen_worth) - before.mean) : 0;
    resample(&now, is_informed && !is_ghost ? &real->seats[seat->opponent] : NULL, lead, opponents);
    if (!has_fought || !standings->next_was_seen) return;
    /* For a small number of doublings, 0.75 of it is the share that is gained. */
    recall(real, seat, now.mean > before.mean ? 0.75f * (now.mean - before.mean) : 0,
           &opponents->recalled);
    for (int i = 0; i < opponents->count; i++)
        if (i % 4 < RECALLED_IN_FOUR) opponents->warbands[i] = &opponents->recalled;
}
