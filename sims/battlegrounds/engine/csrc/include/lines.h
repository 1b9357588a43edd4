/* What comes of a line of moves that is given, and not searched for. */
#pragma once
#include "search.h"
#pragma GCC visibility push(default)

/* One way in which the rest of the turn and its battles can go. */
typedef struct {
    Tally tally;
    double place;  /* the expected one, from here */
    double ahead;  /* the same with the next turn played too, which serves only to compare lines */
    int64_t stats; /* the attack and health of the warband that fights */
} Future;

/* Whether a legal move has one result, after which the player can go on without looking. */
bool bg_is_certain(const Lobby *lobby, int seat, Action move);

/* The search's own rollout, `count` times: the moves while they are legal, the rest of the turn by
 * the network, and an equal share of the budget's battles. The nth future of every line has the
 * same luck. Where the network ends the turn, the minions of `order` keep that order among
 * themselves, unless it is NULL. Returns how many it wrote, which is fewer if the budget ran out,
 * but at least two. */
int bg_sample_futures(const Lobby *lobby, int seat, const Search *search, const Network *network,
                      const Action *moves, int move_count, const Seat *order, Future *futures,
                      int count);

#pragma GCC visibility pop
