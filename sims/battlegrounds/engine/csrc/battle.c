/* Battles between seats: imagined ones, many at a time, and the real ones of a round. */
#include <string.h>

#include "recruit.h"

void bg_blank_seat(Seat *seat, const Patch *patch) {
    memset(seat, 0, sizeof *seat);
    seat->health = seat->max_health = patch->starting_health;
    seat->tier = 1;
    seat->minion_cost = patch->minion_cost;
    seat->refresh_cost = patch->refresh_cost;
    seat->upgrade_cost = patch->upgrade_cost[1];
    seat->opponent = seat->last_opponent = seat->wager = NO_SEAT;
}

bool bg_gain_ability(const Patch *patch, Minion *minion, int ability) {
    return gain_ability(patch, minion, ability, 1);
}

void bg_adopt_auras(const Patch *patch, Seat *first, Seat *second) {
    Game game;
    open_game(&game, patch, first, second, ALL_TRIBES);
    apply_auras(&game, true);
    for (int i = 0; i < first->board_count; i++) first->board[i] = game.sides[0].slots[i];
    for (int i = 0; second && i < second->board_count; i++)
        second->board[i] = game.sides[1].slots[i];
}

void bg_add_bonuses(const Patch *patch, const Seat *seat, Minion *minion, bool on_board) {
    Game game;
    open_game(&game, patch, seat, seat, patch->tribes);
    if (!game.phased) return;
    Minion made = *minion;
    made.side = 0;
    add_bonuses(&game, &made, on_board);
    add_stats(minion, made.attack - minion->attack, made.health - minion->health);
}

static void open_battle(Game *game, const Patch *patch, const Seat *first, const Seat *second,
                        int tribes, Rng rng) {
    open_game(game, patch, first, second, tribes);
    game->rng = rng;
    apply_auras(game, false);
}

static void copy_opening(Side *to, const Side *from, bool phased) {
    memcpy(to, from, offsetof(Side, slots) + (size_t)from->count * sizeof(Minion));
    if (phased) copy_scratch(&to->scratch, &from->scratch);
}

static bool is_lethal(const Side *loser, int damage) {
    return damage >= loser->seat->health + loser->seat->armour && !loser->seat->immune &&
           !(loser->hero_hooks & HOOK(ON_FATAL_DAMAGE));
}

static void add_result(Tally *tally, const Game *game, int result) {
    int dealt = max_int(result, 0), taken = max_int(-result, 0);
    tally->battles++;
    tally->wins += result > 0;
    tally->ties += result == 0;
    tally->losses += result < 0;
    tally->damage_dealt += dealt;
    tally->damage_taken += taken;
    tally->damage_dealt_squared += dealt * dealt;
    tally->damage_taken_squared += taken * taken;
    tally->lethal_wins += (result > 0) & is_lethal(&game->sides[1], dealt);
    tally->lethal_losses += (result < 0) & is_lethal(&game->sides[0], taken);
    tally->unfinished += game->attacks >= MAX_ATTACKS;
    tally->overflowed += game->overflowed;
}

int64_t bg_simulate(const Patch *patch, const Seat *first, const Seat *second, int tribes,
                    int64_t battles, Rng *rng, Tally *tally) {
    Game game;
    int64_t attacks = 0;
    Side opening[2];
    open_battle(&game, patch, first, second, tribes, *rng);
    for (int i = 0; i < 2; i++) copy_opening(&opening[i], &game.sides[i], game.phased);
    for (; battles > 0; battles--) {
        add_result(tally, &game, fight(&game));
        for (int i = 0; i < 2; i++) copy_opening(&game.sides[i], &opening[i], game.phased);
        attacks += game.attacks;
        game.attacks = 0;
        game.overflowed = false;
    }
    *rng = game.rng;
    return attacks;
}

int bg_battle(const Patch *patch, const Seat *first, const Seat *second, int tribes, Rng *rng,
              Trace *trace) {
    Game game;
    open_battle(&game, patch, first, second, tribes, *rng);
    game.trace = trace;
    int result = fight(&game);
    *rng = game.rng;
    return result;
}

/* What the combat earns or costs is kept, except by a ghost. Returns as bg_battle does. */
int fight_for_real(Lobby *lobby, Seat *first, Seat *second) {
    Game game;
    open_battle(&game, lobby->patch, first, second, lobby->tribes, (Rng){rng_next(&lobby->rng)});
    game.lobby = lobby;
    game.sides[0].owner = first->place ? NULL : first;
    game.sides[1].owner = second->place ? NULL : second;
    int result = fight(&game);
    Side *loser = &game.sides[result > 0];
    if (result && loser->owner) damage_hero(&game, loser, result > 0 ? result : -result);
    for (int i = 0; i < 2; i++)
        if (game.sides[i].owner) drop_expired(&game.sides[i]);
    return result;
}
