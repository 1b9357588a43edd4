/* Polishing a line: the same moves in a better order, and without those that achieve nothing.
 *
 * The network's errors are larger than what such faults cost, so it has no say here. A depth-first
 * search visits each state once, and takes another line only if it leaves everything as good. */
#include <stdlib.h>

#include "include/lines.h"
#include "searcher.h"

enum {
    CERTAINTY_DRAWS = 16,
    WORTH_OF_KEYWORD = 2, /* in points of attack or health */
    WORTH_OF_SPELL = 2
};

/* A move by the cards that it names, so that it keeps its meaning in another order. */
typedef struct {
    uint16_t kind, card, target; /* NO_CARD where there is none */
    bool targets_offer;
} Intent;

typedef struct {
    Intent intents[MAX_LINE_MOVES];
    int count;    /* of those that may move. The `last` follows them. */
    Intent last;  /* the end of the turn, or a move with a random result */
    bool freezes; /* just before it ends the turn */
    bool keeps_room;
    Seat to_match;     /* as the given line leaves it */
    int best_material; /* of `best` */
    Candidate path, *best;
    int states_left;
    size_t key_places;
    uint64_t keys[]; /* an open-addressed set; 0 is a free place */
} Reordering;

static bool drew(const Seat *before, const Seat *after) {
    return before->effect_rng.state != after->effect_rng.state ||
           before->tavern_rng.state != after->tavern_rng.state;
}

