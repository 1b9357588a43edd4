/* Turns and whole lobbies played by bots. */
#include "players.h"

Action bg_bot_action(const Lobby *lobby, int index, const CardRating *ratings, int bot) {
    const Seat *seat = &lobby->seats[index];
    if (seat->actions >= MAX_TURN_ACTIONS && !seat->choice_count) return act_on(ACT_END_TURN, 0);
    return bot == BOT_EXPERT ? expert_action(lobby, index, ratings) : greedy_action(lobby, index);
}

/* Picks uniformly among the environment's legal actions, as a random policy does. */
static void play_at_random(Lobby *lobby, int seat, Rng *rng) {
    UnfinishedMove unfinished = {0};
    int32_t words[MAX_LEGAL];
    while (!lobby->seats[seat].ready) {
        int count = next_words(lobby, seat, &unfinished, words);
        say_word(lobby, seat, &unfinished, words[rng_below(rng, count)]);
    }
}

void bg_play_bot_turn(Lobby *lobby, int seat, const CardRating *ratings, int bot, Rng *rng) {
    if (bot == BOT_RANDOM) play_at_random(lobby, seat, rng);
    while (!lobby->seats[seat].ready &&
           bg_apply(lobby, seat, bg_bot_action(lobby, seat, ratings, bot)))
        continue;
}

void bg_play_lobby(Lobby *lobby, const CardRating *ratings, const uint8_t *bots, uint64_t seed) {
    Rng rng = {seed};
    while (!lobby->over) {
        for (int seat = 0; seat < lobby->seat_count; seat++)
            bg_play_bot_turn(lobby, seat, ratings, bots[seat], &rng);
        bg_finish_round(lobby);
    }
}

void add_opponents(OpponentPool *opponents, const Lobby *lobby, int wanted) {
    int16_t *count = &opponents->counts[lobby->turn - 1];
    for (int i = 0; i < lobby->seat_count && *count < OPPONENT_BOARDS && wanted; i++) {
        if (lobby->seats[i].place) continue;
        opponents->boards[lobby->turn - 1][(*count)++] = lobby->seats[i];
        opponents->players[lobby->turn - 1] += lobby->alive;
        wanted--;
    }
}

void bg_fill_opponents(OpponentPool *opponents, const Patch *patch, const CardRating *ratings,
                       bool heroes, int lobbies, uint64_t seed) {
    LobbyOptions options = {MAX_SEATS, heroes ? MAX_CHOICES : 0, 0, OPPONENT_TURNS};
    Rng rng = {seed};
    for (Lobby lobby; lobbies > 0; lobbies--) {
        bg_start_lobby(&lobby, patch, options, rng_next(&rng));
        for (; !lobby.over; bg_finish_round(&lobby)) {
            for (int seat = 0; seat < lobby.seat_count; seat++)
                bg_play_bot_turn(&lobby, seat, ratings, BOT_EXPERT, NULL);
            /* Early turns have more boards than fit, so a few from each sample more lobbies. */
            int wanted = lobby.alive > MAX_SEATS / 2 ? 2 : MAX_SEATS;
            if (lobby.turn > 0) add_opponents(opponents, &lobby, wanted);
        }
    }
}

int bg_opponents_row(const OpponentPool *opponents, int turn) {
    int row = clamp(turn, 1, OPPONENT_TURNS) - 1;
    while (row > 0 && opponents->counts[row] < OPPONENT_BOARDS / 8) row--;
    return row;
}
