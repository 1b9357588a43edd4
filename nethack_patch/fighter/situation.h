/* The stages of a decision. memory.c and pack.c bring the memory up to date, situation.c and
   moves.c work out where things stand, and actions.c, features.c and scripts.c read that. */

#ifndef FIGHTER_SITUATION_H
#define FIGHTER_SITUATION_H

#include "board.h"
#include "fighter.h"
#include "lore.h"

/* NLE's blstats. */
enum {
    STAT_X, STAT_Y, STAT_STRENGTH = 3, STAT_DEXTERITY, STAT_HEALTH = 10, STAT_MAX_HEALTH,
    STAT_DEPTH, STAT_POWER = 14, STAT_ARMOR_CLASS = 16, STAT_HIT_DICE, STAT_LEVEL, STAT_TURN = 20,
    STAT_HUNGER, STAT_LOAD, STAT_DUNGEON, STAT_FLOOR, STAT_CONDITIONS
};
enum { HUNGRY = 2, WEAK, FAINTING };
enum { BURDENED = 1, STRESSED, STRAINED };
enum {
    STONING = 1, SLIMING = 2, STRANGLED = 4, ILL = 8 | 16, BLIND = 32, STUNNED = 128,
    CONFUSED = 256, HALLUCINATING = 512, LEVITATING = 1024,
    DYING = STONING | SLIMING | STRANGLED | ILL
};
#define GEHENNOM 1
#define NORMAL_SPEED 12

enum layer {
    WALKABLE, SOLID, CORRIDORS, DOORWAYS, DOORS, CLOSED, STAIRS_UP, STAIRS_DOWN, FURNITURE, HAZARDS,
    BOULDERS, CREATURES, LAYER_COUNT
};
enum attitude { HOSTILE, PEACEFUL, TAME };
enum place_kind { CORRIDOR, STAIRS, AWAY };

#define MAX_TRACKS 20
#define LETTERS 52
#define LONG_AGO (-1000)

/* A monster, followed from sight to sight by its species and its square. */
struct track {
    int8_t x, y; /* on the map */
    int16_t species;
    uint8_t attitude;
    bool shown, has_moved, came_closer;
    int8_t hits; /* blows and shots that it took */
    int32_t seen, active, fled, slept; /* turns. It is active when it moves or strikes */
};

/* Bit x + HERO_COLUMN is column x, so that a board's row is a shift away. */
typedef unsigned __int128 map_row __attribute__((aligned(8)));

struct memory {
    int16_t glyphs[MAP_ROWS][MAP_COLUMNS];
    map_row layers[MAP_ROWS][LAYER_COUNT];
    int32_t dungeon, floor, turn, health, last_prayer;
    struct sight_square hero, danger; /* where the nearest hostile was last known to be */
    int8_t role;
    bool cannot_squeeze, hastened, engulfed;
    uint32_t forbidden_keys[8];

    struct track tracks[MAX_TRACKS];
    int track_count;

    struct item items[ITEM_ROWS], weapon;
    int item_count, pack_version, pack_worth;
    bool has_pack, has_shield, has_gloves, has_suit;
    uint8_t zaps[LETTERS];
    uint64_t spent_wands;

    /* The fight so far. */
    int32_t began, last_blow, last_engaged, was_shot, was_held, wrote, hit_on_elbereth;
    float last_loss, recent_loss;
    bool same_turn, move_failed, was_on_elbereth;
    int last_action, last_target; /* the target is a track, or -1 */
    struct keystrokes last_keys;
    uint8_t tries[ACTION_COUNT]; /* in this turn */

    /* Of the last percept. */
    struct keystrokes keys[ACTION_COUNT];
    int8_t row_tracks[MONSTER_ROWS];
};

struct monster {
    const struct track *track;
    const struct species *species;
    struct spot spot;
    bool hostile, adjacent, idle, fleeing, asleep;
    bool harmless;    /* it cannot come, or has no attack */
    bool untouchable; /* striking it would cost more than it gains */
    int distance, steps;
    int approach, line_up, line; /* directions: two steps, and that of a clear shot */
    int ray_room;                /* squares that a ray is known to travel before it bounces */
    bool friend_behind;
    float health, full_health; /* estimates */
    float threat, burst;       /* its mean and its greatest damage in a turn */
    float damage_taken;        /* from the hero's mean blow */
};

struct place {
    int direction, steps;
    int lead;           /* how many steps later than the hero the first hostile can be there */
    int reachers;       /* hostiles that can strike after the first step */
    float threat;       /* theirs */
    bool in_line;       /* that step ends in line with a hostile */
    bool leads_up;
};

struct situation {
    const struct memory *memory;
    const int32_t *stats;
    int turn, health, max_health, conditions, speed;
    bool engulfed, on_elbereth, critical, in_trouble, held, engaged;
    float prayer_odds;

    struct spot hero, danger;
    struct board layers[LAYER_COUNT], open, occupied, chokepoints, stairs;
    struct paths own_paths, hostile_paths;

    struct monster monsters[MAX_TRACKS]; /* hostile and near ones first */
    int monster_count;
    int hostiles, near, adjacent; /* how many that can do harm. Near is within reach next turn */
    float threat, burst;          /* of the near ones */
    float fearless_threat;        /* of those near ones that Elbereth does not stop */
    float expected_loss;          /* from trading blows with all, the weakest first */
    int exposure;                 /* open squares next to the hero */
    int door;                     /* the direction of a door to close on the hostiles */

    struct place places[PLACE_ROWS];
    bool legal[ACTION_COUNT];
};

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

static inline int aim(int item, int monster)
{
    return ACT_AIM + item * MONSTER_ROWS + monster;
}

static inline int letter_index(char letter)
{
    return (unsigned) (letter >= 'a' ? letter - 'a' : letter - 'A' + 26) % LETTERS;
}

static inline int monster_rows(const struct situation *now)
{
    return MIN(now->monster_count, MONSTER_ROWS);
}

static inline bool stands_on(const struct situation *now, enum layer layer)
{
    return has(&now->layers[layer], now->hero);
}

/* memory.c */
void remember_map(struct memory *, const struct sight *);
void remember_fight(struct memory *, const struct sight *);

/* pack.c */
void remember_pack(struct memory *, const struct sight *);
float item_damage(const struct situation *, const struct item *, const struct species *,
                  bool aimed);

/* situation.c */
void assess(struct situation *, const struct memory *, const struct sight *);

/* moves.c */
void plan_moves(struct situation *);
bool can_step(const struct situation *, int direction);

/* actions.c: fills `now->legal`, and the keys of each legal action. */
void list_actions(struct situation *now, struct keystrokes *keys);

/* features.c */
void write_features(const struct situation *, int8_t *values);

/* scripts.c */
int expert_action(const struct situation *);
int baseline_action(const struct situation *);

#endif
