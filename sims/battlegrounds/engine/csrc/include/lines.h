/* What advice asks about one line of moves: what comes of it, and in which orders it can be made. */
#pragma once
#include "search.h"
#pragma GCC visibility push(default)

/* One way in which the rest of the turn and its battles can go. */
typedef struct {
    Tally tally;
    double place;    /* the expected one, from here */
    int64_t players; /* those left, as stated or as guessed */
} Future;

/* A move by the cards that it names, so that it keeps its meaning in another order. */
typedef struct {
    uint16_t kind, card, target; /* NO_CARD where there is none */
    bool targets_offer;
} Intent;

/* Whether a legal move has one result, after which the player can go on without looking. */
bool bg_is_certain(const Lobby *lobby, int seat, Action move);

/* Makes the moves while they are legal, lets the network play what is left of the turn, and fights
 * `search->battles` battles, once for each future. The nth future of every line has the same luck.
 * Where the network ends the turn, the cards of `order` (MAX_BOARD of them, padded with NO_CARD)
 * keep that order among themselves, and newcomers stand where the expert would put them. */
void bg_sample_futures(const Lobby *lobby, int seat, const Search *search, const Network *network,
                       const Action *moves, int move_count, const uint16_t *order,
                       Future *futures, int count);

/* As the places of bg_sample_futures, but the network plays on for `turns` more turns against
 * sampled opponents before it is asked. Only the differences between lines mean much. */
void bg_look_ahead(const Lobby *lobby, int seat, const Search *search, const Network *network,
                   const Action *moves, int move_count, int turns, double *places, int count);

/* Writes the orders of the intents that leave the most stats, best first, one for each result.
 * Every move is certain, unless `last_stays`: then the last intent comes last and may be any.
 * Past `states` states it stops, having tried the orders that start most like the given one.
 * Returns how many it wrote, or -1 without memory. */
int bg_reorder_moves(const Lobby *lobby, int seat, const Intent *intents, int count,
                     bool last_stays, int states, Line *lines, int capacity);

#pragma GCC visibility pop
