/* Purchases and sales that no player would weigh. They are left out of the search, as the network's
 * errors are as large as what they waste. Worth is the scripted expert's, in points of stats. */
#pragma once
#include "imagination.h"

/* What the verdicts on one state share. */
typedef struct {
    const Lobby *state;
    const CardRating *ratings;
    float worths[MAX_BOARD];
    float least_worth, mean_worth; /* of a minion on a full board; otherwise 0 */
    float least_plain; /* of a minion that has no notable text and no pair, or else INFINITY */
    float best_offer;
    bool hears_trade; /* something happens when a minion is bought or sold */
} Appraisal;

enum Use { OF_NO_USE, TO_PLAY, TO_PLAY_OR_HOLD };

bool is_refresh_idle(const Seat *seat);
Appraisal appraise(const Lobby *state, const CardRating *ratings);
int use_of(const Appraisal *appraisal, const Minion *offer);
bool may_make_room(const Appraisal *appraisal, int position);
bool may_replace(const Appraisal *appraisal, const Minion *sold, const Minion *newcomer);
bool may_raise_gold(const Appraisal *appraisal, int position);
