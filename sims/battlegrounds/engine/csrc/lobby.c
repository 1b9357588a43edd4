/* The course of a game: its start, the turns, the rounds of battles and the placements. */
#include <string.h>

#include "recruit.h"

static void restart_generators(Seat *seat, int turn) {
    seat->tavern_rng = rng_stream(seat->seed, 2 * (uint64_t)turn);
    seat->effect_rng = rng_stream(seat->seed, 2 * (uint64_t)turn + 1);
}

void bg_reseed(Lobby *lobby, uint64_t seed) {
    lobby->rng = rng_stream(seed, MAX_SEATS);
    for (int i = 0; i < lobby->seat_count; i++) {
        lobby->seats[i].seed = rng_stream(seed, (uint64_t)i).state;
        restart_generators(&lobby->seats[i], lobby->turn);
    }
}

static uint8_t draw_tribes(Lobby *lobby) {
    int order[TRIBE_COUNT], tribes = 0;
    for (int i = 0; i < TRIBE_COUNT; i++) order[i] = 1 << i;
    rng_shuffle(&lobby->rng, order, TRIBE_COUNT);
    for (int i = 0; i < lobby->patch->tribes_in_lobby; i++) tribes |= order[i];
    return (uint8_t)tribes;
}

/* No hero is offered to two seats. */
static void offer_heroes(Lobby *lobby, int each) {
    const Patch *patch = lobby->patch;
    int heroes[UINT8_MAX], count = 0;
    for (int card = patch->first_hero; card < patch->first_hero + patch->hero_count; card++)
        if (count < UINT8_MAX && in_lobby(&patch->cards[card], lobby->tribes))
            heroes[count++] = card;
    rng_shuffle(&lobby->rng, heroes, count);
    for (int i = 0; i < min_int(count, each * lobby->seat_count); i++) {
        Seat *seat = &lobby->seats[i % lobby->seat_count];
        seat->choices[seat->choice_count++] = *printed(patch, heroes[i], false);
    }
}

void bg_start_lobby(Lobby *lobby, const Patch *patch, LobbyOptions options, uint64_t seed) {
    memset(lobby, 0, sizeof *lobby);
    lobby->patch = patch;
    lobby->seat_count = lobby->alive = (uint8_t)clamp(options.seats, 1, MAX_SEATS);
    lobby->last_turn = options.last_turn ? options.last_turn : DEFAULT_LAST_TURN;
    lobby->ghost = NO_SEAT;
    for (int i = 0; i < lobby->seat_count; i++) bg_blank_seat(&lobby->seats[i], patch);
    bg_reseed(lobby, seed);
    lobby->tribes = options.tribes ? options.tribes & ALL_TRIBES : draw_tribes(lobby);
    fill_pool(lobby);
    if (options.hero_choices && patch->hero_count)
        offer_heroes(lobby, min_int(options.hero_choices, MAX_CHOICES));
    else bg_begin_turn(lobby);
}

static void end_borrowed_reborn(const Patch *patch, Minion *minions, int count) {
    for (Minion *minion = minions; minion < minions + count; minion++) {
        if (!(minion->keywords & KW_BORROWED_REBORN)) continue;
        minion->keywords &= ~(uint32_t)(KW_BORROWED_REBORN | KW_REBORN);
        minion->keywords |= form_of(patch, minion)->printed.keywords & KW_REBORN;
    }
}

void bg_begin_seat_turn(Lobby *lobby, int index) {
    const Patch *patch = lobby->patch;
    Seat *seat = &lobby->seats[index];
    restart_generators(seat, lobby->turn);
    seat->ready = false;
    seat->gold = seat->turn_gold =
        (int16_t)min_int(patch->first_gold + lobby->turn - 1, patch->max_gold);
    if (lobby->turn > 1 && seat->upgrade_cost > 0) seat->upgrade_cost--;
    seat->power_used = seat->immune = seat->actions = 0;
    seat->wager = NO_SEAT;
    memset(seat->bought, 0, sizeof seat->bought);
    memset(seat->played, 0, sizeof seat->played);
    end_borrowed_reborn(patch, seat->board, seat->board_count);
    end_borrowed_reborn(patch, seat->hand, seat->hand_count);
    end_borrowed_reborn(patch, seat->tavern, seat->tavern_count);
    wake_dormant(lobby, seat);
    clear_tavern(lobby, seat, KW_FROZEN | KW_DORMANT);

    Game game;
    Side *side = open_seat(&game, lobby, seat);
    fill_tavern(&game);
    announce(&game, side, ON_TURN_START, NULL);
    close_seat(&game);
}

