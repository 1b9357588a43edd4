/* A seat's state as the network's inputs. A change here needs the network to be fitted again. */
#include <math.h>

#include "evaluation.h"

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
    ROW_WINDFURY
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
    ROW_EACH_TURN = ROW_EACH_TRIBE + TRIBE_COUNT,
    ROW_EACH_TIER = ROW_EACH_TURN + OPPONENT_TURNS + 1,
    ROW_EACH_COUNT = ROW_EACH_TIER + MAX_TIER + 1,
    ROW_EACH_PHASE = ROW_EACH_COUNT + MAX_BOARD + 1,
    ROW_EACH_GOLD = ROW_EACH_PHASE + PHASE_ENDED + 1 /* while shopping, and then after a refresh */
};

enum MinionRole { ROLE_ITSELF, ROLE_WITH_FRIENDS };
enum SeatRole { ROLE_HELD, ROLE_KEPT_OR_SPENT, ROLE_USED_FOR_BATTLE, ROLE_COUNTED };
enum { MOST_GOLD = 10, LOW_HEALTH = 15 };

static const float DEALT_WEIGHT = 0.5f, DEATH_PENALTY = 10;

typedef struct {
    Input *inputs;
    uint8_t *count;
    int capacity, plain_rows;
} List;

static inline void put(List list, int row, float value) {
    int scaled = clamp((int)(value * INPUT_UNIT), -INT16_MAX, INT16_MAX);
    if (scaled && *list.count < list.capacity)
        list.inputs[(*list.count)++] = (Input){(int16_t)row, (int16_t)scaled};
}

