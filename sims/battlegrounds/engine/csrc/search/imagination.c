#include "imagination.h"

#include <time.h>

/* What a card holds out of the real pool would tell how many copies the others have left there. */
static void claim_afresh(Lobby *lobby, Minion *cards, int count) {
    for (Minion *card = cards; card < cards + count; card++) {
        card->copies = 0;
        memset(card->attached, 0, sizeof card->attached);
        bg_claim(lobby, card);
    }
}

/* The pool lacks only the player's own cards, and every generator starts from `seed`. */
void imagine(Lobby *imagined, const Lobby *real, int index, uint64_t seed) {
    memset(imagined, 0, offsetof(Lobby, seats));
    imagined->patch = real->patch;
    imagined->turn = real->turn;
    imagined->last_turn = real->last_turn;
    imagined->tribes = real->tribes;
    imagined->seat_count = imagined->alive = 1;
    imagined->ghost = NO_SEAT;
    Seat *seat = imagined->seats;
    *seat = real->seats[index];
    seat->opponent = seat->last_opponent = seat->wager = NO_SEAT;
    int kept = 0;
    for (int i = 0; i < seat->pending_count; i++)
        if (real->patch->effects[seat->pending[i].effect].draw.source != FROM_DEAD_PLAYER)
            seat->pending[kept++] = seat->pending[i];
    seat->pending_count = (uint8_t)kept;
    fill_pool(imagined);
    claim_afresh(imagined, seat->board, seat->board_count);
    claim_afresh(imagined, seat->hand, seat->hand_count);
    claim_afresh(imagined, seat->tavern, seat->tavern_count);
    claim_afresh(imagined, seat->choices, seat->choice_count);
    bg_reseed(imagined, seed);
}

const Seat *sample_opponent(const Search *search, int turn, Rng *rng) {
    if (search->opponent) return search->opponent;
    const OpponentPool *opponents = search->opponents;
    int row = bg_opponents_row(opponents, turn);
    return &opponents->boards[row][rng_below(rng, opponents->counts[row])];
}

double read_clock(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static uint64_t fold(uint64_t hash, uint64_t fact) { return rng_next(&(Rng){hash ^ fact}); }

static uint64_t fold_cards(uint64_t hash, const Minion *cards, int count) {
    for (const Minion *card = cards; card < cards + count; card++) {
        hash = fold(hash, (uint64_t)card->attack << 40 | (uint64_t)card->health << 16 | card->card);
        hash = fold(hash, (uint64_t)card->keywords << 8 | card->level);
    }
    return fold(hash, (uint64_t)count);
}

uint64_t bg_fingerprint(const Lobby *lobby, int index) {
    const Seat *seat = &lobby->seats[index];
    const int facts[] = {lobby->turn,        seat->gold,  seat->tier,       seat->health,
                         seat->upgrade_cost, seat->power, seat->power_used, seat->actions};
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++) hash = fold(hash, (uint64_t)facts[i]);
    hash = fold_cards(hash, seat->board, seat->board_count);
    hash = fold_cards(hash, seat->hand, seat->hand_count);
    hash = fold_cards(hash, seat->tavern, seat->tavern_count);
    return fold_cards(hash, seat->choices, seat->choice_count);
}

/* A hash of what a seat takes into battle. */
uint64_t battle_key(const Seat *seat) {
    uint64_t hash = fold(seat->power, (uint64_t)seat->tier << 8 | seat->ongoing_count);
    return fold_cards(hash, seat->board, seat->board_count);
}

static uint64_t sum_cards(uint64_t zone, const Minion *cards, int count, uint32_t having) {
    uint64_t sum = 0;
    for (const Minion *card = cards; card < cards + count; card++)
        if ((card->keywords & having) == having)
            sum += fold(zone << 60 ^ (uint64_t)card->keywords << 40 ^ (uint64_t)card->attack << 26,
                        (uint64_t)card->health << 10 ^ card->card);
    return sum;
}

/* As a fingerprint, but the same for any order of cards and of the moves that brought them. */
uint64_t unordered_key(const Seat *seat, bool with_tavern) {
    uint64_t counters = (uint64_t)(seat->ready ? 0 : seat->gold);
    const int facts[] = {seat->tier,  seat->health,     seat->upgrade_cost, seat->free_refreshes,
                         seat->power, seat->power_used, seat->wager};
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        counters = counters * 521 + (uint64_t)facts[i];
    for (int i = 0; i < seat->ongoing_count; i++) counters += fold(4, seat->ongoing[i]);
    return fold(0, counters) + sum_cards(1, seat->board, seat->board_count, 0) +
           sum_cards(2, seat->hand, seat->hand_count, 0) +
           sum_cards(3, seat->tavern, seat->tavern_count, with_tavern ? 0 : KW_FROZEN);
}
