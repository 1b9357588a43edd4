/* A seat's state as the network's inputs. After a change here, raise INPUTS_REVISION in
 * value/network.py and train the network again. */
#include <math.h>

#include "evaluation.h"

enum { VALUED_TRIBES = 7, VALUED_TIERS = 6, MOST_GOLD = 10, LOW_HEALTH = 15 };

enum MinionRow {
    ROW_MINION,
    ROW_ATTACK,
    ROW_MINION_HEALTH,
    ROW_BODY,
    ROW_TEXT,
    ROW_GROWTH,
    ROW_GOLDEN,
    ROW_PAIRED,
    ROW_GAINED,
    ROW_TAUNT,
    ROW_DIVINE_SHIELD,
    ROW_POISONOUS,
    ROW_REBORN,
    ROW_WINDFURY,
    ROW_FRIENDS,
    ROW_TRIBE_MATES
};

enum SeatRow {
    ROW_SEAT,
    ROW_TURN,
    ROW_TIER,
    ROW_GOLD,
    ROW_UPGRADE_COST,
    ROW_CAN_UPGRADE,
    ROW_HEALTH,
    ROW_LOW_HEALTH,
    ROW_PLAYERS,
    ROW_OTHERS_HEALTH,
    ROW_STRENGTH,
    ROW_WEAKEST,
    ROW_PAIRS,
    ROW_HAND_STATS,
    ROW_HAND_GOLDEN,
    ROW_HAND_COUNT,
    ROW_FREE_REFRESHES,
    ROW_OFFER_BUFFS,
    ROW_FROZEN,
    ROW_FROZEN_TRIPLE,
    ROW_FROZEN_WORTH,
    ROW_DORMANT,
    ROW_DISCOVERY_TIER,
    ROW_TRIBE_KINDS,
    ROW_EACH_TRIBE,
    ROW_EACH_TURN = ROW_EACH_TRIBE + VALUED_TRIBES,
    ROW_EACH_TIER = ROW_EACH_TURN + OPPONENT_TURNS + 1,
    ROW_EACH_COUNT = ROW_EACH_TIER + VALUED_TIERS + 1,
    ROW_EACH_PHASE = ROW_EACH_COUNT + MAX_BOARD + 1,
    ROW_EACH_GOLD = ROW_EACH_PHASE + PHASE_ENDED + 1, /* while shopping, and then after a refresh */
    ROW_LOG_HEALTH = ROW_EACH_GOLD + 2 * (MOST_GOLD + 1),
    ROW_LEAST_HEALTH,
    ROW_MOST_HEALTH,
    ROW_OTHERS_TIER,
    ROW_NEXT_HEALTH,
    ROW_NEXT_TIER,
    ROW_NEXT_IS_GHOST,
    ROW_NEXT_WAS_SEEN,
    ROW_SEEN_STRENGTH,
    ROW_LAST_BATTLE,
    ROW_STRONGEST,
    ROW_CAN_USE_POWER,
    ROW_SPARE_GOLD,
    ROW_EACH_ABSENT_TRIBE,
    ROW_EACH_PLAYERS = ROW_EACH_ABSENT_TRIBE + VALUED_TRIBES,
    SEAT_ROW_COUNT = ROW_EACH_PLAYERS + MAX_SEATS + 1
};

_Static_assert((int)SEAT_ROW_COUNT <= SEAT_INPUTS, "the seat's inputs must fit");
_Static_assert((int)ROW_FRIENDS == FRIENDS_INPUT, "network.c reads this input");

static inline int16_t in_units(float value) {
    return (int16_t)clamp((int)(value * INPUT_UNIT), -INT16_MAX, INT16_MAX);
}

static inline void put(int16_t *list, int row, float value) { list[row] = in_units(value); }