void bg_begin_turn(Lobby *lobby) {
    if (lobby->over) return;
    lobby->turn++;
    pair_seats(lobby);
    /* All of last turn's offers are back in the pool before anyone draws. */
    for (int i = 0; i < lobby->seat_count; i++) {
        Seat *seat = &lobby->seats[i];
        for (int offer = seat->tavern_count - 1; offer >= 0; offer--) {
            if (seat->tavern[offer].keywords & (KW_FROZEN | KW_DORMANT)) continue;
            bg_release(lobby, &seat->tavern[offer]);
            remove_at(seat->tavern, &seat->tavern_count, offer);
        }
    }
    for (int i = 0; i < lobby->seat_count; i++)
        if (!lobby->seats[i].place) bg_begin_seat_turn(lobby, i);
}

/* A seat that is out of time takes the first of any options, as the game would choose for it. */
static void end_turns(Lobby *lobby) {
    for (int i = 0; i < lobby->seat_count; i++) {
        const Seat *seat = &lobby->seats[i];
        while (!seat->ready)
            bg_apply(lobby, i,
                     (Action){seat->choice_count ? ACT_CHOOSE : ACT_END_TURN, 0, 0, NO_TARGET});
    }
}

static void meet(Lobby *lobby, int index, int opponent) {
    Seat *seat = &lobby->seats[index];
    const Seat *other = &lobby->seats[opponent];
    seat->last_opponent = (int8_t)opponent;
    seat->met[opponent] = (uint8_t)lobby->turn;
    seat->seen_count = other->board_count;
    memcpy(seat->seen, other->board, other->board_count * sizeof(Minion));
}

static void record_result(Seat *seat, int result) {
    seat->last_result = (int16_t)((result > 0) - (result < 0));
    seat->last_damage = (int16_t)(result * seat->last_result);
}

static void fight_battles(Lobby *lobby) {
    for (int i = 0; i < lobby->seat_count; i++) {
        Seat *seat = &lobby->seats[i];
        if (seat->place) continue;
        if (seat->opponent == NO_SEAT) {
            record_result(seat, 0);
            continue;
        }
        Seat *other = &lobby->seats[seat->opponent];
        if (!other->place && seat->opponent < i) continue;
        meet(lobby, i, seat->opponent);
        meet(lobby, seat->opponent, i);
        int result = fight_for_real(lobby, seat, other);
        record_result(seat, result);
        record_result(other, -result);
    }
}

static void tell_seat(Lobby *lobby, Seat *seat, int trigger, int detail) {
    if (!(lobby->patch->cards[seat->power].forms[0].hooks & HOOK(trigger))) return;
    Game game;
    tell_hero(&game, open_seat(&game, lobby, seat), trigger, NULL, detail);
    close_seat(&game);
}

/* The board stays, holding no copies, for the ghost to fight with. */
static void release_cards(Lobby *lobby, Seat *seat) {
    for (int i = 0; i < seat->board_count; i++) bg_release(lobby, &seat->board[i]);
    for (int i = 0; i < seat->hand_count; i++) bg_release(lobby, &seat->hand[i]);
    for (int i = 0; i < seat->choice_count; i++) bg_release(lobby, &seat->choices[i]);
    clear_tavern(lobby, seat, 0);
    seat->hand_count = seat->choice_count = seat->pending_count = seat->ongoing_count = 0;
    seat->power_used = 0;
}

/* Of those who leave together, the one with less health places lower, and a coin breaks ties. */
static void place_seats(Lobby *lobby) {
    int order[MAX_SEATS];
    for (int i = 0; i < lobby->seat_count; i++) order[i] = i;
    rng_shuffle(&lobby->rng, order, lobby->seat_count);
    while (lobby->alive) {
        Seat *weakest = NULL;
        for (int i = 0; i < lobby->seat_count; i++) {
            Seat *seat = &lobby->seats[order[i]];
            if (!seat->place && (!weakest || seat->health < weakest->health)) weakest = seat;
        }
        bool won = lobby->alive == 1 && lobby->seat_count > 1;
        if (weakest->health > 0 && !won && lobby->turn < lobby->last_turn) return;
        weakest->place = lobby->alive--;
        if (weakest->health > 0) continue;
        release_cards(lobby, weakest);
        lobby->ghost = (int8_t)(weakest - lobby->seats);
        for (Seat *seat = lobby->seats; seat < lobby->seats + lobby->seat_count; seat++)
            if (!seat->place) tell_seat(lobby, seat, ON_PLAYER_DEATH, lobby->ghost);
    }
    lobby->over = true;
}

void bg_fight_round(Lobby *lobby) {
    if (lobby->over) return;
    end_turns(lobby);
    if (lobby->turn == 0) return;
    fight_battles(lobby);
    for (Seat *seat = lobby->seats; seat < lobby->seats + lobby->seat_count; seat++)
        if (!seat->place && seat->wager != NO_SEAT && lobby->seats[seat->wager].last_result > 0)
            tell_seat(lobby, seat, ON_WAGER_WON, 0);
    place_seats(lobby);
}

void bg_finish_round(Lobby *lobby) {
    bg_fight_round(lobby);
    bg_begin_turn(lobby);
}
