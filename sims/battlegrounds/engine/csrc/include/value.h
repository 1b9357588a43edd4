/* The value network of `mcts`: from one seat's state to its expected place.
 *
 * Each minion on the board passes through one shared layer, and the sum of the results joins the
 * facts about the seat in two more. Row numbers here are the layout of the stored weights. */
#pragma once
#include "bots.h"
#pragma GCC visibility push(default)

enum {
    MINION_WIDTH = 32,
    FIRST_WIDTH = 64,
    SECOND_WIDTH = 32,
    MAX_VALUED_CARDS = 384,
    PLAIN_MINION_ROWS = 16,
    PLAIN_SEAT_ROWS = 128,
    MINION_ROLES = 2, /* after the plain rows come MAX_VALUED_CARDS rows for each role of a card */
    SEAT_ROLES = 4,
    MINION_ROWS = 784,
    SEAT_ROWS = 1664,
    MAX_MINION_INPUTS = 14,
    MAX_SEAT_INPUTS = 56
};

enum Output { OUTPUT_PLACE, OUTPUT_BATTLE, OUTPUT_COUNT };

typedef struct {
    float minion[MINION_ROWS][MINION_WIDTH];
    float seat[SEAT_ROWS][FIRST_WIDTH];
    float first[MINION_WIDTH][FIRST_WIDTH];
    float second[FIRST_WIDTH][SECOND_WIDTH];
    float second_bias[SECOND_WIDTH];
    float output[OUTPUT_COUNT][SECOND_WIDTH];
} Network;

typedef struct {
    int16_t row, value; /* the value in 1024ths */
} Input;

typedef struct {
    Input minions[MAX_BOARD][MAX_MINION_INPUTS], seat[MAX_SEAT_INPUTS];
    uint8_t minion_counts[MAX_BOARD], board_count, seat_count;
} Inputs;

typedef struct {
    Inputs inputs;
    bool fought; /* whether it has a target for OUTPUT_BATTLE */
    float targets[OUTPUT_COUNT];
} Example;

typedef struct {
    const CardRating *ratings;
    const OpponentPool *opponents;
    const Network *network;
    int32_t learners;   /* the seats that the network plays; scripted experts have the others */
    float noise;        /* the most that chance adds to the value of a step, in places */
    float expert_turns; /* the share of a learner's turns that the expert plays for it */
    float trace;        /* lambda, for each decision */
} Practice;

/* Plays a lobby, writes at most `capacity` examples and returns how many, or -1 without memory.
 * Adds the learners' places to `places`. */
int bg_practise(const Patch *patch, const Practice *practice, uint64_t seed, Example *examples,
                int capacity, double *places);
/* Adds the gradient of half the squared errors of examples[chosen[i]], and those errors. */
void bg_add_gradient(const Network *network, const Example *examples, const int64_t *chosen,
                     int count, Network *gradient, double *squared_errors);

#pragma GCC visibility pop