/* Python refuses a patch with more than MAX_VALUED_CARDS cards. */
static inline void put_card(Inputs *inputs, int role, int card, float value) {
    if (value == 0 || inputs->card_count == MAX_CARD_INPUTS) return;
    inputs->card_rows[inputs->card_count] = (int16_t)(role * MAX_VALUED_CARDS + card);
    inputs->card_values[inputs->card_count++] = in_units(value);
}

/* Close to log2(1 + amount), and the same on every machine. */
static inline float magnitude(float amount) {
    union {
        float number;
        int32_t bits;
    } of = {1 + (amount > 0 ? amount : 0)};
    float fraction = (float)(of.bits & 0x7FFFFF) / 0x800000;
    return (float)((of.bits >> 23) - 127) + fraction + 0.346f * fraction * (1 - fraction);
}

/* Warbands grow about as the square of the turn. */
static float strength_for_turn(float worth, int turn) {
    return 2 * (magnitude(worth) - magnitude(1.3f * turn * turn + 4));
}

static float tier_for_turn(float tier, int turn) {
    return tier - 1 - 0.4f * (float)min_int(turn, 12);
}

static float centred_health(float health) { return ((health < 60 ? health : 60) - 25) / 15; }

/* Returns its worth in battle. */
static float put_minion(int16_t *list, const Evaluator *evaluator, const Lobby *lobby,
                        const Seat *seat, const Minion *minion, bool paired) {
    const CardRating *ratings = &evaluator->ratings[minion->card];
    float friends = count_friends(seat, ratings, minion), rank = is_golden(minion) ? 2 : 1;
    float body = body_worth(lobby, minion);
    float text = rank * (ratings->effect + ratings->effect_per_friend * friends);
    put(list, ROW_MINION, 1);
    put(list, ROW_FRIENDS, rank * (friends + 1) / 4);
    put(list, ROW_ATTACK, magnitude((float)minion->attack) / 2 - 1);
    put(list, ROW_MINION_HEALTH, magnitude((float)minion->health) / 2 - 1);
    put(list, ROW_BODY, sqrtf(body > 0 ? body : 0) / 3 - 1);
    put(list, ROW_TEXT, text / 10);
    put(list, ROW_GROWTH, rank * (ratings->growth + ratings->growth_per_friend * friends) / 5);
    put(list, ROW_GOLDEN, is_golden(minion));
    put(list, ROW_PAIRED, paired);
    put(list, ROW_GAINED, minion->gained[0].times != 0);
    for (unsigned bits = minion->keywords & (2 * KW_WINDFURY - 1); bits; bits &= bits - 1)
        put(list, ROW_TAUNT + __builtin_ctz(bits), 1);
    return body + text;
}

static void put_board(Inputs *inputs, const Evaluator *evaluator, const Lobby *lobby,
                      const Seat *seat) {
    int16_t *list = inputs->seat;
    float total = 0, weakest = 0, strongest = 0;
    int members[TRIBE_COUNT] = {0}, kinds = 0, pairs = 0;
    for (int i = 0; i < seat->board_count; i++) {
        const Minion *minion = &seat->board[i];
        bool paired = !is_golden(minion) && copies_held(seat, minion->card) > 1;
        float worth = put_minion(inputs->minions[i], evaluator, lobby, seat, minion, paired);
        inputs->board[i] = (int16_t)minion->card;
        total += worth;
        if (i == 0 || worth < weakest) weakest = worth;
        if (worth > strongest) strongest = worth;
        pairs += paired;
        if (minion->tribes == ALL_TRIBES) kinds++;
        else if (minion->tribes) kinds += !members[__builtin_ctz(minion->tribes)]++;
    }
    for (int i = 0; i < seat->board_count; i++) {
        unsigned tribes = seat->board[i].tribes;
        if (tribes && tribes != ALL_TRIBES)
            put(inputs->minions[i], ROW_TRIBE_MATES,
                (float)(members[__builtin_ctz(tribes)] - 1) / 3);
    }
    put(list, ROW_EACH_COUNT + seat->board_count, 1);
    put(list, ROW_STRENGTH, strength_for_turn(total, lobby->turn));
    put(list, ROW_WEAKEST, magnitude(weakest) / 2 - 1);
    put(list, ROW_STRONGEST, magnitude(strongest) / 2 - 2);
    put(list, ROW_PAIRS, (float)pairs / 2);
    put(list, ROW_TRIBE_KINDS, (float)kinds / 3);
    for (int tribe = 0; tribe < VALUED_TRIBES; tribe++)
        put(list, ROW_EACH_TRIBE + tribe, (float)members[tribe] / 3);
}