/* A draw may have one result, as when a random friend is buffed and there is only one. */
bool is_certain(const Lobby *before, const Lobby *after, Action move) {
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

static bool is_match(const Minion *card, const Minion *other) {
    return card->card == other->card && card->attack >= other->attack &&
           card->health >= other->health && card->level >= other->level &&
           (card->keywords & other->keywords) == other->keywords &&
           (card->hooks & other->hooks) == other->hooks;
}

/* Whether each of their cards that has one of the keywords, if any are given, has its own match. */
static bool covers_cards(const Minion *ours, int count, unsigned taken, const Minion *theirs,
                         int left, uint32_t having) {
    if (left == 0) return true;
    if (having && !(theirs->keywords & having))
        return covers_cards(ours, count, taken, theirs + 1, left - 1, having);
    for (int i = 0; i < count; i++)
        if (!(taken >> i & 1) && is_match(&ours[i], theirs) &&
            covers_cards(ours, count, taken | 1u << i, theirs + 1, left - 1, having))
            return true;
    return false;
}

static bool covers_counters(const Patch *patch, const Seat *ours, const Seat *theirs) {
    for (int tribe = 0; tribe <= ANY_TRIBE; tribe++)
        if (ours->offer_attack[tribe] < theirs->offer_attack[tribe] ||
            ours->offer_health[tribe] < theirs->offer_health[tribe])
            return false;
    bool acts_later = patch->cards[theirs->power].forms[0].hooks & ~HOOK(ON_USE);
    return ours->tier == theirs->tier && ours->health >= theirs->health &&
           ours->upgrade_cost <= theirs->upgrade_cost &&
           ours->free_refreshes >= theirs->free_refreshes && ours->power == theirs->power &&
           ours->power_counter == theirs->power_counter && ours->power_cost <= theirs->power_cost &&
           (!acts_later || ours->power_used == theirs->power_used) &&
           ours->ongoing_count == theirs->ongoing_count &&
           ours->choice_count == theirs->choice_count &&
           ours->pending_count >= theirs->pending_count;
}

/* Gold and open offers matter only while the turn goes on. */
static bool covers(const Patch *patch, const Seat *ours, const Seat *theirs, int last_kind) {
    bool shops_on = last_kind != ACT_END_TURN;
    uint32_t kept = shops_on && last_kind != ACT_REFRESH ? 0 : KW_FROZEN | KW_DORMANT;
    return covers_counters(patch, ours, theirs) && (!shops_on || ours->gold >= theirs->gold) &&
           ours->hand_count == theirs->hand_count &&
           covers_cards(ours->board, ours->board_count, 0, theirs->board, theirs->board_count, 0) &&
           covers_cards(ours->hand, ours->hand_count, 0, theirs->hand, theirs->hand_count, 0) &&
           covers_cards(ours->tavern, ours->tavern_count, 0, theirs->tavern, theirs->tavern_count,
                        kept);
}

static bool is_compared_before(int last_kind) {
    return last_kind == ACT_END_TURN || last_kind == ACT_REFRESH;
}

/* Ends the path with the line's last move, and keeps it if it is the best so far. */
static void try_ending(Reordering *search, const Lobby *state, Action last) {
    Lobby end;
    Candidate line = search->path;
    memcpy(&end, state, SOLO_SIZE);
    if (search->freezes && !bg_apply(&end, 0, line.moves[line.count++] = act_on(ACT_FREEZE, 0)))
        return;
    if (!bg_is_legal(&end, 0, line.moves[line.count++] = last)) return;
    if (!is_compared_before(last.kind)) bg_apply(&end, 0, last);
    int gain = material(end.seats) - search->best_material;
    if (gain < 0 || (gain == 0 && line.count >= search->best->count)) return;
    if (search->keeps_room && end.seats[0].board_count != search->to_match.board_count) return;
    if (!covers(end.patch, end.seats, &search->to_match, last.kind)) return;
    search->best_material += gain;
    memcpy(search->best->moves, line.moves, sizeof line.moves);
    search->best->count = line.count;
}

static void explore(Reordering *search, const Lobby *state, uint32_t made);

static void try_move(Reordering *search, const Lobby *state, uint32_t made, Action move) {
    if (!search->states_left || !bg_is_legal(state, 0, move)) return;
    Lobby next;
    memcpy(&next, state, SOLO_SIZE);
    bg_apply(&next, 0, move);
    search->path.moves[search->path.count++] = move;
    if (is_certain(state, &next, move) && is_new(search, next.seats, made))
        explore(search, &next, made);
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

/* With `made` as 0, the intent is the line's last. */
static void try_intent(Reordering *search, const Lobby *state, uint32_t made, Intent intent) {
    bool placed = intent.kind == ACT_PLAY && state->patch->cards[intent.card].type == CARD_MINION;
    int last = placed ? state->seats[0].board_count : 0;
    int first = placed && position_matters(state->patch, intent.card) ? 0 : last;
    for (uint32_t from = sources(state->seats, intent); from; from &= from - 1)
        for (int position = last; position >= first; position--)
            for (uint32_t at = aims(state, intent); at; at &= at - 1) {
                Action move =
                    act(intent.kind, __builtin_ctz(from), position, __builtin_ctz(at) - 1);
                if (made) try_move(search, state, made, move);
                else try_ending(search, state, move);
            }
}

static void explore(Reordering *search, const Lobby *state, uint32_t made) {
    try_intent(search, state, 0, search->last);
    for (int i = 0; i < search->count; i++)
        if (!(made >> i & 1)) try_intent(search, state, made | 1u << i, search->intents[i]);
}

static Intent intent_of(const Seat *seat, Action move) {
    const Minion *cards = move.kind == ACT_BUY                                  ? seat->tavern
                          : move.kind == ACT_SELL                               ? seat->board
                          : move.kind == ACT_CHOOSE                             ? seat->choices
                          : move.kind == ACT_PLAY || move.kind == ACT_MAGNETISE ? seat->hand
                                                                                : NULL;
    Intent intent = {(uint16_t)move.kind, cards ? cards[move.source].card : NO_CARD, NO_CARD,
                     move.target >= TAVERN_TARGET};
    if (intent.targets_offer) intent.target = seat->tavern[move.target - TAVERN_TARGET].card;
    else if (move.target != NO_TARGET) intent.target = seat->board[move.target].card;
    return intent;
}

/* A line that goes on after a random move gets no states to search. */
static void read_line(Reordering *search, const Lobby *root, Candidate *line) {
    Lobby before, state;
    memcpy(&state, root, SOLO_SIZE);
    for (int i = 0; i < line->count; i++) {
        Action move = line->moves[i];
        search->last = intent_of(state.seats, move);
        if (is_compared_before(move.kind)) break;
        memcpy(&before, &state, SOLO_SIZE);
        bg_apply(&state, 0, move);
        if (i + 1 == line->count || !is_certain(&before, &state, move)) {
            search->states_left *= i + 1 == line->count;
            break;
        }
        if (move.kind == ACT_FREEZE) search->freezes = true;
        else search->intents[search->count++] = search->last;
    }
    search->to_match = state.seats[0];
    search->best_material = material(state.seats);
}

/* Past `states` states it stops, having tried the orders that start most like the given one.
 * With `keeps_room` no sale is undone, as an empty place may be what saves the hero. */
void polish(const Searcher *searcher, int states, bool keeps_room, Candidate *candidate) {
    if (candidate->count < 2 || states < 1) return;
    size_t key_places = 2 * (size_t)states;
    Reordering *search = calloc(1, sizeof *search + key_places * sizeof(uint64_t));
    if (!search) return;
    search->key_places = key_places;
    search->states_left = states;
    search->best = candidate;
    search->keeps_room = keeps_room;
    read_line(search, &searcher->root, candidate);
    if (search->states_left) explore(search, &searcher->root, 0);
    free(search);
}
