/* A seat's hand, hero and ongoing cards, and moving its board into and out of a Game. */
#include <string.h>

#include "recruit.h"

Side *open_seat(Game *game, Lobby *lobby, Seat *seat) {
    open_game(game, lobby->patch, seat, NULL, lobby->tribes);
    game->lobby = lobby;
    game->rng = seat->effect_rng;
    game->sides[0].owner = seat;
    return &game->sides[0];
}

void drop_expired(Side *side) {
    Seat *seat = side->owner;
    int kept = 0;
    for (int i = 0; i < seat->ongoing_count; i++)
        if (!(side->expired >> i & 1)) seat->ongoing[kept++] = seat->ongoing[i];
    seat->ongoing_count = (uint8_t)kept;
    side->expired = 0;
}

/* Settles what the action left open, and writes the board back. */
void close_seat(Game *game) {
    Side *side = &game->sides[0];
    Seat *seat = side->owner;
    combine_triples(game);
    update_auras(game);
    drop_expired(side);
    show_next_discovery(game);
    seat->board_count = (uint8_t)side->count;
    for (int position = 0; position < side->count; position++)
        seat->board[position] = *minion_at(side, position);
    seat->effect_rng = game->rng;
}

void bg_settle(Lobby *lobby, int seat) {
    Game game;
    open_seat(&game, lobby, &lobby->seats[seat]);
    apply_auras(&game, false);
    close_seat(&game);
}

void remove_at(Minion *minions, uint8_t *count, int index) {
    --*count;
    memmove(&minions[index], &minions[index + 1], (size_t)(*count - index) * sizeof(Minion));
}

/* A card that does not fit goes back to the pool, and NULL is returned. */
Minion *add_to_hand(Lobby *lobby, Seat *seat, Minion *card) {
    if (seat->hand_count == MAX_HAND) {
        bg_release(lobby, card);
        return NULL;
    }
    Minion *held = &seat->hand[seat->hand_count++];
    *held = *card;
    held->keywords &= ~(uint32_t)(KW_FROZEN | KW_DORMANT | KW_TICKET);
    return held;
}

void install(Game *game, Side *side, int card) {
    Seat *seat = side->owner;
    if (seat->ongoing_count < MAX_ONGOING) seat->ongoing[seat->ongoing_count++] = (uint16_t)card;
    listen_to_hero(game->patch, side);
}

static void gain_power(Game *game, Side *side, int power) {
    Seat *seat = side->owner;
    seat->power = (uint16_t)power;
    seat->power_cost = game->patch->cards[power].cost;
    seat->power_used = seat->power_counter = 0;
    listen_to_hero(game->patch, side);
    tell_hero(game, side, ON_POWER_GAINED, NULL, 0);
}

/* Puts a card where its type belongs. Returns it if that is the hand. */
Minion *receive(Game *game, Side *side, Minion *card) {
    const Card *facts = &game->patch->cards[card->card];
    Seat *seat = side->owner;
    switch (facts->type) {
    case CARD_HERO:
        seat->hero = card->card;
        seat->health = seat->max_health = facts->health;
        gain_power(game, side, facts->power);
        return NULL;
    case CARD_POWER: gain_power(game, side, card->card); return NULL;
    case CARD_SECRET: install(game, side, card->card); return NULL;
    default: return add_to_hand(game->lobby, seat, card);
    }
}

void bg_set_hero(Lobby *lobby, int seat, int hero) {
    Game game;
    Minion card = *printed(lobby->patch, hero, false);
    receive(&game, open_seat(&game, lobby, &lobby->seats[seat]), &card);
    close_seat(&game);
}

void gain_gold(const Patch *patch, Seat *seat, int gold) {
    seat->gold = (int16_t)min_int(seat->gold + gold, patch->max_gold);
}

void damage_hero(Game *game, Side *side, int damage) {
    Seat *seat = side->owner;
    if (seat->immune || ask_rule(game, side, ON_HERO_IMMUNE)) return;
    if (damage >= seat->health) tell_hero(game, side, ON_FATAL_DAMAGE, NULL, 0);
    if (!seat->immune) seat->health = (int16_t)(seat->health - damage);
}
