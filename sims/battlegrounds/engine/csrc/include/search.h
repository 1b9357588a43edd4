/* Searches over one seat's turn. They work on a copy that holds only what the player knows. */
#pragma once
#include "value.h"
#pragma GCC visibility push(default)

enum { MAX_PLAN = 32, MAX_LINES = 4 };

typedef struct {
    const CardRating *ratings;
    const OpponentPool *opponents;
    const Seat *opponent; /* the coming one, or NULL to sample `opponents` */
    uint64_t seed;
    int64_t battles; /* the budget, in which a very long battle counts as several */
    double seconds;  /* a limit on the clock as well, unless 0 */
    /* For a seat that is alone in its lobby: the players left, itself included, and the health of
     * each of the others. 0 stands for what is typical of the turn. */
    int32_t players, healths[MAX_SEATS];
    bool for_battle; /* plays for the coming battle, and not for the final place */
} Search;

/* Moves that can be made one after another, and the value of making them. */
typedef struct {
    Action moves[MAX_PLAN];
    uint64_t expected[MAX_PLAN]; /* the seat's fingerprint before each move, as it was imagined */
    int32_t count;
    float value;
} Line;

typedef struct {
    Line lines[MAX_LINES]; /* the best first, and then the best of each other plan */
    int32_t line_count;
    int64_t nodes, battles;
} Plan;

/* A hash of the turn and of the seat's cards, gold and counters. */
uint64_t bg_fingerprint(const Lobby *lobby, int seat);

/* Each returns false if there is no memory for its tree. */
bool bg_search(const Lobby *lobby, int seat, const Search *search, const Network *network,
               Plan *plan);
bool bg_search_as_paper(const Lobby *lobby, int seat, const Search *search, int battles_per_node,
                        double exploration, Plan *plan);

/* These two write the present position of the minion that should stand at each place. The first is
 * for a seat that is about to end its turn, and the second for a warband as it goes into battle. */
void bg_search_order(const Lobby *lobby, int seat, const Search *search, const Network *network,
                     int *order);
void bg_best_order(const Patch *patch, const Seat *warband, const Seat *const *opponents,
                   int opponent_count, int tribes, int64_t battles, uint64_t seed, int *order);

#pragma GCC visibility pop
