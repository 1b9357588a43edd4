/* The value network of `mcts`: from one seat's state to its expected place.
 *
 * The seat's inputs give the first layer its start, and give every minion on the board a context,
 * to which the cards in its company add. Each minion passes through one shared layer in that
 * context, and the mean of the results joins the first layer. learning/value trains the weights. */
#pragma once
#include "bots.h"
#pragma GCC visibility push(default)

enum {
    MINION_WIDTH = 64,
    FIRST_WIDTH = 128,
    SECOND_WIDTH = 32,
    SEAT_WIDTH = 192, /* FIRST_WIDTH, and then MINION_WIDTH for the context */
    MAX_VALUED_CARDS = 384,
    MINION_INPUTS = 22,
    SEAT_INPUTS = 160,
    MAX_CARD_INPUTS = 16,
    FRIENDS_INPUT = 14, /* the minion's input that scales its ROLE_WITH_FRIENDS */
    INPUT_UNIT = 1024
};

enum MinionRole { ROLE_ITSELF, ROLE_WITH_FRIENDS, ROLE_COMPANY, MINION_ROLES };
enum SeatRole {
    ROLE_HELD,
    ROLE_KEPT_OR_SPENT,
    ROLE_USED_FOR_BATTLE,
    ROLE_COUNTED,
    ROLE_UNDER_WAY, /* a power's progress to its reward, or a dormant minion's to the hand */
    SEAT_ROLES
};

/* A place is a logit: of the share of the other players left that the seat will outlast. */
enum Output {
    OUTPUT_PLACE,
    OUTPUT_BATTLE,      /* this turn's battle_score, in tens */
    OUTPUT_LATER_PLACE, /* after a turn's end, given that its battle does not end the seat's game */
    OUTPUT_COUNT
};

typedef struct {
    float minion[MINION_INPUTS][MINION_WIDTH];
    float minion_cards[MINION_ROLES][MAX_VALUED_CARDS][MINION_WIDTH];
    float seat[SEAT_INPUTS][SEAT_WIDTH];
    float seat_cards[SEAT_ROLES][MAX_VALUED_CARDS][SEAT_WIDTH];
    float first[MINION_WIDTH][FIRST_WIDTH];
    float second[FIRST_WIDTH][SECOND_WIDTH];
    float second_bias[SECOND_WIDTH];
    float output[OUTPUT_COUNT][SECOND_WIDTH];
} Network;

/* Numbers count in INPUT_UNITs. Whatever is unused is 0. */
typedef struct {
    int16_t seat[SEAT_INPUTS];
    int16_t minions[MAX_BOARD][MINION_INPUTS];
    int16_t board[MAX_BOARD];           /* cards */
    int16_t card_count;                 /* of the cards that are not on the board */
    int16_t card_rows[MAX_CARD_INPUTS]; /* role * MAX_VALUED_CARDS + card */
    int16_t card_values[MAX_CARD_INPUTS];
} Inputs;

/* Writes OUTPUT_COUNT numbers for each of `count` Inputs, which lie `stride` bytes apart. */
void bg_run_network(const Network *network, const char *inputs, int64_t count, int64_t stride,
                    float *outputs);

#pragma GCC visibility pop
