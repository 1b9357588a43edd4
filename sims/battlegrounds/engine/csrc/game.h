/* The interpreter's working state, which is the same in both phases.
 *
 * A Game lives on the stack for one recruit action or one run of battles. Minions stay in their
 * slots while the line changes around them, so effects can hold pointers to them. */
#pragma once
#include <stddef.h>

#include "include/battle.h"
#include "rng.h"

#define HOOK(trigger) ((uint64_t)1 << (trigger))
#define EACH_BYTE UINT64_C(0x0101010101010101)
#define TOP_BITS (0x80 * EACH_BYTE)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

enum { SLOT_COUNT = 64, MAX_KEPT = 22, MAX_WAITING = 16, MAX_SELECTED = 32, NOT_ONGOING = -1 };
/* The keywords that bear on whom an attacker may choose. */
enum { GUARDS = KW_TAUNT | KW_STEALTH };
/* Only contrived boards reach these limits. A combat that is cut off is a tie. */
enum { MAX_ATTACKS = 10000, MAX_NESTED_ATTACKS = 100 };

/* Where a dead minion stood, kept up to date until its death is resolved. */
typedef struct {
    uint8_t slot, position;
} Gap;

typedef struct {
    uint16_t card;
    bool golden;
    int32_t attack, max_health;
} Fallen;

/* What a power or an ongoing card has in the place of a minion's `kept` and `counter`. */
typedef struct {
    uint32_t kept;
    int16_t counter;
} Memory;

/* An OP_WHEN_SPACE that has yet to act. */
typedef struct {
    const Effect *effect;
    Minion *self;
    int ongoing;
} Waiting;

/* The part of a seat that a phased combat changes, and the turn order of that combat. */
typedef struct {
    int32_t counters[MAX_COUNTERS];
    Memory memories[1 + MAX_ONGOING]; /* the power's, then each ongoing card's */
    uint64_t attacked;                /* the slots of minions that have had their turn this round */
    uint64_t passed;                  /* of those, the ones left of a later attacker */
    int hand_count, kept_count, waiting_count;
    bool yields;                       /* the first attack */
    Minion cards[MAX_HAND + MAX_KEPT]; /* the hand, and from MAX_HAND the copies set aside */
    Waiting waiting[MAX_WAITING];
} Scratch;

typedef struct Side {
    uint64_t line;       /* slot numbers from left to right, a byte each from the lowest */
    uint64_t hooks;      /* every trigger that something here may hear; pruned lazily */
    uint64_t hero_hooks; /* those of the power and the ongoing cards */
    uint64_t free_slots;
    uint64_t dead_slots; /* freed between attacks, when no effect can point to them */
    uint64_t wounded;    /* the slots of minions that may be dying */
    int count, next_attacker, gap_count, fallen_count;
    int kills;        /* enemy deaths that the hero has been told of */
    uint32_t expired; /* a bit for each of the seat's ongoing cards */
    uint32_t guards;  /* holds the GUARDS that some minion here may have; pruned lazily */
    uint8_t index;
    const Seat *seat;
    Seat *owner; /* the same seat where changes last, and NULL in an imagined battle */
    struct Side *enemy;
    Minion slots[SLOT_COUNT]; /* restarting a battle copies only up to the last one used */
    Gap gaps[SLOT_COUNT];
    Fallen fallen[SLOT_COUNT];     /* the first deaths of the combat */
    Minion *struck_by[SLOT_COUNT]; /* by slot; set for a minion that has died */
    Scratch scratch;
} Side;

typedef struct {
    const Patch *patch;
    Lobby *lobby; /* NULL in an imagined battle */
    Trace *trace;
    Rng rng;
    int tribes;
    bool in_combat;
    bool phased;     /* a combat of a patch with `phased_combat` */
    bool overflowed; /* see Tally */
    int active;      /* the side whose attack is under way */
    int attacks, depth;
    Side sides[2];
} Game;

/* One run of one ability. */
typedef struct {
    Game *game;
    Side *side;
    Minion *self; /* NULL for a power or an ongoing card */
    Minion *subject, *target, *it;
    int detail; /* a kill's excess damage, the attack before a buff, or a dead player's seat */
    int ongoing;
} Context;

