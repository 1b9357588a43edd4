/* A game of Battlegrounds. A Lobby is flat: assignment or memcpy copies it, generators included.
 *
 * A round: each living seat applies actions until it is `ready`, in any interleaving, and then
 * bg_finish_round fights the battles and begins the next turn. With heroes on, the game opens at
 * turn 0, where the only actions are choices. */
#pragma once
#include "cards.h"
#pragma GCC visibility push(default)

enum {
    MAX_SEATS = 8,
    MAX_BOARD = 7,
    MAX_HAND = 10,
    MAX_TAVERN = 7,
    MAX_CHOICES = 4,
    MAX_PENDING = 12,
    MAX_ONGOING = 16,
    MAX_ACTIONS = 768,
    DEFAULT_LAST_TURN = 60,
    NO_SEAT = -1,
    NO_TARGET = -1,
    TAVERN_TARGET = 7, /* target t is board[t] below this, and tavern[t - TAVERN_TARGET] from it */
    ANY_TRIBE = 7      /* in arrays by tribe, the entry for all minions; tribe 1 << i is at i */
};

typedef struct {
    uint64_t state;
} Rng;

/* A discovery that waits for the one on show to be chosen. */
typedef struct {
    uint16_t effect, avoid;
    uint8_t lowest, highest;
    int8_t dead_seat;
} Pending;

typedef struct {
    Minion board[MAX_BOARD];
    Minion hand[MAX_HAND];
    Minion tavern[MAX_TAVERN];
    Minion choices[MAX_CHOICES]; /* while there are any, choosing is the only legal action */
    union {
        Minion seen[MAX_BOARD];        /* the last opponent's warband as that battle began */
        int16_t progress[MAX_ONGOING]; /* in a phased combat, each trinket's own counter */
    };
    uint8_t board_count, hand_count, tavern_count, choice_count, seen_count;
    uint8_t pending_count, ongoing_count;
    bool choosing_wager; /* the choices are players: see Minion.level */
    bool ready;          /* has ended its turn, or is out of the game */
    uint8_t place;       /* 1 to 8, or 0 while still playing */
    int8_t opponent;     /* this turn's; a seat with a place is the ghost; NO_SEAT for a bye */
    int8_t last_opponent;
    int8_t wager;           /* the seat backed to win this turn, or NO_SEAT */
    uint8_t met[MAX_SEATS]; /* the turn of the last battle with each seat, or 0 */
    uint16_t hero, power;
    uint16_t ongoing[MAX_ONGOING]; /* secrets, lasting prizes and trinkets */
    Pending pending[MAX_PENDING];

    /* Counters, which cards read and write by name. */
    int16_t health, max_health, immune;
    int16_t tier, gold, turn_gold;
    int16_t minion_cost, refresh_cost, free_refreshes;
    int16_t upgrade_cost;
    int16_t extra_offers;
    int16_t power_cost, power_used, power_counter;
    int16_t last_result; /* of the last battle: 1 won, 0 tied, -1 lost */
    int16_t last_damage; /* dealt if won, taken if lost */
    int16_t triples, hoppers_played;
    int16_t actions;                                      /* applied this turn */
    int16_t bought[ANY_TRIBE + 1], played[ANY_TRIBE + 1]; /* this turn, by tribe */
    int16_t offer_attack[ANY_TRIBE + 1], offer_health[ANY_TRIBE + 1];

    /* What only a phased combat reads. */
    int32_t counters[MAX_COUNTERS]; /* as the patch declares them */
    int16_t armour;
    int16_t damage_cap; /* the most that a battle costs this hero, or 0 for no limit */
    uint16_t deity;
    bool golden_deity;

    /* Both generators restart from `seed` each turn, so what a seat did earlier does not shift its
     * later draws, and random effects do not shift its offers. */
    uint64_t seed;
    Rng tavern_rng, effect_rng;
} Seat;

typedef struct {
    const Patch *patch; /* the only pointer; the tables never change */
    Rng rng;            /* pairings and battles */
    int16_t turn, last_turn;
    uint8_t seat_count, alive;
    uint8_t tribes;
    int8_t ghost; /* the seat that died last, or NO_SEAT */
    bool over;
    uint16_t tier_copies[MAX_TIER + 1]; /* the sum of `pool` over each tier */
    uint8_t pool[MAX_POOL_CARDS];       /* copies left, by card */
    Seat seats[MAX_SEATS];
} Lobby;

typedef struct {
    uint8_t seats;        /* 1 to MAX_SEATS */
    uint8_t hero_choices; /* heroes offered to each seat, up to MAX_CHOICES; 0 turns heroes off */
    uint8_t tribes;       /* 0 draws the patch's usual number of them */
    uint8_t last_turn;    /* survivors are then placed by health; 0 for DEFAULT_LAST_TURN */
} LobbyOptions;

enum ActionKind {
    ACT_END_TURN,
    ACT_BUY,       /* tavern[source] */
    ACT_SELL,      /* board[source] */
    ACT_PLAY,      /* hand[source] to `position` (0 for a spell), at `target` */
    ACT_MAGNETISE, /* hand[source] onto board[target] */
    ACT_MOVE,      /* board[source] to `position` */
    ACT_REFRESH,
    ACT_FREEZE, /* freezes the tavern, or thaws it if all of it is frozen */
    ACT_UPGRADE,
    ACT_POWER, /* at `target` */
    ACT_CHOOSE /* choices[source]: a hero, a discovery or a wager */
};

/* An unused `source` or `position` is 0, and an unused `target` is NO_TARGET. A target counts
 * places on the board as it is before the action. */
typedef struct {
    int8_t kind, source, position, target;
} Action;

void bg_start_lobby(Lobby *lobby, const Patch *patch, LobbyOptions options, uint64_t seed);
/* Replaces every generator, so that a search on a copy cannot see the real future. */
void bg_reseed(Lobby *lobby, uint64_t seed);
/* Ends the turn of any seat that has not, fights, places the dead and begins the next turn. */
void bg_finish_round(Lobby *lobby);

/* Writes at most MAX_ACTIONS, and none for a seat that is ready. Returns how many. */
int bg_legal_actions(const Lobby *lobby, int seat, Action *actions);
bool bg_is_legal(const Lobby *lobby, int seat, Action action);
/* Returns false, having changed nothing, if the action is not legal. */
bool bg_apply(Lobby *lobby, int seat, Action action);

/* Bit t is set if `card` (a minion, spell or power) may be aimed at target t. A minion with no
 * valid target is played with NO_TARGET. */
uint32_t bg_targets(const Lobby *lobby, int seat, int card);
int bg_refresh_price(const Seat *seat);
int bg_sell_price(const Patch *patch, const Minion *minion);

/* For setting up positions and for searches that look past one seat's turn. */

/* The two halves of bg_finish_round: end-of-turn effects and battles, then the next turn. */
void bg_fight_round(Lobby *lobby);
void bg_begin_turn(Lobby *lobby);
/* One seat's start of turn (gold, tavern, triggers) at the lobby's current turn. */
void bg_begin_seat_turn(Lobby *lobby, int seat);
/* Gives a hero, its health and its power, and runs what the power does on being gained. */
void bg_set_hero(Lobby *lobby, int seat, int hero);
/* Moves the copies that a new minion stands for out of the pool, as far as there are any. */
void bg_claim(Lobby *lobby, Minion *minion);
/* Returns a minion's copies to the pool. */
void bg_release(Lobby *lobby, Minion *minion);
/* Brings auras and triples up to date after a seat was edited by hand. */
void bg_settle(Lobby *lobby, int seat);

#pragma GCC visibility pop
