/* Discoveries and wagers: options that a seat must choose from before it does anything else. */
#include <string.h>

#include "recruit.h"

void queue_discovery(Seat *seat, Pending plan) {
    if (seat->pending_count < MAX_PENDING) seat->pending[seat->pending_count++] = plan;
}

/* The options on show are out of the pool. A seat that has ended its turn sees them next turn. */
void show_next_discovery(Game *game) {
    Side *side = &game->sides[0];
    Seat *seat = side->owner;
    while (!seat->ready && seat->choice_count == 0 && seat->pending_count > 0) {
        Pending plan = seat->pending[0];
        memmove(seat->pending, seat->pending + 1, --seat->pending_count * sizeof(Pending));
        int wanted = min_int(game->patch->effects[plan.effect].a.base, MAX_CHOICES);
        Minion option;
        while (seat->choice_count < wanted &&
               draw_planned(game, side, plan, seat->choices, seat->choice_count, &option)) {
            bg_claim(game->lobby, &option);
            seat->choices[seat->choice_count++] = option;
        }
    }
}

/* Shows the two players of one of this turn's battles, the seat's own only if there is no other. */
void show_wager(Game *game) {
    Lobby *lobby = game->lobby;
    Seat *seat = game->sides[0].owner;
    int own = (int)(seat - lobby->seats), players[MAX_SEATS], count = 0;
    for (int i = 0; i < lobby->seat_count; i++) {
        const Seat *other = &lobby->seats[i];
        if (i != own && !other->place && other->opponent != own && other->opponent != NO_SEAT &&
            !lobby->seats[other->opponent].place)
            players[count++] = i;
    }
    int first = count ? players[rng_below(&game->rng, count)] : own;
    int pair[2] = {first, lobby->seats[first].opponent};
    if (pair[1] == NO_SEAT) return;
    for (int i = 0; i < 2; i++)
        seat->choices[i] = (Minion){.card = lobby->seats[pair[i]].hero, .level = (uint8_t)pair[i]};
    seat->choice_count = 2;
    seat->choosing_wager = true;
}

void choose(Game *game, int index) {
    Side *side = &game->sides[0];
    Seat *seat = side->owner;
    Minion chosen = seat->choices[index];
    for (int i = 0; i < seat->choice_count; i++)
        if (i != index) bg_release(game->lobby, &seat->choices[i]);
    seat->choice_count = 0;
    if (seat->choosing_wager) seat->wager = (int8_t)chosen.level;
    else receive(game, side, &chosen);
    seat->choosing_wager = false;
}