static inline int min_int(int a, int b) { return a < b ? a : b; }
static inline int max_int(int a, int b) { return a > b ? a : b; }
static inline int clamp(int value, int low, int high) { return max_int(low, min_int(value, high)); }

static inline uint8_t slot_at(const Side *side, int position) {
    return (uint8_t)(side->line >> (8 * position));
}
/* Past the end of the line this is slot 0, which is always safe to read. */
static inline Minion *minion_at(Side *side, int position) {
    return &side->slots[slot_at(side, position)];
}
/* A slot's position: the first equal byte of the line, or `count` or more if there is none. */
static inline int find_slot(const Side *side, int slot) {
    uint64_t differences = side->line ^ (uint64_t)slot * EACH_BYTE;
    return __builtin_ctzll(((differences - EACH_BYTE) & ~differences & TOP_BITS) | 1ull << 63) / 8;
}
static inline unsigned all_positions(const Side *side) { return (1u << side->count) - 1; }
static inline uint64_t slot_bit(const Side *side, const Minion *minion) {
    return (uint64_t)1 << (minion - side->slots);
}
static inline Side *side_of(Game *game, const Minion *minion) { return &game->sides[minion->side]; }
static inline bool is_golden(const Minion *minion) { return minion->keywords & KW_GOLDEN; }
static inline bool is_alive(const Minion *minion) {
    return (minion->health > 0) & !(minion->keywords & (KW_POISONED | KW_GONE));
}
/* A bit for each position. A wounded minion may since have been saved by a buff. */
static inline unsigned dying_positions(Side *side) {
    unsigned found = 0;
    for (uint64_t left = side->wounded; left; left &= left - 1) {
        int slot = __builtin_ctzll(left);
        found |= (unsigned)!is_alive(&side->slots[slot]) << find_slot(side, slot);
    }
    return found & all_positions(side);
}
static inline const Form *form_of(const Patch *patch, const Minion *minion) {
    return &patch->cards[minion->card].forms[is_golden(minion)];
}
static inline const Minion *printed(const Patch *patch, int card, bool golden) {
    return &patch->cards[card].forms[golden].printed;
}
static inline bool in_lobby(const Card *card, int tribes) {
    return !card->lobby_tribes || (card->lobby_tribes & tribes);
}
static inline bool is_of_kind(const Filter *filter, const Minion *minion) {
    if (filter->kind == KIND_TRIBELESS) return !minion->tribes;
    return (minion->card == filter->card) == (filter->kind == KIND_NAMED);
}
static inline bool passes(const Filter *filter, const Minion *minion, const Minion *self) {
    return (minion->keywords & (filter->having | filter->lacking)) == filter->having &&
           (!filter->tribes || (minion->tribes & filter->tribes)) &&
           (filter->relation == IS_ANY || (filter->relation == IS_SELF) == (minion == self)) &&
           (filter->kind == KIND_ANY || is_of_kind(filter, minion));
}
static inline void add_stats(Minion *minion, int attack, int health) {
    minion->attack = clamp(minion->attack + attack, 0, MAX_STAT);
    minion->health = min_int(minion->health + health, MAX_STAT);
    minion->max_health = min_int(minion->max_health + health, MAX_STAT);
}
static inline Context context_for(Game *game, Side *side, Minion *self, Minion *subject) {
    return (Context){
        .game = game, .side = side, .self = self, .subject = subject, .ongoing = NOT_ONGOING};
}

/* board.c */
void open_game(Game *game, const Patch *patch, const Seat *first, const Seat *second, int tribes);
void listen_to_hero(const Patch *patch, Side *side);
int position_of(const Side *side, const Minion *minion);
Gap *gap_of(Side *side, const Minion *minion);
Minion *place_minion(Side *side, const Minion *minion, int position);
void remove_minion(Side *side, int position);
int summon(Game *game, Side *side, const Minion *minion, const Minion *beside, Minion **summoned);
bool gain_ability(const Patch *patch, Minion *minion, int ability, int times);

