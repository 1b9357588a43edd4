#include "worth.h"

#include <math.h>

/* Text that is rated below this is no reason to take or keep a minion. */
static const float NOTABLE_TEXT = 4;
/* Minions this near in worth are never told apart here. */
static const float LEEWAY = 10;

static const uint64_t SPENT_HOOKS = HOOK(ON_USE) | HOOK(ON_SOLD);

/* Whether a refresh would leave too little gold to buy, even after a sale that makes room. */
bool is_refresh_idle(const Seat *seat) {
    int gold = seat->gold - bg_refresh_price(seat) + (seat->board_count == MAX_BOARD);
    return gold < seat->minion_cost;
}

Appraisal appraise(const Lobby *state, const CardRating *ratings) {
    const Seat *seat = state->seats;
    Appraisal appraisal = {.state = state, .ratings = ratings, .least_plain = INFINITY};
    uint64_t hooks = state->patch->cards[seat->power].forms[0].hooks;
    for (int i = 0; i < seat->board_count; i++) {
        const Minion *minion = &seat->board[i];
        float worth = appraisal.worths[i] = keeping_worth(state, seat, ratings, minion, 0);
        bool is_plain = !(minion->hooks & ~SPENT_HOOKS) ||
                        (worth - body_worth(state, minion) < NOTABLE_TEXT &&
                         !ratings[minion->card].feeds && ratings[minion->card].rank <= 0);
        if (is_plain && worth < appraisal.least_plain && copies_held(seat, minion->card) < 2)
            appraisal.least_plain = worth;
        if (seat->board_count == MAX_BOARD && (i == 0 || worth < appraisal.least_worth))
            appraisal.least_worth = worth;
        if (seat->board_count == MAX_BOARD) appraisal.mean_worth += worth / MAX_BOARD;
        hooks |= minion->hooks;
    }
    appraisal.hears_trade = hooks & (HOOK(ON_BUY) | HOOK(ON_SELL));
    for (const Minion *offer = seat->tavern; offer < seat->tavern + seat->tavern_count; offer++) {
        float worth = body_worth(state, offer) + playing_worth(state, seat, ratings, offer) +
                      (copies_held(seat, offer->card) == 2) * 4.0f * state->turn;
        if (worth > appraisal.best_offer) appraisal.best_offer = worth;
    }
    return appraisal;
}

/* A minion is junk if it is from well below the tavern's tier, makes no pair, and has nothing to
 * set off. It is not held, and not bought unless it comes near the board's mean, or with the last
 * gold near the one that it would replace. */
int use_of(const Appraisal *appraisal, const Minion *offer) {
    const Lobby *state = appraisal->state;
    const Seat *seat = state->seats;
    const CardRating *rating = &appraisal->ratings[offer->card];
    int tiers_below = seat->tier - state->patch->cards[offer->card].tier;
    float played = playing_worth(state, seat, appraisal->ratings, offer);
    bool grows = rating->feeds || rating->growth || rating->growth_per_friend;
    if (appraisal->hears_trade || copies_held(seat, offer->card) || played >= NOTABLE_TEXT ||
        tiers_below <= grows)
        return TO_PLAY_OR_HOLD;
    if (tiers_below == 1) return TO_PLAY;
    float kept = keeping_worth(state, seat, appraisal->ratings, offer, 0);
    float rival = is_refresh_idle(seat) ? appraisal->least_worth : appraisal->mean_worth;
    return played > 0 || 2 * kept >= rival ? TO_PLAY : OF_NO_USE;
}

/* A large minion is not sold while a much smaller plain one stays. */
bool may_make_room(const Appraisal *appraisal, int position) {
    const Minion *minion = &appraisal->state->seats[0].board[position];
    return body_worth(appraisal->state, minion) <= 1.5f * appraisal->least_plain + LEEWAY;
}

/* Nor does it give its place to one of less than half its worth. */
bool may_replace(const Appraisal *appraisal, const Minion *sold, const Minion *newcomer) {
    const Lobby *state = appraisal->state;
    float worth = keeping_worth(state, state->seats, appraisal->ratings, newcomer, 0) +
                  playing_worth(state, state->seats, appraisal->ratings, newcomer);
    return body_worth(state, sold) <= 2 * worth + LEEWAY;
}

/* Nor is it sold for its gold alone, unless an offer is worth about as much. */
bool may_raise_gold(const Appraisal *appraisal, int position) {
    return may_make_room(appraisal, position) &&
           appraisal->worths[position] <= appraisal->best_offer + LEEWAY;
}
