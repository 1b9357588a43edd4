/* Every order of the same moves, by a depth-first search that visits each state once. */
#include <stdlib.h>

#include "imagination.h"
#include "include/lines.h"

enum {
    CERTAINTY_DRAWS = 16,
    WORTH_OF_KEYWORD = 2, /* in points of attack or health */
    WORTH_OF_SPELL = 2
};

typedef struct {
    const Intent *intents;
    int count;
    bool last_stays;
    Line path, *lines;
    int line_count, capacity, states_left;
    size_t key_places;
    uint64_t keys[]; /* an open-addressed set; 0 is a free place */
} Reordering;

static bool drew(const Seat *before, const Seat *after) {
    return before->effect_rng.state != after->effect_rng.state ||
           before->tavern_rng.state != after->tavern_rng.state;
}

/* A draw may have one result, as when a random friend is buffed and there is only one. */
static bool is_certain(const Lobby *before, const Lobby *after, Action move) {
    if (move.kind == ACT_REFRESH || after->seats[0].choice_count) return false;
    if (after->seats[0].ready) return false; /* it has chosen a hero, or killed its own */
    if (!drew(before->seats, after->seats)) return true;
    for (uint64_t seed = 0; seed < CERTAINTY_DRAWS; seed++) {
        Lobby again;
        memcpy(&again, before, SOLO_SIZE);
        bg_reseed(&again, seed);
        bg_apply(&again, 0, move);
        if (bg_fingerprint(&again, 0) != bg_fingerprint(after, 0)) return false;
    }
    return true;
}

bool bg_is_certain(const Lobby *lobby, int seat, Action move) {
    Lobby before, after = *lobby;
    bg_apply(&after, seat, move);
    if (after.seats[seat].choice_count) return false; /* a wager opens only among other players */
    imagine(&before, lobby, seat, CERTAINTY_DRAWS);
    memcpy(&after, &before, SOLO_SIZE);
    bg_apply(&after, 0, move);
    return is_certain(&before, &after, move);
}

static int material(const Seat *seat) {
    int total = seat->gold;
    for (const Minion *minion = seat->board; minion < seat->board + seat->board_count; minion++)
        total += stats_of(minion) + WORTH_OF_KEYWORD * __builtin_popcount(minion->keywords);
    for (const Minion *card = seat->hand; card < seat->hand + seat->hand_count; card++)
        total += card->health ? stats_of(card) : WORTH_OF_SPELL + card->level;
    return total;
}

static bool is_new(Reordering *search, const Seat *seat, uint32_t made) {
    uint64_t rest = (uint64_t)made << 32 | (uint64_t)material(seat) << 8 | seat->power_counter;
    uint64_t key = unordered_key(seat, true) ^ rng_next(&(Rng){rest});
    size_t place = key % search->key_places;
    for (; search->keys[place]; place = (place + 1) % search->key_places)
        if (search->keys[place] == key) return false;
    search->keys[place] = key;
    search->states_left--;
    return true;
}

static void keep_line(Reordering *search, const Seat *seat) {
    search->path.value = (float)material(seat);
    int place = search->line_count;
    for (; place > 0 && search->lines[place - 1].value < search->path.value; place--)
        if (place < search->capacity) search->lines[place] = search->lines[place - 1];
    if (place < search->capacity) search->lines[place] = search->path;
    search->line_count = min_int(search->line_count + 1, search->capacity);
}

static void explore(Reordering *search, const Lobby *state, uint32_t made);

static void try_move(Reordering *search, const Lobby *state, uint32_t made, Action move) {
    if (!search->states_left || !bg_is_legal(state, 0, move)) return;
    Lobby next;
    memcpy(&next, state, SOLO_SIZE);
    bg_apply(&next, 0, move);
    search->path.moves[search->path.count++] = move;
    bool last = search->path.count == search->count;
    bool allowed = (last && search->last_stays) || is_certain(state, &next, move);
    if (allowed && is_new(search, next.seats, made)) {
        if (last) keep_line(search, next.seats);
        else explore(search, &next, made);
    }
    search->path.count--;
}

/* Bit 0 stands for NO_TARGET. Where the intended target is not there, any other will do. */
static uint32_t aims(const Lobby *state, Intent intent) {
    const Seat *seat = state->seats;
    uint32_t all = 0, intended = 0;
    if (intent.kind == ACT_MAGNETISE) all = (1u << seat->board_count) - 1;
    if (intent.kind == ACT_PLAY) all = bg_targets(state, 0, intent.card);
    if (intent.kind == ACT_POWER) all = bg_targets(state, 0, seat->power);
    for (uint32_t left = all; left; left &= left - 1) {
        int target = __builtin_ctz(left);
        bool offer = target >= TAVERN_TARGET;
        const Minion *minion = offer ? &seat->tavern[target - TAVERN_TARGET] : &seat->board[target];
        if (minion->card == intent.target && offer == intent.targets_offer)
            intended |= 1u << target;
    }
    return all ? (intended ? intended : all) << 1 : 1;
}

/* Bit i is set if place i of the move's zone holds the card. A move without a card has place 0. */
static uint32_t sources(const Seat *seat, Intent intent) {
    const Minion *cards = seat->hand;
    int count = seat->hand_count;
    if (intent.card == NO_CARD) return 1;
    if (intent.kind == ACT_BUY) cards = seat->tavern, count = seat->tavern_count;
    if (intent.kind == ACT_SELL) cards = seat->board, count = seat->board_count;
    if (intent.kind == ACT_CHOOSE) cards = seat->choices, count = seat->choice_count;
    uint32_t places = 0;
    for (int i = 0; i < count; i++) places |= (uint32_t)(cards[i].card == intent.card) << i;
    return places;
}

static void try_intent(Reordering *search, const Lobby *state, uint32_t made, Intent intent) {
    bool placed = intent.kind == ACT_PLAY && state->patch->cards[intent.card].type == CARD_MINION;
    int last = placed ? state->seats[0].board_count : 0;
    int first = placed && position_matters(state->patch, intent.card) ? 0 : last;
    for (uint32_t from = sources(state->seats, intent); from; from &= from - 1)
        for (int position = last; position >= first; position--)
            for (uint32_t at = aims(state, intent); at; at &= at - 1)
                try_move(search, state, made,
                         act(intent.kind, __builtin_ctz(from), position, __builtin_ctz(at) - 1));
}

static void explore(Reordering *search, const Lobby *state, uint32_t made) {
    bool last_waits = search->last_stays && search->path.count < search->count - 1;
    for (int i = 0; i < search->count - last_waits; i++)
        if (!(made >> i & 1)) try_intent(search, state, made | 1u << i, search->intents[i]);
}

int bg_reorder_moves(const Lobby *lobby, int seat, const Intent *intents, int count,
                     bool last_stays, int states, Line *lines, int capacity) {
    if (count > MAX_PLAN) return 0;
    size_t key_places = 2 * (size_t)states;
    Reordering *search = calloc(1, sizeof *search + key_places * sizeof(uint64_t));
    if (!search) return -1;
    search->key_places = key_places;
    search->states_left = states;
    search->intents = intents;
    search->count = count;
    search->last_stays = last_stays;
    search->lines = lines;
    search->capacity = capacity;
    Lobby root;
    imagine(&root, lobby, seat, CERTAINTY_DRAWS);
    if (count) explore(search, &root, 0);
    else keep_line(search, root.seats);
    int found = search->line_count;
    free(search);
    return found;
}