/* auras.c */
void apply_auras(Game *game, bool already_displayed);
static inline void update_auras(Game *game) {
    if ((game->sides[0].hooks | game->sides[1].hooks) & HOOK(ON_AURA)) apply_auras(game, false);
}

/* selectors.c */
int select_minions(Context *context, const Selector *selector, Minion **selected);
Minion *select_one(Context *context, const Selector *selector);
int read_variable(Context *context, const Amount *amount);
bool holds(Context *context, const Effect *condition);
static inline int evaluate(Context *context, const Amount *amount) {
    if (amount->variable == VAR_NONE) return amount->base;
    return clamp(amount->base + amount->factor * read_variable(context, amount), -MAX_STAT,
                 MAX_STAT);
}

/* triggers.c */
void run_card(Context *context, const Form *form, int trigger);
void run_own(Context *context, int trigger);
void tell_hero_card(Context context, int trigger);
void tell_hero(Game *game, Side *side, int trigger, Minion *subject, int detail);
void tell_minions(Game *game, Side *side, int trigger, Minion *subject);
void run_deathrattles(Game *game, Minion *minion);
int ask_rule(Game *game, Side *side, int trigger);
static inline void announce(Game *game, Side *side, int trigger, Minion *subject) {
    if (!(side->hooks & HOOK(trigger))) return;
    tell_minions(game, side, trigger, subject);
    if (side->hero_hooks & HOOK(trigger)) tell_hero(game, side, trigger, subject, 0);
}
static inline void run_if_hooked(Game *game, Minion *minion, int trigger, Minion *subject,
                                 int detail) {
    if (!(minion->hooks & HOOK(trigger))) return;
    Context context = context_for(game, side_of(game, minion), minion, subject);
    context.detail = detail;
    run_own(&context, trigger);
}
/* The total of a standing rule such as ON_EXTRA_DEATHRATTLES. */
static inline int total_under(Game *game, Side *side, int trigger) {
    return side->hooks & HOOK(trigger) ? ask_rule(game, side, trigger) : 0;
}
/* How many times something happens under a standing rule such as ON_DEATHRATTLE_TIMES. */
static inline int times_under(Game *game, Side *side, int trigger) {
    return side->hooks & HOOK(trigger) ? max_int(1, ask_rule(game, side, trigger)) : 1;
}

/* effects.c, seat_effects.c, phased_effects.c */
void buff_minion(Context *context, Minion *minion, int attack, int health, uint32_t keywords);
void run_phased_effect(Context *context, const Effect *effect);
void run_effects(Context *context, const Effect *effects, int count);
void run_seat_effect(Context *context, const Effect *effect);

/* scratch.c */
void open_scratch(const Patch *patch, Side *side);
void copy_scratch(Scratch *to, const Scratch *from);
int16_t *own_counter(Context *context);
uint32_t *own_kept(Context *context);
void add_bonuses(Game *game, Minion *minion, bool on_board);
void gain_card(Context *context, const Effect *effect);
void keep_card(Context *context, Minion *minion);
void wait_for_space(Context *context, const Effect *effect);
void fill_space(Game *game);

/* draws.c */
Pending plan_draw(Context *context, const Effect *effect);
bool draw_planned(Game *game, Side *side, Pending plan, const Minion *shown, int shown_count,
                  Minion *drawn);
bool draw_card(Context *context, const Effect *effect, int nth, Minion *drawn);
int list_pairs(Game *game, Side *side, uint16_t *cards);

/* combat.c */
void deal_damage(Game *game, Minion *source, Minion **victims, int count, int amount);
void attack_at_once(Game *game, Minion *attacker, Minion *target);
int fight(Game *game);

/* deaths.c */
void resolve_deaths(Game *game);
void settle(Game *game);

/* opening.c */
Side *start_combat(Game *game);

/* battle.c */
int fight_for_real(Lobby *lobby, Seat *first, Seat *second);

/* trace.c */
void record_event(Game *game, int kind, const Minion *actor, const Minion *other, int amount);
static inline void note(Game *game, int kind, const Minion *actor, const Minion *other,
                        int amount) {
    if (UNLIKELY(game->trace)) record_event(game, kind, actor, other, amount);
}