static inline void put_card(List list, int role, int card, float value) {
    if (card < MAX_VALUED_CARDS) put(list, list.plain_rows + role * MAX_VALUED_CARDS + card, value);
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

/* Returns its worth in battle. */
static float put_minion(List list, const Evaluator *evaluator, const Lobby *lobby, const Seat *seat,
                        const Minion *minion, bool paired) {
    const CardRating *ratings = &evaluator->ratings[minion->card];
    float friends = count_friends(seat, ratings, minion), rank = is_golden(minion) ? 2 : 1;
    float body = body_worth(lobby, minion);
    float text = rank * (ratings->effect + ratings->effect_per_friend * friends);
    put(list, ROW_MINION, 1);
    put_card(list, ROLE_ITSELF, minion->card, 1);
    put_card(list, ROLE_WITH_FRIENDS, minion->card, rank * (friends + 1) / 4);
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

static void put_board(List list, const Evaluator *evaluator, const Lobby *lobby, const Seat *seat,
                      Inputs *inputs) {
    float total = 0, weakest = 0;
    int members[TRIBE_COUNT] = {0}, kinds = 0, pairs = 0;
    inputs->board_count = seat->board_count;
    for (int i = 0; i < seat->board_count; i++) {
        const Minion *minion = &seat->board[i];
        bool paired = !is_golden(minion) && copies_held(seat, minion->card) > 1;
        inputs->minion_counts[i] = 0;
        List own = {inputs->minions[i], &inputs->minion_counts[i], MAX_MINION_INPUTS,
                    PLAIN_MINION_ROWS};
        float worth = put_minion(own, evaluator, lobby, seat, minion, paired);
        total += worth;
        if (i == 0 || worth < weakest) weakest = worth;
        pairs += paired;
        if (minion->tribes == ALL_TRIBES) kinds++;
        else if (minion->tribes) kinds += !members[__builtin_ctz(minion->tribes)]++;
    }
    put(list, ROW_EACH_COUNT + seat->board_count, 1);
    /* Warbands grow about as the square of the turn. */
    put(list, ROW_STRENGTH,
        2 * (magnitude(total) - magnitude(1.3f * lobby->turn * lobby->turn + 4)));
    put(list, ROW_WEAKEST, magnitude(weakest) / 2 - 1);
    put(list, ROW_PAIRS, (float)pairs / 2);
    put(list, ROW_TRIBE_KINDS, (float)kinds / 3);
    for (int tribe = 0; tribe < TRIBE_COUNT; tribe++)
        put(list, ROW_EACH_TRIBE + tribe, (float)members[tribe] / 3);
}

static void put_hand(List list, const Seat *seat) {
    int stats = 0, golden = 0;
    for (const Minion *card = seat->hand; card < seat->hand + seat->hand_count; card++) {
        stats += stats_of(card);
        golden += is_golden(card);
        put_card(list, ROLE_HELD, card->card, 1);
    }
    put(list, ROW_HAND_COUNT, (float)seat->hand_count / 3);
    put(list, ROW_HAND_STATS, magnitude((float)stats) / 4);
    put(list, ROW_HAND_GOLDEN, (float)golden);
}

/* Of the frozen offers it takes only the one that the expert likes best. */
static void put_kept_offers(List list, const Evaluator *evaluator, const Lobby *lobby,
                            const Seat *seat, int phase) {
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
    put_card(list, ROLE_KEPT_OR_SPENT, best, 1);
}

static void put_power(List list, const Seat *seat, int phase) {
    if (seat->power == NO_CARD) return;
    put_card(list, ROLE_HELD, seat->power, 1);
    put_card(list, phase == PHASE_ENDED ? ROLE_USED_FOR_BATTLE : ROLE_KEPT_OR_SPENT, seat->power,
             seat->power_used != 0);
    put_card(list, ROLE_COUNTED, seat->power, magnitude(seat->power_counter) / 2);
}

static void put_purse(List list, const Lobby *lobby, const Seat *seat, int phase) {
    int gold = min_int(seat->gold, MOST_GOLD), buffs = 0;
    for (int tribe = 0; tribe <= ANY_TRIBE; tribe++)
        buffs += seat->offer_attack[tribe] + seat->offer_health[tribe];
    put(list, ROW_OFFER_BUFFS, magnitude((float)buffs) / 4);
    put(list, ROW_FREE_REFRESHES, magnitude(seat->free_refreshes));
    if (seat->tier < MAX_TIER) put(list, ROW_UPGRADE_COST, (float)seat->upgrade_cost / 5);
    if (phase == PHASE_ENDED) return;
    put(list, ROW_GOLD, (float)gold / 5);
    put(list, ROW_EACH_GOLD + gold + (phase == PHASE_REFRESHED) * (MOST_GOLD + 1), 1);
    put(list, ROW_CAN_UPGRADE, seat->tier < MAX_TIER && seat->gold >= seat->upgrade_cost);
    if (seat->choice_count)
        put(list, ROW_DISCOVERY_TIER, (float)lobby->patch->cards[seat->choices->card].tier / 3);
}

void gather_inputs(const Evaluator *evaluator, const Lobby *lobby, int index, int phase,
                   Inputs *inputs) {
    const Seat *seat = &lobby->seats[index];
    List list = {inputs->seat, &inputs->seat_count, MAX_SEAT_INPUTS, PLAIN_SEAT_ROWS};
    int turn = min_int(lobby->turn, OPPONENT_TURNS);
    inputs->seat_count = 0;
    put(list, ROW_SEAT, 1);
    put(list, ROW_EACH_PHASE + phase, 1);
    put(list, ROW_TURN, (float)(turn - 8) / 4);
    put(list, ROW_EACH_TURN + turn, 1);
    put(list, ROW_TIER, (float)seat->tier - 1 - 0.4f * (float)min_int(turn, 12));
    put(list, ROW_EACH_TIER + seat->tier, 1);
    put(list, ROW_HEALTH, (float)(min_int(seat->health, 60) - 25) / 15);
    put(list, ROW_LOW_HEALTH, (float)max_int(0, LOW_HEALTH - seat->health) / 10);
    put(list, ROW_PLAYERS, (evaluator->players - MAX_SEATS) / 3);
    put(list, ROW_OTHERS_HEALTH, (evaluator->others_health - 25) / 15);
    put_purse(list, lobby, seat, phase);
    put_power(list, seat, phase);
    put_board(list, evaluator, lobby, seat, inputs);
    put_kept_offers(list, evaluator, lobby, seat, phase);
    put_hand(list, seat);
    for (int i = 0; i < seat->ongoing_count; i++)
        put_card(list, ROLE_KEPT_OR_SPENT, seat->ongoing[i], 1);
}

/* A position with no other seats is taken to be from a typical lobby. */
Evaluator evaluator_for(const Lobby *real, int seat, const Network *network,
                        const CardRating *ratings, const OpponentPool *opponents) {
    Evaluator evaluator = {network, ratings, real->alive, 0, {0}};
    for (int i = 0; i < real->seat_count; i++) evaluator.healths[i] = real->seats[i].health;
    if (real->alive > 1) {
        for (int i = 0; i < real->seat_count; i++)
            if (i != seat && !real->seats[i].place)
                evaluator.others_health += (float)real->seats[i].health / (float)(real->alive - 1);
        return evaluator;
    }
    int row = bg_opponents_row(opponents, real->turn);
    evaluator.players = (float)opponents->players[row] / opponents->counts[row];
    for (int i = 0; i < opponents->counts[row]; i++)
        evaluator.others_health += (float)opponents->boards[row][i].health / opponents->counts[row];
    return evaluator;
}

/* Minus the expected place. `score`, unless NULL, gets the battle_score that the network expects.
 */
float evaluate_state(const Evaluator *evaluator, const Lobby *imagined, int phase, float *score) {
    Inputs inputs;
    float outputs[OUTPUT_COUNT];
    gather_inputs(evaluator, imagined, 0, phase, &inputs);
    run_network(evaluator->network, &inputs, outputs);
    if (score) *score = SCORE_PER_UNIT * outputs[OUTPUT_BATTLE];
    if (imagined->seats[0].health <= 0) return -evaluator->players - 1;
    return PLACES_PER_UNIT * outputs[OUTPUT_PLACE] - MIDDLE_PLACE;
}

/* How well battles went, in points of the player's own health for each. */
float battle_score(const Tally *tally) {
    return (DEALT_WEIGHT * (float)tally->damage_dealt - (float)tally->damage_taken -
            DEATH_PENALTY * (float)tally->lethal_losses) /
           (float)tally->battles;
}
