/* The scripted players. They read only their own seat and what the lobby shows to everyone. */
#pragma once
#include "battle.h"
#pragma GCC visibility push(default)

enum { MAX_TURN_ACTIONS = 60, OPPONENT_TURNS = 20, OPPONENT_BOARDS = 128 };

enum Bot { BOT_RANDOM, BOT_GREEDY, BOT_EXPERT };

enum Timing { USE_LAST, USE_FIRST, USE_BEFORE_BUYING, USE_TO_REFRESH, USE_FOR_MINION, USE_NEVER };
enum Aim { AIM_STRONGEST, AIM_WEAKEST, AIM_BEST_OFFER, AIM_WORST_OFFER, AIM_BEST_EFFECT };

/* The expert's opinion of a card. Worth counts in points of attack or health. See cards/ratings.py.
 */
typedef struct {
    float effect, effect_per_friend;       /* while on the board; of a power, the liking for it */
    float battlecry, battlecry_per_friend; /* once */
    float growth, growth_per_friend;       /* each turn */
    float feeds;                           /* whenever a friend is played */
    uint32_t friend_keywords;
    uint8_t friend_tribes; /* ALL_TRIBES counts one friend of each tribe */
    int8_t rank;           /* in the line: below 0 to the left, above 0 to the right */
    uint8_t timing, aim;   /* of a power; `aim` also of a battlecry or a spell */
    uint8_t earliest_turn; /* of a power */
} CardRating;

/* Warbands as they went into battle in simulated lobbies, by turn from 1. */
typedef struct {
    Seat boards[OPPONENT_TURNS][OPPONENT_BOARDS];
    int16_t counts[OPPONENT_TURNS];
    int16_t players[OPPONENT_TURNS]; /* those left in its lobby, summed over the boards */
} OpponentPool;

/* The next action of the greedy bot or the expert, for a seat that is not ready. */
Action bg_bot_action(const Lobby *lobby, int seat, const CardRating *ratings, int bot);
/* Plays the rest of a seat's turn. Only the random bot draws from `rng`. */
void bg_play_bot_turn(Lobby *lobby, int seat, const CardRating *ratings, int bot, Rng *rng);
/* Plays a started lobby to its end, with a bot for each seat. */
void bg_play_lobby(Lobby *lobby, const CardRating *ratings, const uint8_t *bots, uint64_t seed);
/* Fills a zeroed pool from `lobbies` games of eight experts. */
void bg_fill_opponents(OpponentPool *opponents, const Patch *patch, const CardRating *ratings,
                       bool heroes, int lobbies, uint64_t seed);
/* A turn's row. One that few of the lobbies reached borrows an earlier turn's. */
int bg_opponents_row(const OpponentPool *opponents, int turn);

#pragma GCC visibility pop
