/* A seat's state as the network's inputs. prospects.c adds what pays in later turns. */
#include "inputs.h"

#include <math.h>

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
    put(list, ROW_ATTACK_FOR_TURN, share_for_turn(minion->attack, lobby->turn));
    put(list, ROW_HEALTH_FOR_TURN, share_for_turn(minion->health, lobby->turn));
    if (minion->keywords & KW_DIVINE_SHIELD) list[ROW_SHIELDED_ATTACK] = list[ROW_ATTACK_FOR_TURN];
    for (unsigned bits = minion->keywords & (2 * KW_WINDFURY - 1); bits; bits &= bits - 1)
        put(list, ROW_TAUNT + __builtin_ctz(bits), 1);
    return body + text;
}

/* Returns the worth of the minion that a newcomer would replace, which is 0 where there is room. */
static float put_board(Inputs *inputs, const Evaluator *evaluator, const Lobby *lobby,
                       const Seat *seat) {
    int16_t *list = inputs->seat;
    float total = 0, weakest = 0, strongest = 0;
    int members[TRIBE_COUNT] = {0}, kinds = 0, pairs = 0, weakest_at = 0;
    for (int i = 0; i < seat->board_count; i++) {
        const Minion *minion = &seat->board[i];
        bool paired = !is_golden(minion) && copies_held(seat, minion->card) > 1;
        float worth = put_minion(inputs->minions[i], evaluator, lobby, seat, minion, paired);
        inputs->board[i] = (int16_t)minion->card;
        total += worth;
        if (i == 0 || worth < weakest) weakest = worth, weakest_at = i;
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
    const Standings *standings = &evaluator->standings;
    if (standings->next_was_seen)
        put(list, ROW_LEAD_OVER_SEEN, magnitude(total) - magnitude(standings->seen_worth));
    if (seat->board_count < MAX_BOARD) return 0;
    put(inputs->minions[weakest_at], ROW_IS_WEAKEST, 1);
    return weakest;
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
    put(list, ROW_NEXT_LAST_BATTLE, standings->next_last_battle / 15);
    put(list, ROW_SCRIPTS, 2 * standings->scripts);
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
    float weakest = put_board(inputs, evaluator, lobby, seat);
    put_prospects(inputs, evaluator, lobby, seat, phase, weakest);
    put_hand(inputs, seat);
    for (int i = 0; i < seat->ongoing_count; i++)
        put_card(inputs, ROLE_KEPT_OR_SPENT, seat->ongoing[i], 1);
}
