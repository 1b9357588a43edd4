/* Who fights whom this turn. */
#include "recruit.h"

/* Two seats meet at most once in this many turns, where the lobby allows it. */
enum { REMATCH_WINDOW = 3, GHOST_CANDIDATES = 3 };

static bool may_meet(const Lobby *lobby, int first, int second, int window) {
    int met = lobby->seats[first].met[second];
    return met == 0 || lobby->turn - met >= window;
}

/* Pairs the `unpaired` places of `order`, trying partners in that order. */
static bool match(Lobby *lobby, const int *order, unsigned unpaired, int window) {
    if (!unpaired) return true;
    int first = order[__builtin_ctz(unpaired)];
    unpaired &= unpaired - 1;
    for (unsigned partners = unpaired; partners; partners &= partners - 1) {
        int place = __builtin_ctz(partners), second = order[place];
        if (!may_meet(lobby, first, second, window) ||
            !match(lobby, order, unpaired & ~(1u << place), window))
            continue;
        lobby->seats[first].opponent = (int8_t)second;
        lobby->seats[second].opponent = (int8_t)first;
        return true;
    }
    return false;
}

static bool is_near_bottom(const Lobby *lobby, const int *order, int count, int place) {
    int health = lobby->seats[order[place]].health, weaker = 0;
    for (int i = 0; i < count; i++) {
        int other = lobby->seats[order[i]].health;
        weaker += other < health || (other == health && i < place);
    }
    return weaker < GHOST_CANDIDATES;
}

static bool match_with_ghost(Lobby *lobby, const int *order, int count, int window) {
    for (int place = 0; place < count; place++) {
        int seat = order[place];
        if (!is_near_bottom(lobby, order, count, place)) continue;
        if (lobby->ghost != NO_SEAT && !may_meet(lobby, seat, lobby->ghost, window)) continue;
        if (!match(lobby, order, ((1u << count) - 1) & ~(1u << place), window)) continue;
        lobby->seats[seat].opponent = lobby->ghost;
        return true;
    }
    return false;
}

void pair_seats(Lobby *lobby) {
    int order[MAX_SEATS], count = 0;
    for (int seat = 0; seat < lobby->seat_count; seat++) {
        lobby->seats[seat].opponent = NO_SEAT;
        if (!lobby->seats[seat].place) order[count++] = seat;
    }
    rng_shuffle(&lobby->rng, order, count);
    for (int window = REMATCH_WINDOW; window >= 0; window--)
        if (count % 2 ? match_with_ghost(lobby, order, count, window)
                      : match(lobby, order, (1u << count) - 1, window))
            return;
}
