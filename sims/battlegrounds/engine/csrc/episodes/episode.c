/* The course of an episode: the player's words, and the rounds between its turns. */
#include <string.h>

#include "include/seats.h"
#include "players/players.h"

enum { FIELD_STREAM = 100, RIVALS_STREAM, ODDS_STREAM };

static LobbyOptions options_for(const Setup *setup, int seats, int tribes) {
    return (LobbyOptions){(uint8_t)seats, setup->heroes ? MAX_CHOICES : 0, (uint8_t)tribes, 0};
}

/* The rivals are whom one seat met in a lobby of bots, which the player has no part in. */
static void script_rivals(const Setup *setup, Episode *episode, uint64_t seed) {
    Lobby lobby;
    bg_start_lobby(&lobby, setup->patch, options_for(setup, MAX_SEATS, episode->lobby.tribes),
                   seed);
    for (; lobby.turn <= SCRIPTED_TURNS && !lobby.over; bg_finish_round(&lobby)) {
        for (int seat = 0; seat < MAX_SEATS; seat++)
            bg_play_bot_turn(&lobby, seat, setup->ratings, setup->field, &episode->field_rng);
        int rival = max_int(0, lobby.seats[0].opponent);
        if (lobby.turn > 0) episode->rivals[lobby.turn - 1] = lobby.seats[rival];
    }
}

static void start(const Setup *setup, Episode *episode, uint64_t seed) {
    memset(episode, 0, sizeof *episode);
    episode->field_rng = rng_stream(seed, FIELD_STREAM);
    LobbyOptions options = options_for(setup, setup->scripted ? 1 : MAX_SEATS, 0);
    bg_start_lobby(&episode->lobby, setup->patch, options, seed);
    if (setup->scripted) script_rivals(setup, episode, rng_stream(seed, RIVALS_STREAM).state);
}

static float finish_lobby_round(const Setup *setup, Episode *episode) {
    Lobby *lobby = &episode->lobby;
    const Seat *seat = lobby->seats;
    for (int other = 1; other < lobby->seat_count; other++)
        bg_play_bot_turn(lobby, other, setup->ratings, setup->field, &episode->field_rng);
    bg_fight_round(lobby);
    float damage = (float)(seat->last_result * seat->last_damage) / setup->patch->starting_health;
    float reward = setup->damage_reward * damage;
    episode->over = seat->place != 0;
    if (episode->over) return reward + setup->place_reward * (4.5f - seat->place) / 3.5f;
    bg_begin_turn(lobby);
    return reward;
}

/* With the pool full again, the next offers depend on the seed, the turn and the tier alone. */
static void restock(Lobby *lobby) {
    Seat *seat = lobby->seats;
    for (int i = 0; i < seat->board_count; i++) bg_release(lobby, &seat->board[i]);
    for (int i = 0; i < seat->hand_count; i++) bg_release(lobby, &seat->hand[i]);
}

static float finish_scripted_round(const Setup *setup, Episode *episode) {
    Lobby *lobby = &episode->lobby;
    Seat *seat = lobby->seats;
    int turn = lobby->turn;
    float reward = 0;
    if (turn > 0) {
        Seat rival = episode->rivals[turn - 1];
        Tally *odds = &episode->odds[turn - 1];
        Rng rng = rng_stream(seat->seed, (uint64_t)(ODDS_STREAM + turn));
        bg_simulate(setup->patch, seat, &rival, lobby->tribes, setup->battles, &rng, odds);
        episode->tiers[turn - 1] = seat->tier;
        reward = (float)(odds->wins - odds->losses) / (float)odds->battles;

        memcpy(seat->seen, rival.board, sizeof seat->seen);
        seat->seen_count = rival.board_count;
        rival.place = MAX_SEATS; /* as a ghost, it takes nothing from the player's pool */
        int result = fight_for_real(lobby, seat, &rival);
        seat->last_result = (int16_t)((result > 0) - (result < 0));
        seat->last_damage = (int16_t)(result * seat->last_result);
        seat->health = (int16_t)max_int(1, seat->health);
    }
    episode->over = turn == SCRIPTED_TURNS;
    if (episode->over) return reward;
    restock(lobby);
    bg_begin_turn(lobby);
    return reward;
}

static float step(const Setup *setup, Episode *episode, int64_t action) {
    bg_step_seat(setup, &episode->lobby, 0, &episode->unfinished, action);
    float reward = 0;
    while (episode->lobby.seats[0].ready && !episode->over) {
        episode->unfinished = (UnfinishedMove){0};
        reward += setup->scripted ? finish_scripted_round(setup, episode)
                                  : finish_lobby_round(setup, episode);
    }
    return reward;
}

void bg_start_episodes(const Setup *setup, Episode *episodes, const int64_t *slots, int count,
                       const int64_t *seeds) {
    for (int i = 0; i < count; i++) start(setup, &episodes[slots[i]], (uint64_t)seeds[i]);
}

void bg_step_episodes(const Setup *setup, Episode *episodes, const int64_t *slots, int count,
                      const int64_t *actions, float *rewards, bool *over) {
    for (int i = 0; i < count; i++) {
        rewards[i] = step(setup, &episodes[slots[i]], actions[i]);
        over[i] = episodes[slots[i]].over;
    }
}

bool bg_observe_episodes(const Setup *setup, const Episode *episodes, const int64_t *slots,
                         int count, int32_t *features, float *values, int32_t *legal) {
    bool whole = true;
    for (size_t i = 0; i < (size_t)count; i++) {
        const Episode *episode = &episodes[slots[i]];
        int32_t *row = legal + i * MAX_LEGAL, words[MAX_LEGAL];
        size_t start = i * MAX_FEATURES;
        whole &= describe_seat(setup, &episode->lobby, 0, &episode->unfinished, features + start,
                               values + start);
        int legal_count = next_words(&episode->lobby, 0, &episode->unfinished, words);
        for (int j = 0; j < legal_count; j++) row[j] = setup->action_ids[words[j]];
        whole &= legal_count < MAX_LEGAL;
    }
    return whole;
}

int bg_next_word(const Setup *setup, const Episode *episode, Action action) {
    const Phrase *phrase = &episode->unfinished.phrase;
    int32_t words[MAX_LEGAL];
    int count = next_words(&episode->lobby, 0, &episode->unfinished, words);
    if (bg_is_legal(&episode->lobby, 0, action)) {
        int32_t wanted = spell_action(&episode->lobby, 0, action).words[phrase->length];
        for (int i = 0; i < count; i++)
            if (words[i] == wanted) return setup->action_ids[wanted];
    }
    return count ? setup->action_ids[words[0]] : 0;
}

void bg_ask_bot(const Setup *setup, const Episode *episodes, const int64_t *slots, int count,
                int bot, int64_t *actions) {
    for (int i = 0; i < count; i++) {
        const Episode *episode = &episodes[slots[i]];
        Action action = bg_bot_action(&episode->lobby, 0, setup->ratings, bot);
        actions[i] = bg_next_word(setup, episode, action);
    }
}
