/* What the stages of one search of `mcts` share. */
#pragma once
#include "budget.h"
#include "evaluation.h"

enum { MAX_LINE_MOVES = MAX_PLAN - MAX_BOARD };

/* The warbands that the seat may meet, each as likely as the others. */
typedef struct {
    const Seat *warbands[OPPONENT_BOARDS];
    int count;
    Seat recalled; /* the last opponent's, grown by a turn */
} Opponents;

typedef struct {
    const Search *search;
    Evaluator evaluator;
    Lobby root; /* imagined */
    Opponents opponents;
    Budget budget;
    Rng rng;
} Searcher;

/* The moves to a leaf of the tree. */
typedef struct {
    Action moves[MAX_LINE_MOVES];
    int count;
    float value;   /* the network's */
    uint64_t plan; /* equal for lines that level alike, take the same cards, and shop on or not */
} Candidate;

/* How a rollout ended. */
typedef struct {
    Lobby lobby;
    Tally tally;
    float value; /* minus the expected place */
} Rollout;

/* rollout.c */
void open_searcher(Searcher *searcher, const Lobby *real, int seat, const Search *search,
                   const Network *network);
void fight_opponents(Searcher *searcher, const Lobby *ended, int battles, Rng *rng, Tally *tally);
void plan_order_like(const Seat *seat, const CardRating *ratings, const Seat *like, int *order);
void roll_out(Searcher *searcher, const Action *moves, int move_count, const Seat *order,
              int battles, uint64_t seed, Rollout *rollout);
/* The rollout's value once the network has played the next turn too. Only differences mean much. */
float look_ahead(const Searcher *searcher, const Rollout *rollout, uint64_t seed);

/* opponents.c */
void expect_opponents(Searcher *searcher, const Lobby *real, int seat);

/* tree.c */
uint64_t plan_of(const Lobby *root, const Candidate *line);
/* Writes the best leaves, best first, and returns how many; or 0 without memory. */
int find_candidates(const Searcher *searcher, const Evaluator *evaluator, int expansions,
                    int wanted, Candidate *candidates, int64_t *nodes);

/* last_stand.c: as find_candidates, for the lines that do best in the coming battle itself. */
int find_last_stands(Searcher *searcher, double until, int wanted, Candidate *candidates);

/* reordering.c */
bool is_certain(const Lobby *before, const Lobby *after, Action move);
void polish(const Searcher *searcher, int states, bool keeps_room, Candidate *candidate);

/* ordering.c: `order` is as in line_up. It is where the search starts, and what it finds. */
void improve_order(Searcher *searcher, const Lobby *imagined, double until, int *order);
