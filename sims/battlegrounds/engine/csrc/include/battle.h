/* Imagined battles between two seats, which change neither. */
#pragma once
#include "lobby.h"
#pragma GCC visibility push(default)

/* Sums over battles, from the first seat's side. */
typedef struct {
    int64_t battles, wins, ties, losses;
    int64_t damage_dealt, damage_taken;
    int64_t damage_dealt_squared, damage_taken_squared;
    int64_t lethal_wins, lethal_losses;
    int64_t unfinished; /* ties that were cut off at the limit on attacks */
    int64_t overflowed; /* battles in which something was dropped for want of room in the engine */
} Tally;

enum EventKind {
    EVENT_ATTACK,      /* actor attacks other */
    EVENT_DAMAGE,      /* actor takes `amount` from other */
    EVENT_SHIELD_LOST, /* actor, to other */
    EVENT_DEATH,
    EVENT_SUMMON,
    EVENT_BUFF,   /* actor, by other */
    EVENT_TRIGGER /* actor's ability with the trigger `amount` runs; for a hero, only `card` is set
                   */
};

/* A minion just after an event. `card` is NO_CARD where there is none. */
typedef struct {
    int32_t attack, health;
    uint32_t keywords;
    uint16_t card;
    int8_t side, position; /* position is -1 off the board */
} EventCard;

typedef struct {
    int32_t kind, amount;
    EventCard actor, other;
} Event;

typedef struct {
    Event *events;
    int32_t capacity;
    int32_t count; /* goes on counting past `capacity` */
} Trace;

/* An empty seat at tier 1 with no hero, to describe one side of a battle in. */
void bg_blank_seat(Seat *seat, const Patch *patch);
/* Gives a minion one of Patch.abilities that can be gained. Returns false if it has no room. */
bool bg_gain_ability(const Patch *patch, Minion *minion, int ability);
/* Takes the stats on the boards as displayed, and notes which part of them auras lend. With a
 * `second`, auras that reach across the table are taken as included too. It may be NULL. */
void bg_adopt_auras(const Patch *patch, Seat *first, Seat *second);
/* Adds the bonuses that a new minion of this seat has, on the board or else in hand. */
void bg_add_bonuses(const Patch *patch, const Seat *seat, Minion *minion, bool on_board);

/* Adds `battles` battles to the tally. Random summons come from `tribes`. Returns the number
 * of attacks in them. */
int64_t bg_simulate(const Patch *patch, const Seat *first, const Seat *second, int tribes,
                    int64_t battles, Rng *rng, Tally *tally);
/* One battle. Returns the damage that `first` deals, or minus what it takes. `trace` may be NULL.
 */
int bg_battle(const Patch *patch, const Seat *first, const Seat *second, int tribes, Rng *rng,
              Trace *trace);

#pragma GCC visibility pop
