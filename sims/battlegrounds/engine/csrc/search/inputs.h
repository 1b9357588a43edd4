/* The rows of the network's inputs, and how numbers are put into them.
 *
 * Add a row at the end of its list and leave the meaning of the others alone, so that older weights
 * play as they did with zeros for it. Then raise INPUTS_REVISION in value/network.py. */
#pragma once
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
    ROW_TRIBE_MATES,
    ROW_ATTACK_FOR_TURN,
    ROW_HEALTH_FOR_TURN,
    ROW_SHIELDED_ATTACK,
    ROW_IS_WEAKEST,
    ROW_GROWS_EACH_TURN,
    ROW_GROWS_EACH_PLAY,
    MINION_ROW_COUNT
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
    ROW_SCRIPTS = ROW_EACH_PLAYERS + MAX_SEATS + 1,
    ROW_NEXT_LAST_BATTLE,
    ROW_LEAD_OVER_SEEN,
    ROW_TURN_GROWTH,
    ROW_BEST_PLAY_GROWTH,
    ROW_EACH_PLAY_GROWTH, /* by the tribe that is played, and then for a keyword */
    ROW_PAIRS_HELD = ROW_EACH_PLAY_GROWTH + VALUED_TRIBES + 1,
    ROW_TRIPLE_ODDS,
    ROW_HAND_UNPAIRED,
    ROW_HAND_GAIN,
    ROW_HAND_PLAYS,
    ROW_HAND_DISCOVERY,
    ROW_POWER_PROGRESS,
    ROW_POWER_COST,
    ROW_WAKING_SOON,
    ROW_WAKING_LATER,
    ROW_WAKING_COPIES,
    ROW_FROZEN_GAIN,
    ROW_FROZEN_NEXT_GAIN,
    ROW_FROZEN_PAIR,
    ROW_OFFER_TRIPLE,
    ROW_OFFER_PAIR,
    ROW_OFFER_BONUS,
    ROW_OFFER_TIER,
    ROW_OFFER_BUFFS_FOR_TURN,
    ROW_EXTRA_OFFERS,
    ROW_BOUGHT,
    ROW_UPGRADES_NEXT_TURN,
    ROW_BUYS_AFTER_UPGRADE,
    SEAT_ROW_COUNT
};

_Static_assert((int)SEAT_ROW_COUNT <= SEAT_INPUTS, "the seat's inputs must fit");
_Static_assert((int)MINION_ROW_COUNT == MINION_INPUTS, "a minion's inputs must fit");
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
static inline float usual_worth(int turn) { return 1.3f * turn * turn + 4; }

static inline float strength_for_turn(float worth, int turn) {
    return 2 * (magnitude(worth) - magnitude(usual_worth(turn)));
}

/* Some stats, with 1 for a fifth of a usual warband. */
static inline float share_for_turn(int stats, int turn) {
    float share = (float)stats * (5 / (usual_worth(turn) + 20));
    return share < 4 ? share : 4;
}

static inline float tier_for_turn(float tier, int turn) {
    return tier - 1 - 0.4f * (float)min_int(turn, 12);
}

static inline float centred_health(float health) { return ((health < 60 ? health : 60) - 25) / 15; }

/* prospects.c */
void put_prospects(Inputs *inputs, const Evaluator *evaluator, const Lobby *lobby, const Seat *seat,
                   int phase, float weakest);