static void put_hand(Inputs *inputs, const Seat *seat) {
    int16_t *list = inputs->seat;
    int stats = 0, golden = 0;
    for (const Minion *card = seat->hand; card < seat->hand + seat->hand_count; card++) {
        stats += stats_of(card);
        golden += is_golden(card);
        put_card(inputs, ROLE_HELD, card->card, 1);
    }
    put(list, ROW_HAND_COUNT, (float)seat->hand_count / 3);
    put(list, ROW_HAND_STATS, magnitude((float)stats) / 4);
    put(list, ROW_HAND_GOLDEN, (float)golden);
}

/* Of the frozen offers it takes only the one that the expert likes best. */
static void put_kept_offers(Inputs *inputs, const Evaluator *evaluator, const Lobby *lobby,
                            const Seat *seat, int phase) {
    int16_t *list = inputs->seat;
    int dormant = 0, triples = 0, best = NO_CARD;
    float most = 0;
    for (const Minion *offer = seat->tavern; offer < seat->tavern + seat->tavern_count; offer++) {
        if (!is_for_sale(offer)) dormant += stats_of(offer);
        if (phase != PHASE_ENDED || !(offer->keywords & KW_FROZEN)) continue;
        float worth = keeping_worth(lobby, seat, evaluator->ratings, offer, 0) +
                      playing_worth(lobby, seat, evaluator->ratings, offer);
        triples += copies_held(seat, offer->card) == 2;
        if (best == NO_CARD || worth > most) best = offer->card, most = worth;
    }
    put(list, ROW_DORMANT, magnitude((float)dormant) / 4);
    if (best == NO_CARD) return;
    put(list, ROW_FROZEN, 1);
    put(list, ROW_FROZEN_TRIPLE, triples > 0);
    put(list, ROW_FROZEN_WORTH, magnitude(most) - magnitude(4.0f + 4 * seat->tier));
    put_card(inputs, ROLE_KEPT_OR_SPENT, best, 1);
}

static void put_power(Inputs *inputs, const Seat *seat, int phase) {
    if (seat->power == NO_CARD) return;
    put_card(inputs, ROLE_HELD, seat->power, 1);
    put_card(inputs, phase == PHASE_ENDED ? ROLE_USED_FOR_BATTLE : ROLE_KEPT_OR_SPENT, seat->power,
             seat->power_used != 0);
    put_card(inputs, ROLE_COUNTED, seat->power, magnitude(seat->power_counter) / 2);
}

static void put_purse(int16_t *list, const Lobby *lobby, const Seat *seat, int phase) {
    int gold = min_int(seat->gold, MOST_GOLD), buffs = 0;
    for (int tribe = 0; tribe <= ANY_TRIBE; tribe++)
        buffs += seat->offer_attack[tribe] + seat->offer_health[tribe];
    put(list, ROW_OFFER_BUFFS, magnitude((float)buffs) / 4);
    put(list, ROW_FREE_REFRESHES, magnitude(seat->free_refreshes));
    if (seat->tier < VALUED_TIERS) put(list, ROW_UPGRADE_COST, (float)seat->upgrade_cost / 5);
    if (phase == PHASE_ENDED) return;
    put(list, ROW_GOLD, (float)gold / 5);
    put(list, ROW_EACH_GOLD + gold + (phase == PHASE_REFRESHED) * (MOST_GOLD + 1), 1);
    put(list, ROW_CAN_UPGRADE, seat->tier < VALUED_TIERS && seat->gold >= seat->upgrade_cost);
    put(list, ROW_CAN_USE_POWER,
        seat->power && !seat->power_used && seat->gold >= seat->power_cost);
    put(list, ROW_SPARE_GOLD, (float)(gold % max_int(1, seat->minion_cost)) / 2);
    if (seat->choice_count)
        put(list, ROW_DISCOVERY_TIER, (float)lobby->patch->cards[seat->choices->card].tier / 3);
}

