/* The tree of a turn's certain moves. A branch stops at the end of the turn or at a random event.
 */
#pragma once
#include "evaluation.h"

enum { MAX_CANDIDATES = 24, MAX_LINE_MOVES = MAX_PLAN - MAX_BOARD };

/* The moves to a leaf, with the network's value of it. */
typedef struct {
    Action moves[MAX_LINE_MOVES];
    int count;
    float value;
    uint64_t key;
} Candidate;

/* last_stand.c: the lines that do best in the coming battle itself, found by fighting at most
 * `*battles` battles. That becomes the number fought. Returns as find_candidates does. */
int find_last_stands(const Evaluator *evaluator, const Search *search, const Lobby *imagined,
                     uint64_t seed, int64_t *battles, int wanted, Candidate *candidates);

/* Writes the best leaves, best first, and returns how many; or 0 without memory. */
int find_candidates(const Evaluator *evaluator, const Lobby *imagined, int expansions, int wanted,
                    Candidate *candidates, int64_t *nodes);
