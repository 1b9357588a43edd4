/* How `mcts` values a state, and the steps that it takes between states. */
#pragma once
#include "imagination.h"

enum { INPUT_UNIT = 1024, MAX_STEP_MOVES = 3, MAX_STEPS = 160 };

/* The network's outputs are near 1 in size. These turn them into places and battle scores. */
static const float MIDDLE_PLACE = 4.5f, PLACES_PER_UNIT = 2, SCORE_PER_UNIT = 10;

/* The network does not see the offers or the options on show. It values a state before chance. */
enum Phase { PHASE_SHOPPING, PHASE_REFRESHED, PHASE_DISCOVERING, PHASE_ENDED };

typedef struct {
    const Network *network;
    const CardRating *ratings;
    float players, others_health; /* as the lobby shows them */
    int16_t healths[MAX_SEATS];
} Evaluator;

/* A few moves that belong together, such as buying a minion, selling another and playing it. */
typedef struct {
    Action moves[MAX_STEP_MOVES];
    uint8_t count, phase;
    bool chance;  /* some of its result was drawn at random */
    float value;  /* minus the expected place */
    uint64_t key; /* equal for steps to the same state, whatever the order of its cards */
} Step;

/* network.c */
void run_network(const Network *network, const Inputs *inputs, float *outputs);

/* evaluation.c */
Evaluator evaluator_for(const Lobby *real, int seat, const Network *network,
                        const CardRating *ratings, const OpponentPool *opponents);
void gather_inputs(const Evaluator *evaluator, const Lobby *lobby, int seat, int phase,
                   Inputs *inputs);
float evaluate_state(const Evaluator *evaluator, const Lobby *imagined, int phase,
                     float *battle_score);
float battle_score(const Tally *tally);

/* steps.c */
int list_steps(const Evaluator *evaluator, const Lobby *imagined, int sellers, Step *steps);
const Step *best_step(const Step *steps, int count);
void line_up(Seat *seat, const int *order);
bool take_moves(Lobby *lobby, int seat, const CardRating *ratings, const Action *moves, int count);

/* ordering.c */
int64_t improve_order(const Search *search, const Lobby *imagined, int64_t battles, double deadline,
                      Rng *rng, int *order);