float warband_worth(const Lobby *lobby, const Minion *minions, int count) {
    float worth = 0;
    for (int i = 0; i < count; i++) worth += body_worth(lobby, &minions[i]);
    return worth;
}

static void put_standings(int16_t *list, const Standings *standings, int turn) {
    put(list, ROW_PLAYERS, (float)(standings->players - MAX_SEATS) / 3);
    put(list, ROW_EACH_PLAYERS + standings->players, 1);
    put(list, ROW_OTHERS_HEALTH, centred_health(standings->mean_health));
    put(list, ROW_LEAST_HEALTH, centred_health(standings->least_health));
    put(list, ROW_MOST_HEALTH, centred_health(standings->most_health));
    put(list, ROW_OTHERS_TIER, tier_for_turn(standings->mean_tier, turn));
    put(list, ROW_NEXT_IS_GHOST, standings->next_is_ghost);
    put(list, ROW_NEXT_WAS_SEEN, standings->next_was_seen);
    put(list, ROW_NEXT_HEALTH, centred_health(standings->next_health));
    put(list, ROW_NEXT_TIER, tier_for_turn(standings->next_tier, turn));
    if (turn > 1)
        put(list, ROW_SEEN_STRENGTH, strength_for_turn(standings->seen_worth, turn - 1) / 2);
}

/* The inputs that no move of the seat changes. `list` must come zeroed. */
void gather_lobby_inputs(const Standings *standings, const Lobby *lobby, int index, int16_t *list) {
    const Seat *seat = &lobby->seats[index];
    int turn = min_int(lobby->turn, OPPONENT_TURNS);
    put(list, ROW_SEAT, 1);
    put(list, ROW_TURN, (float)(turn - 8) / 4);
    put(list, ROW_EACH_TURN + turn, 1);
    put(list, ROW_LAST_BATTLE, (float)(seat->last_result * seat->last_damage) / 15);
    for (int tribe = 0; tribe < VALUED_TRIBES; tribe++)
        put(list, ROW_EACH_ABSENT_TRIBE + tribe, !(lobby->tribes >> tribe & 1));
    put_standings(list, standings, lobby->turn);
}

void gather_inputs(const Evaluator *evaluator, const Lobby *lobby, int index, int phase,
                   Inputs *inputs) {
    const Seat *seat = &lobby->seats[index];
    int16_t *list = inputs->seat;
    memset(inputs, 0, sizeof *inputs);
    memcpy(list, evaluator->lobby_inputs, sizeof inputs->seat);
    put(list, ROW_EACH_PHASE + phase, 1);
    put(list, ROW_TIER, tier_for_turn(seat->tier, lobby->turn));
    put(list, ROW_EACH_TIER + min_int(seat->tier, VALUED_TIERS), 1);
    put(list, ROW_HEALTH, centred_health(seat->health));
    put(list, ROW_LOW_HEALTH, (float)max_int(0, LOW_HEALTH - seat->health) / 10);
    put(list, ROW_LOG_HEALTH, magnitude(seat->health) / 2 - 2.5f);
    put_purse(list, lobby, seat, phase);
    put_power(inputs, seat, phase);
    put_board(inputs, evaluator, lobby, seat);
    put_kept_offers(inputs, evaluator, lobby, seat, phase);
    put_hand(inputs, seat);
    for (int i = 0; i < seat->ongoing_count; i++)
        put_card(inputs, ROLE_KEPT_OR_SPENT, seat->ongoing[i], 1);
}
