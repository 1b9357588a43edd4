/* The minions that Bob offers. */
#include "recruit.h"

/* Applies what the seat gives to every minion that appears in its tavern. */
void welcome_offer(Game *game, Minion *offer) {
    Side *side = &game->sides[0];
    const Seat *seat = side->seat;
    for (int tribes = offer->tribes | 1 << ANY_TRIBE; tribes; tribes &= tribes - 1) {
        int tribe = __builtin_ctz((unsigned)tribes);
        add_stats(offer, seat->offer_attack[tribe], seat->offer_health[tribe]);
    }
    if (side->hero_hooks & HOOK(ON_OFFER)) tell_hero(game, side, ON_OFFER, offer, 0);
}

/* An offer that does not fit goes back to the pool, and NULL is returned. */
Minion *add_offer(Game *game, Minion *offer) {
    Seat *seat = game->sides[0].owner;
    if (seat->tavern_count == MAX_TAVERN) {
        bg_release(game->lobby, offer);
        return NULL;
    }
    Minion *added = &seat->tavern[seat->tavern_count++];
    *added = *offer;
    welcome_offer(game, added);
    return added;
}

/* Returns the offers to the pool, but for those with one of `kept_keywords`, which thaw. */
void clear_tavern(Lobby *lobby, Seat *seat, uint32_t kept_keywords) {
    int kept = 0;
    for (Minion *offer = seat->tavern; offer < seat->tavern + seat->tavern_count; offer++) {
        if (offer->keywords & kept_keywords) {
            offer->keywords &= ~(uint32_t)KW_FROZEN;
            seat->tavern[kept++] = *offer;
        } else {
            bg_release(lobby, offer);
        }
    }
    seat->tavern_count = (uint8_t)kept;
}

int tavern_size(const Patch *patch, const Seat *seat) {
    return min_int(patch->tavern_size[seat->tier] + seat->extra_offers, MAX_TAVERN);
}

void fill_tavern(Game *game) {
    Side *side = &game->sides[0];
    Seat *seat = side->owner;
    int size = tavern_size(game->patch, seat);
    bool had_room = seat->tavern_count <= size;
    Minion offer;
    while (seat->tavern_count < size &&
           draw_offer(game->lobby, &seat->tavern_rng, seat->tier, &offer))
        add_offer(game, &offer);
    if (had_room) announce(game, side, ON_TAVERN_FILLED, NULL);
}

void wake_dormant(Lobby *lobby, Seat *seat) {
    for (int i = 0; i < seat->tavern_count; i++) {
        Minion *offer = &seat->tavern[i];
        if (!(offer->keywords & KW_DORMANT) || --offer->level > 0) continue;
        add_to_hand(lobby, seat, offer);
        remove_at(seat->tavern, &seat->tavern_count, i--);
    }
}
