/* Exploring starts for self-play. People commit to a tribe and its growing minions, which a network
 * that cannot yet play such a warband would never put together, and so never learn. */
#include "evaluation.h"

/* Of the minions of other tribes, this many in ten are replaced. */
enum { REPLACED_IN_TEN = 6, TIERS_BELOW = 2, WEIGHT_OF_GROWTH = 4 };
/* The warband's buffs are scaled by a percentage between these. */
enum { LEAST_BUFFS = 60, MOST_BUFFS = 170 };

static int weight_of(const Lobby *lobby, const Seat *seat, const CardRating *ratings, int tribe,
                     int index) {
    const Card *card = &lobby->patch->cards[index];
    const CardRating *rating = &ratings[index];
    bool fits = tribe ? (card->lobby_tribes | card->forms[0].printed.tribes) & tribe : true;
    if (!fits || !lobby->pool[index] || copies_held(seat, index) > 1) return 0;
    if (card->tier < seat->tier - TIERS_BELOW || card->tier > seat->tier + 1) return 0;
    return rating->feeds || rating->growth || rating->growth_per_friend ? WEIGHT_OF_GROWTH : 1;
}

static int draw_for_build(const Lobby *lobby, const Seat *seat, const CardRating *ratings,
                          int tribe, Rng *rng) {
    const uint16_t *starts = lobby->patch->tier_start;
    int drawn = NO_CARD, total = 0;
    for (int card = starts[1]; card < starts[MAX_TIER + 1]; card++) {
        int weight = weight_of(lobby, seat, ratings, tribe, card);
        if (weight && rng_below(rng, total += weight) < weight) drawn = card;
    }
    return drawn;
}

/* A newcomer takes over the buffs of the minion that it replaces. */
void rebuild_warband(Lobby *lobby, int index, const CardRating *ratings, int tribe, Rng *rng) {
    Seat *seat = &lobby->seats[index];
    int percent = LEAST_BUFFS + rng_below(rng, MOST_BUFFS - LEAST_BUFFS);
    for (Minion *minion = seat->board; minion < seat->board + seat->board_count; minion++) {
        strip_auras(minion);
        const Minion *plain = &form_of(lobby->patch, minion)->printed;
        int attack = max_int(0, minion->attack - plain->attack);
        int health = max_int(0, minion->health - plain->health);
        bool stays = (minion->tribes & tribe) || rng_below(rng, 10) >= REPLACED_IN_TEN;
        int card = stays ? NO_CARD : draw_for_build(lobby, seat, ratings, tribe, rng);
        if (card == NO_CARD) {
            add_stats(minion, -attack, -health);
        } else {
            bg_release(lobby, minion);
            *minion = *printed(lobby->patch, card, false);
            bg_claim(lobby, minion);
        }
        add_stats(minion, attack * percent / 100, health * percent / 100);
    }
    bg_settle(lobby, index);
}
