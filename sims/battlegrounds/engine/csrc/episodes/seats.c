/* One step of any seat, in action ids and feature ids. */
#include "include/seats.h"

#include "players/players.h"

void bg_observe_seat(const Setup *setup, const Lobby *lobby, int seat,
                     const UnfinishedMove *unfinished, int32_t *features, float *values,
                     int32_t *legal) {
    int32_t words[MAX_LEGAL];
    describe_seat(setup, lobby, seat, unfinished, features, values);
    int count = next_words(lobby, seat, unfinished, words);
    for (int i = 0; i < count; i++) legal[i] = setup->action_ids[words[i]];
}

void bg_step_seat(const Setup *setup, Lobby *lobby, int seat, UnfinishedMove *unfinished,
                  int64_t action) {
    int32_t words[MAX_LEGAL];
    int count = next_words(lobby, seat, unfinished, words);
    for (int i = 0; i < count; i++)
        if (setup->action_ids[words[i]] == action) say_word(lobby, seat, unfinished, words[i]);
}
