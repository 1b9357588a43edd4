/* One seat's game as an environment: numbered actions in, sparse features out.
 *
 * An engine action is spelt as a short phrase of words, such as "play Houndmaster" and then "target
 * Rat Pack". A step of the environment is one word. */
#pragma once
#include "bots.h"
#pragma GCC visibility push(default)

enum {
    MAX_PHRASE = 5,
    MAX_LEGAL = 32,
    MAX_FEATURES = 96, /* the most that describe_seat can write */
    MAX_TURN_MOVES = 10,
    MAX_TURN_FREEZES = 2,
    SCRIPTED_TURNS = 6,
    LAST_COUNTED_TURN = 20,
    LARGEST_COUNTED_COST = 12,
    KEYWORD_SETS = 64,
    FAMILY_SIZE = 4096 /* a word or a fact is family * FAMILY_SIZE + index */
};

/* The index is a card unless a comment says otherwise. */
enum Verb {
    VERB_END_TURN, /* 0 */
    VERB_REFRESH,  /* 0 */
    VERB_FREEZE,   /* 0, or 1 to thaw */
    VERB_REORDER,  /* 0 */
    VERB_UPGRADE,  /* the new tier */
    VERB_POSITION, /* from 0 */
    VERB_COPY,     /* among the cards of one name, from the smallest */
    VERB_BUY,
    VERB_BUY_SECOND,
    VERB_BUY_THIRD,
    VERB_SELL,
    VERB_SELL_SMALLEST,
    VERB_PLAY,
    VERB_MAGNETISE,
    VERB_MOVE,
    VERB_POWER,
    VERB_TARGET,
    VERB_TARGET_OFFER,
    VERB_CHOOSE,
    VERB_COUNT
};

enum Family {
    FACT_GAUGE, /* enum Gauge */
    FACT_TURN,
    FACT_TIER,
    FACT_GOLD,
    FACT_UPGRADE_COST,
    FACT_BOARD_COUNT,
    FACT_TRIBE,
    FACT_POWER,
    FACT_BOARD,    /* card * MAX_BOARD + position */
    FACT_ATTACK,   /* position */
    FACT_HEALTH,   /* position */
    FACT_KEYWORDS, /* set * MAX_BOARD + position */
    FACT_HAND,
    FACT_TAVERN,
    FACT_OPTION,
    FACT_ONGOING,
    FACT_UNFINISHED, /* the verb that began the unfinished phrase */
    FACT_SUBJECT,    /* the card that it is about */
    FAMILY_COUNT
};

enum Gauge {
    GAUGE_HEALTH,
    GAUGE_PLAYERS,
    GAUGE_STANDING,
    GAUGE_OPPONENT_HEALTH,
    GAUGE_OPPONENT_TIER,
    GAUGE_LAST_BATTLE,
    GAUGE_SEEN_STATS,
    GAUGE_BOARD_STATS,
    GAUGE_SMALLEST_STATS,
    GAUGE_HAND_STATS,
    GAUGE_OFFER_STATS,
    GAUGE_FROZEN,
    GAUGE_FREE_REFRESHES,
    GAUGE_POWER_USED,
    GAUGE_POWER_COUNTER,
    GAUGE_ACTIONS,
    GAUGE_COUNT
};

typedef struct {
    int32_t words[MAX_PHRASE];
    int32_t length;
} Phrase;

/* The words of the move so far, and the turn's counts of reorderings and freezes. */
typedef struct {
    Phrase phrase;
    int32_t moves, freezes;
} UnfinishedMove;

typedef struct {
    const Patch *patch;
    const CardRating *ratings;
    const int32_t *action_ids, *feature_ids; /* by word, and by fact */
    int32_t field;                           /* enum Bot */
    bool heroes;
    bool scripted;   /* six turns against boards that were played beforehand */
    int32_t battles; /* behind the odds of each scripted turn */
    float place_reward, damage_reward;
} Setup;

/* The player is seat 0. */
typedef struct {
    Lobby lobby;
    UnfinishedMove unfinished;
    Rng field_rng;
    bool over;
    Seat rivals[SCRIPTED_TURNS];
    Tally odds[SCRIPTED_TURNS];
    int16_t tiers[SCRIPTED_TURNS];
} Episode;

/* Each of these works on episodes[slots[i]], and on row i of the other arrays. */
void bg_start_episodes(const Setup *setup, Episode *episodes, const int64_t *slots, int count,
                       const int64_t *seeds);
void bg_step_episodes(const Setup *setup, Episode *episodes, const int64_t *slots, int count,
                      const int64_t *actions, float *rewards, bool *over);
/* `features` and `values` must come zeroed, and `legal` filled with -1. Returns false if a row
 * had too many features, or was filled with legal actions and so may lack some. */
bool bg_observe_episodes(const Setup *setup, const Episode *episodes, const int64_t *slots,
                         int count, int32_t *features, float *values, int32_t *legal);
void bg_ask_bot(const Setup *setup, const Episode *episodes, const int64_t *slots, int count,
                int bot, int64_t *actions);

/* The id of the next word of `action`. If the words so far rule it out, the first legal id. */
int bg_next_word(const Setup *setup, const Episode *episode, Action action);

#pragma GCC visibility pop
