/* What a minion is worth to the expert, in points of attack or health. */
#include "players.h"

static const float GROWTH_TURNS = 2.5f;

/* The bit of the tribe with most stats on the board, or 0. */
int main_tribe(const Seat *seat) {
    int weights[TRIBE_COUNT] = {0}, best = 0;
    for (const Minion *minion = seat->board; minion < seat->board + seat->board_count; minion++)
        if (minion->tribes && minion->tribes != ALL_TRIBES)
            weights[__builtin_ctz(minion->tribes)] += 6 + stats_of(minion);
    for (int tribe = 1; tribe < TRIBE_COUNT; tribe++)
        if (weights[tribe] > weights[best]) best = tribe;
    return weights[best] ? 1 << best : 0;
}

float body_worth(const Lobby *lobby, const Minion *minion) {
    float attack = (float)(minion->attack - minion->aura_attack);
    float worth = attack + (float)(minion->health - minion->aura_health);
    uint32_t keywords = minion->keywords;
    if (keywords & KW_POISONOUS) worth += 1.2f * lobby->turn;
    if (keywords & KW_DIVINE_SHIELD) worth += attack + 0.3f * lobby->turn;
    if (keywords & KW_REBORN) worth += 1.0f + (float)form_of(lobby->patch, minion)->printed.attack;
    if (keywords & (KW_WINDFURY | KW_MEGA_WINDFURY)) worth += 0.3f * attack;
    if (keywords & KW_CLEAVE) worth += attack;
    return worth;
}

static bool is_friend(const CardRating *ratings, const Minion *minion) {
    return (minion->tribes & ratings->friend_tribes) ||
           (minion->keywords & ratings->friend_keywords);
}

float count_friends(const Seat *seat, const CardRating *ratings, const Minion *self) {
    if (!ratings->friend_tribes && !ratings->friend_keywords) return 0;
    int friends = 0, tribes = 0;
    for (const Minion *other = seat->board; other < seat->board + seat->board_count; other++) {
        if (other == self || !is_friend(ratings, other)) continue;
        bool amalgam = other->tribes == ALL_TRIBES;
        friends += ratings->friend_tribes != ALL_TRIBES || amalgam || (other->tribes & ~tribes);
        if (!amalgam) tribes |= other->tribes;
    }
    return (float)friends;
}

/* Of having it on the board for the next turns, in a warband built around `tribe`. */
float keeping_worth(const Lobby *lobby, const Seat *seat, const CardRating *all,
                    const Minion *minion, int tribe) {
    const CardRating *ratings = &all[minion->card];
    float friends = count_friends(seat, ratings, minion);
    float text = ratings->effect + ratings->effect_per_friend * friends +
                 GROWTH_TURNS * (ratings->growth + ratings->growth_per_friend * friends);
    float worth = body_worth(lobby, minion) + (is_golden(minion) ? 2 * text : text);
    if (minion->tribes & tribe) worth += 0.25f * lobby->turn;
    for (const Minion *other = seat->board; other < seat->board + seat->board_count; other++) {
        const CardRating *its = &all[other->card];
        if (other != minion && is_friend(its, minion) && its->friend_tribes != ALL_TRIBES)
            worth += its->effect_per_friend + GROWTH_TURNS * its->growth_per_friend;
    }
    return worth;
}

/* Of playing it, even if it is then sold. */
float playing_worth(const Lobby *lobby, const Seat *seat, const CardRating *all,
                    const Minion *minion) {
    const CardRating *ratings = &all[minion->card];
    float friends = count_friends(seat, ratings, minion);
    bool wasted = ratings->friend_tribes && friends == 0;
    float worth = wasted ? 0 : ratings->battlecry + ratings->battlecry_per_friend * friends,
          fed = 0;
    if (is_golden(minion)) worth = 2 * worth + 2.0f * lobby->turn;
    for (const Minion *other = seat->board; other < seat->board + seat->board_count; other++) {
        const CardRating *its = &all[other->card];
        if (other->hooks & HOOK(ON_BATTLECRY_TIMES)) worth *= 2;
        if (is_friend(its, minion)) fed += is_golden(other) ? 2 * its->feeds : its->feeds;
    }
    return worth + fed;
}
