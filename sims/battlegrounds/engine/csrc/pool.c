/* The shared pool. Every copy is either in it or held by exactly one minion. */
#include "recruit.h"

static void change_pool(Lobby *lobby, int card, int copies) {
    lobby->pool[card] = (uint8_t)(lobby->pool[card] + copies);
    uint16_t *total = &lobby->tier_copies[lobby->patch->cards[card].tier];
    *total = (uint16_t)(*total + copies);
}

void fill_pool(Lobby *lobby) {
    const Patch *patch = lobby->patch;
    for (int card = patch->tier_start[1]; card < patch->tier_start[MAX_TIER + 1]; card++)
        if (in_lobby(&patch->cards[card], lobby->tribes))
            change_pool(lobby, card, patch->pool_copies[patch->cards[card].tier]);
}

void bg_claim(Lobby *lobby, Minion *minion) {
    if (minion->card >= lobby->patch->tier_start[MAX_TIER + 1]) return;
    int copies = clamp((is_golden(minion) ? 3 : 1) - minion->copies, 0, lobby->pool[minion->card]);
    change_pool(lobby, minion->card, -copies);
    minion->copies = (uint8_t)(minion->copies + copies);
}

void bg_release(Lobby *lobby, Minion *minion) {
    if (minion->copies) change_pool(lobby, minion->card, minion->copies);
    minion->copies = 0;
    for (int i = 0; i < MAX_MAGNETIC_CARDS; i++) {
        if (minion->attached[i])
            change_pool(lobby, lobby->patch->magnetic_cards[i], minion->attached[i]);
        minion->attached[i] = 0;
    }
}

/* Takes one of all the copies up to `tier`, each as likely as any other. */
bool draw_offer(Lobby *lobby, Rng *rng, int tier, Minion *offer) {
    int total = 0;
    for (int t = 1; t <= tier; t++) total += lobby->tier_copies[t];
    if (total == 0) return false;
    int left = rng_below(rng, total), drawn_tier = 1;
    while (left >= lobby->tier_copies[drawn_tier]) left -= lobby->tier_copies[drawn_tier++];
    int card = lobby->patch->tier_start[drawn_tier];
    while (left >= lobby->pool[card]) left -= lobby->pool[card++];
    *offer = *printed(lobby->patch, card, false);
    bg_claim(lobby, offer);
    return true;
}
