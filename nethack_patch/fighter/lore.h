/* What an experienced player knows by heart: the look of each glyph, and the facts of each species
   and item. It holds nothing of any one game. */

#ifndef FIGHTER_LORE_H
#define FIGHTER_LORE_H

#include <stdbool.h>
#include <stdint.h>

enum look {
    LOOK_NOTHING, /* unexplored, or a passing effect such as a ray */
    LOOK_WALL, LOOK_FLOOR, LOOK_CORRIDOR, LOOK_DOORWAY, LOOK_OPEN_DOOR, LOOK_CLOSED_DOOR,
    LOOK_STAIRS_UP, LOOK_STAIRS_DOWN, LOOK_FURNITURE, LOOK_HAZARD, LOOK_OBJECT, LOOK_BOULDER,
    LOOK_ENGULFER,
    /* From here on, a creature stands on the square. */
    LOOK_MONSTER, LOOK_PET, LOOK_UNSEEN
};

enum trait {
    IGNORES_ELBERETH = 1 << 0, SHOOTS = 1 << 1, ARMED = 1 << 2, CASTS = 1 << 3,
    POISONS = 1 << 4, DISABLES = 1 << 5, STEALS = 1 << 6, HOLDS = 1 << 7, PETRIFIES = 1 << 8,
    PARALYSES_ATTACKER = 1 << 9, EXPLODES = 1 << 10, SUMMONS = 1 << 11, FOLLOWS = 1 << 12,
    OPENS_DOORS = 1 << 13, ERRATIC = 1 << 14, KEEPS_OUT_OF_LINE = 1 << 15, LARGE = 1 << 16,
    NO_DIAGONALS = 1 << 17, ALWAYS_HOSTILE = 1 << 18, CORRODES = 1 << 19
};

enum element { PLAIN, FIRE_RAY, COLD_RAY, SLEEP_RAY, SHOCK_RAY };

#define MOST_ATTACKS 6
#define UNKNOWN_SPECIES (-1)

struct species {
    uint32_t traits;
    int8_t level, speed, armor_class, magic_resistance, difficulty;
    uint8_t resists; /* a bit for each element */
    int8_t attack_count;
    float mean_blows[MOST_ATTACKS];
    float most_damage; /* of one round of blows */
    float passive;     /* mean damage to whoever strikes it */
};

enum role {
    ARCHEOLOGIST, BARBARIAN, CAVEMAN, HEALER, KNIGHT, MONK, PRIEST, RANGER, ROGUE, SAMURAI, TOURIST,
    VALKYRIE, WIZARD_ROLE, ROLE_COUNT
};

/* What an item or a spell does in a fight. */
enum effect {
    MELEE_WEAPON, LAUNCHER, MISSILE, HEALS, HASTENS, CURES, FEEDS, TELEPORTS, DIGS, SCARES, STRIKES,
    SLEEPS, HINDERS, UNKNOWN_POTION, UNKNOWN_SCROLL, UNKNOWN_WAND, EFFECT_COUNT, NO_EFFECT
};

/* One line of the inventory, or one spell. */
struct item {
    uint8_t effect, element;
    char letter;
    char use_key, aim_key; /* the commands that use it on the hero and on a monster, or 0 */
    int8_t skill;          /* of a weapon. Ammunition has its launcher's */
    int8_t to_hit;
    int8_t power, failure; /* of a spell */
    bool wielded, cursed, blessed, two_handed, needs_launcher, bounces, cures_stoning;
    bool is_shield, is_gloves, is_suit; /* worn */
    int16_t count;                      /* for a wand its charges, or -1 if they are unknown */
    float amount[2]; /* mean damage to a small and to a large monster, or health restored */
};

void lore_load(void);
enum look lore_look(int glyph);
int lore_species_of(int glyph);
const struct species *lore_species(int species);

/* The role that the hero's own glyph shows, or -1. */
int lore_role_of(int glyph);
bool lore_is_trained(int role, int skill);

/* Reads a line of the inventory, or a spell's name. What is of no use has NO_EFFECT. */
struct item lore_item(const char *line, int object_class);
struct item lore_spell(const char *name);

#endif
