/* What the player sees, as sparse features. Of other seats it reads only what the game shows. */
#include <stdlib.h>

#include "players/players.h"

enum { SINGLE_FACTS = 24 }; /* the features that are not one of a list of cards or tribes */

typedef struct {
    const int32_t *ids;
    int32_t *features;
    float *values;
    int count;
} Row;

static void put(Row *row, int family, int index, float value) {
    if (value == 0 || row->count++ >= MAX_FEATURES) return;
    row->features[row->count - 1] = row->ids[family * FAMILY_SIZE + index];
    row->values[row->count - 1] = value;
}

/* Between -1 and 1, and a half at `half`. */
static float squash(int amount, int half) { return (float)amount / (float)(abs(amount) + half); }

static void gauge(Row *row, int index, int amount, int half) {
    put(row, FACT_GAUGE, index, squash(amount, half));
}

static int total_stats(const Minion *cards, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += stats_of(&cards[i]);
    return total;
}

/* Each name once, with a value that grows with its copies. */
static void put_cards(Row *row, int family, const Minion *cards, int count) {
    for (int i = 0; i < count; i++) {
        int earlier = 0, copies = 0;
        for (int j = 0; j < count; j++) {
            if (cards[j].card != cards[i].card) continue;
            earlier += j < i;
            copies += is_golden(&cards[j]) ? 3 : 1;
        }
        if (!earlier) put(row, family, cards[i].card, squash(copies, 1));
    }
}

/* The bits are in the order of SHOWN_KEYWORDS in features.py. */
static int keyword_set(const Minion *minion) {
    int set = minion->keywords & (KW_TAUNT | KW_DIVINE_SHIELD | KW_POISONOUS | KW_REBORN);
    return set | (minion->keywords & (KW_WINDFURY | KW_MEGA_WINDFURY) ? 16 : 0) |
           (is_golden(minion) ? 32 : 0);
}

static void put_board(Row *row, const Seat *seat) {
    put(row, FACT_BOARD_COUNT, seat->board_count, 1);
    gauge(row, GAUGE_BOARD_STATS, total_stats(seat->board, seat->board_count), 60);
    if (seat->board_count)
        gauge(row, GAUGE_SMALLEST_STATS, stats_of(&seat->board[smallest_minion(seat)]), 8);
    for (int position = 0; position < seat->board_count; position++) {
        const Minion *minion = &seat->board[position];
        put(row, FACT_BOARD, minion->card * MAX_BOARD + position, 1);
        put(row, FACT_ATTACK, position, squash(minion->attack, 8));
        put(row, FACT_HEALTH, position, squash(minion->health, 8));
        int set = keyword_set(minion);
        if (set) put(row, FACT_KEYWORDS, set * MAX_BOARD + position, 1);
    }
}

static void put_tavern(Row *row, const Seat *seat) {
    int biggest = 0, frozen = 0;
    for (const Minion *offer = seat->tavern; offer < seat->tavern + seat->tavern_count; offer++) {
        biggest = max_int(biggest, stats_of(offer));
        frozen += (offer->keywords & KW_FROZEN) != 0;
    }
    put_cards(row, FACT_TAVERN, seat->tavern, seat->tavern_count);
    gauge(row, GAUGE_OFFER_STATS, biggest, 8);
    gauge(row, GAUGE_FROZEN, frozen, 1);
    gauge(row, GAUGE_FREE_REFRESHES, seat->free_refreshes, 1);
}

static void put_others(Row *row, const Lobby *lobby, const Seat *seat) {
    int healthier = 0;
    for (int i = 0; i < lobby->seat_count; i++)
        healthier += !lobby->seats[i].place && lobby->seats[i].health > seat->health;
    put(row, FACT_GAUGE, GAUGE_PLAYERS, (float)lobby->alive / MAX_SEATS);
    put(row, FACT_GAUGE, GAUGE_STANDING, (float)healthier / MAX_SEATS);
    gauge(row, GAUGE_LAST_BATTLE, seat->last_result * seat->last_damage, 8);
    gauge(row, GAUGE_SEEN_STATS, total_stats(seat->seen, seat->seen_count), 60);
    if (seat->opponent == NO_SEAT) return;
    const Seat *opponent = &lobby->seats[seat->opponent];
    gauge(row, GAUGE_OPPONENT_HEALTH, max_int(0, opponent->health), 20);
    put(row, FACT_GAUGE, GAUGE_OPPONENT_TIER, (float)opponent->tier / MAX_TIER);
}

static void put_phrase(Row *row, const Phrase *phrase) {
    if (phrase->length == 0) return;
    int last = phrase->length - 1;
    while (phrase->words[last] / FAMILY_SIZE == VERB_COPY) last--;
    int verb = phrase->words[last] / FAMILY_SIZE;
    put(row, FACT_UNFINISHED, verb, 1);
    if (verb >= VERB_BUY) put(row, FACT_SUBJECT, phrase->words[last] % FAMILY_SIZE, 1);
}

static void put_ongoing(Row *row, const Seat *seat) {
    Minion cards[MAX_ONGOING];
    for (int i = 0; i < seat->ongoing_count; i++) cards[i] = (Minion){.card = seat->ongoing[i]};
    put_cards(row, FACT_ONGOING, cards, seat->ongoing_count);
}

_Static_assert(MAX_FEATURES >= SINGLE_FACTS + 4 * MAX_BOARD + MAX_CHOICES + MAX_TAVERN + MAX_HAND +
                                   MAX_ONGOING + TRIBE_COUNT,
               "an observation must have room for every feature");

/* Returns whether all fit, which they do while SINGLE_FACTS is right. */
bool describe_seat(const Setup *setup, const Lobby *lobby, int index,
                   const UnfinishedMove *unfinished, int32_t *features, float *values) {
    const Seat *seat = &lobby->seats[index];
    Row row = {setup->feature_ids, features, values, 0};
    put(&row, FACT_TURN, min_int(lobby->turn, LAST_COUNTED_TURN), 1);
    put(&row, FACT_TIER, seat->tier, 1);
    put(&row, FACT_GOLD, min_int(seat->gold, LARGEST_COUNTED_COST), 1);
    if (seat->tier < MAX_TIER)
        put(&row, FACT_UPGRADE_COST, min_int(seat->upgrade_cost, LARGEST_COUNTED_COST), 1);
    gauge(&row, GAUGE_HEALTH, max_int(0, seat->health), 20);
    gauge(&row, GAUGE_ACTIONS, seat->actions, 20);
    put_phrase(&row, &unfinished->phrase);
    if (seat->power) put(&row, FACT_POWER, seat->power, 1);
    put(&row, FACT_GAUGE, GAUGE_POWER_USED, seat->power_used != 0);
    gauge(&row, GAUGE_POWER_COUNTER, seat->power_counter, 4);
    put_board(&row, seat);
    put_cards(&row, FACT_OPTION, seat->choices, seat->choice_count);
    put_tavern(&row, seat);
    put_cards(&row, FACT_HAND, seat->hand, seat->hand_count);
    gauge(&row, GAUGE_HAND_STATS, total_stats(seat->hand, seat->hand_count), 8);
    put_others(&row, lobby, seat);
    put_ongoing(&row, seat);
    for (int tribe = 0; tribe < TRIBE_COUNT; tribe++)
        if (!(lobby->tribes >> tribe & 1)) put(&row, FACT_TRIBE, tribe, 1);
    return row.count <= MAX_FEATURES;
}
