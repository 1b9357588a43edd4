/* Whole lobbies in which each seat is a value network or a bot. */
#pragma once
#include "value.h"
#pragma GCC visibility push(default)

enum { MAX_GAME_EXAMPLES = 2048 };

typedef struct {
    const Network *network; /* NULL leaves the whole game to the bot */
    uint8_t bot;            /* enum Bot: plays the turns before `first_turn` */
    uint8_t first_turn;
    uint8_t health; /* unless 0, the most that the seat has when the network takes over */
    bool learning;  /* it explores, and leaves examples */
    bool is_dealt;  /* a learner's hero is drawn at random */
    /* Exploration, in logits: what it adds for an upgrade and for using its hero power, the most
     * for a card on its board, and what it adds for each minion of its `tribe` there. */
    float tier_bias, power_bias, card_bias, tribe_bias;
    uint8_t tribe;      /* one bit, or 0 for a mix */
    uint8_t build_turn; /* unless 0, the turn on which its warband is rebuilt around `tribe` */
} Entrant;

/* The state after one step of a learning seat. */
typedef struct {
    Inputs inputs;
    /* In places, what to add to the next state's value: the cost of exploring on the way there,
     * and the bad luck of a battle between the two. */
    float adjustment;
    /* Means over replays of this turn's battle. `victory` is of the whole lobby. */
    float score, death, victory;
    int16_t players, turn, health, ended;
} Example;

typedef struct {
    const CardRating *ratings;
    Entrant entrants[MAX_SEATS];
    float noise;               /* the most that chance adds to the logit of a learner's step */
    float random_steps;        /* the share of a learner's steps that are drawn uniformly */
    Example *examples;         /* MAX_GAME_EXAMPLES for each seat, if any is learning */
    OpponentPool *warbands;    /* unless NULL, gains some of the warbands that fight */
    int32_t counts[MAX_SEATS]; /* of the examples written */
} SelfPlay;

/* Plays a started lobby to its end. */
void bg_self_play(Lobby *lobby, SelfPlay *play, uint64_t seed);

#pragma GCC visibility pop
