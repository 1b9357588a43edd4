/* How `mcts` values a state, and the steps that it takes between states. */
#pragma once
#include "worth.h"

enum { MAX_STEP_MOVES = 3, MAX_STEPS = 160 };

/* Turns the network's OUTPUT_BATTLE into a battle_score. */
static const float SCORE_PER_UNIT = 10;

/* The network sees neither new offers nor the options on show. It values a state before chance. */
enum Phase { PHASE_SHOPPING, PHASE_REFRESHED, PHASE_DISCOVERING, PHASE_ENDED };

/* What a player knows of the others who are left. */
typedef struct {
    int players; /* the player included */
    float mean_health, least_health, most_health, mean_tier;
    float next_health, next_tier; /* of the coming opponent */
    float next_last_battle;       /* the damage that it dealt, or minus what it took */
    float
        scripts; /* in self-play, the share of the others that are bots; elsewhere all are peers */
    bool next_is_ghost, next_was_seen;
    float seen_worth; /* of the warband that the player saw last */
} Standings;

/* The seat's layer for some inputs. A similar state then costs only the inputs that differ. */
typedef struct {
    int16_t inputs[SEAT_INPUTS];
    float sums[SEAT_WIDTH];
} Baseline;

typedef struct {
    const Network *network;
    const CardRating *ratings;
    Standings standings;
    int16_t healths[MAX_SEATS];
    int16_t lobby_inputs[SEAT_INPUTS];
    Baseline baseline;
    bool is_thorough; /* in a tree, which has time for steps that a rollout leaves out */
    /* Unless NULL, values the steps in the network's place. */
    float (*judge)(void *context, const Lobby *imagined);
    void *context;
} Evaluator;

/* A few moves that belong together, such as buying a minion, selling another and playing it. */
typedef struct {
    Action moves[MAX_STEP_MOVES];
    uint8_t count, phase;
    bool chance;  /* some of its result was drawn at random */
    float value;  /* minus the expected place */
    uint64_t key; /* equal for steps to the same state, whatever the order of its cards */
    uint16_t board[MAX_BOARD]; /* the cards there afterwards, and then 0 */
} Step;

/* network.c */
void run_network(const Network *network, const Baseline *baseline, const Inputs *inputs,
                 float *outputs);
void move_baseline(const Network *network, Baseline *baseline, const Inputs *inputs);

/* inputs.c */
float warband_worth(const Lobby *lobby, const Minion *minions, int count);
void gather_lobby_inputs(const Standings *standings, const Lobby *lobby, int seat, int16_t *list);
void gather_inputs(const Evaluator *evaluator, const Lobby *lobby, int seat, int phase,
                   Inputs *inputs);

/* evaluation.c */
Evaluator evaluator_for(const Lobby *real, int seat, const Network *network, const Search *search);
void follow_lobby(Evaluator *evaluator, const Lobby *lobby, int seat, int scripts);
void rebase_evaluator(Evaluator *evaluator, const Lobby *lobby, int seat);
float evaluate_seat(const Evaluator *evaluator, const Lobby *lobby, int seat, int phase);
float evaluate_state(const Evaluator *evaluator, const Lobby *imagined, int phase);
float evaluate_battles(const Evaluator *evaluator, const Lobby *ended, const Tally *tally,
                       const float *next_turn);
float logit_of_end(const Evaluator *evaluator, const Lobby *ended);
void advance_evaluator(Evaluator *evaluator, const Lobby *imagined);
float battle_score(const Tally *tally);
float logistic(float logit);

/* steps.c */
int list_steps(const Evaluator *evaluator, const Lobby *imagined, int sellers, Step *steps);
const Step *best_step(const Step *steps, int count);
void line_up(Seat *seat, const int *order);
bool take_moves(Lobby *lobby, int seat, const CardRating *ratings, const Action *moves, int count);

/* builds.c */
void rebuild_warband(Lobby *lobby, int seat, const CardRating *ratings, int tribe, Rng *rng);
