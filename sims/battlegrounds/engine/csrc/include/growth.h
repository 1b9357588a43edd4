/* What a seat's cards will bring in later turns, read from their compiled abilities. */
#pragma once
#include "lobby.h"
#pragma GCC visibility push(default)

/* The points of attack and health that one minion adds to its warband for good. */
typedef struct {
    int32_t each_turn;
    int32_t each_play;      /* whenever a minion that feeds it is played */
    uint32_t fed_by_having; /* the keywords that such a minion must have */
    uint16_t fed_by_tribes; /* or 0 for any */
} Growth;

/* Writes one for each minion of the board as it stands. */
void bg_growth(const Lobby *lobby, int seat, Growth *growths);
/* The count at which a hero power gives its reward, or 0 if it counts toward none. */
int bg_power_goal(const Patch *patch, int power);

#pragma GCC visibility pop
