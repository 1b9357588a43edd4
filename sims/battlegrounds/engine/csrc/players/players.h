/* What the bots, the environment and the searches share. */
#pragma once
#include "include/episode.h"
#include "recruit.h"

static inline Action act(int kind, int source, int position, int target) {
    return (Action){(int8_t)kind, (int8_t)source, (int8_t)position, (int8_t)target};
}
static inline Action act_on(int kind, int source) { return act(kind, source, 0, NO_TARGET); }
static inline int stats_of(const Minion *minion) { return minion->attack + minion->health; }
static inline bool is_minion(const Patch *patch, const Minion *card) {
    return patch->cards[card->card].type == CARD_MINION;
}
static inline bool is_for_sale(const Minion *offer) { return !(offer->keywords & KW_DORMANT); }

/* queries.c */
int copies_held(const Seat *seat, int card);
int smallest_minion(const Seat *seat);
bool is_tavern_frozen(const Seat *seat);
bool is_repeat(const Minion *cards, int index);
bool position_matters(const Patch *patch, int card);

/* bots.c */
void add_opponents(OpponentPool *opponents, const Lobby *lobby, int wanted);

/* greedy.c, expert.c */
Action greedy_action(const Lobby *lobby, int seat);
Action expert_action(const Lobby *lobby, int seat, const CardRating *ratings);
int least_wanted(const Lobby *lobby, int seat, const CardRating *ratings);

/* appraisal.c */
int main_tribe(const Seat *seat);
float count_friends(const Seat *seat, const CardRating *ratings, const Minion *self);
float body_worth(const Lobby *lobby, const Minion *minion);
float keeping_worth(const Lobby *lobby, const Seat *seat, const CardRating *ratings,
                    const Minion *minion, int tribe);
float playing_worth(const Lobby *lobby, const Seat *seat, const CardRating *ratings,
                    const Minion *minion);

/* line_up.c */
void plan_line_up(const Seat *seat, const CardRating *ratings, int *order);
bool move_towards(const int *order, int count, Action *move);

/* phrases.c */
int next_words(const Lobby *lobby, int seat, const UnfinishedMove *unfinished, int32_t *words);
Phrase spell_action(const Lobby *lobby, int seat, Action action);
void say_word(Lobby *lobby, int seat, UnfinishedMove *unfinished, int32_t word);

/* features.c */
bool describe_seat(const Setup *setup, const Lobby *lobby, int seat,
                   const UnfinishedMove *unfinished, int32_t *features, float *values);
