/* The fighter's senses: turns what a player sees into features and legal actions, and an action
   into keys. The arena and the real game both go through it, so a policy meets the same features
   in both. It never touches a game, and allocates nothing. cffi parses this file. */

#ifndef FIGHTER_H
#define FIGHTER_H

#include <stdint.h>

#define MAP_ROWS 21
#define MAP_COLUMNS 79 /* as in NLE, column 0 is NetHack's x = 1 */
#define STATUS_FIELDS 27
#define PACK_LINES 55
#define PACK_LINE_SIZE 80
#define MESSAGES_SIZE 512
#define MAX_PEACEFUL 32
#define MAX_SPELLS 12

struct sight_square {
    int8_t x, y; /* as in NLE's blstats */
};

struct sight_spell {
    char letter;
    int8_t failure; /* in percent. 100 if forgotten */
    char name[22];  /* "force bolt" */
};

/* What a player sees when the game awaits a command. The first fields are NLE's observation. */
struct sight {
    int16_t glyphs[MAP_ROWS][MAP_COLUMNS]; /* of an object, only its class is read */
    int32_t blstats[STATUS_FIELDS];
    char messages[MESSAGES_SIZE]; /* all since the last command, with two spaces between them */
    char inv_letters[PACK_LINES]; /* up to the first 0 */
    char inv_oclasses[PACK_LINES];
    char inv_strs[PACK_LINES][PACK_LINE_SIZE];
    int16_t pack_version; /* The pack and the spells are read again only when this changes. */

    /* What the commands that take no time tell: `:`, `;` and `+`. */
    int16_t on_elbereth; /* an intact one is underfoot, and the hero is not blind */
    int16_t peaceful_count, spell_count;
    struct sight_square peaceful[MAX_PEACEFUL]; /* shown monsters, pets apart */
    struct sight_spell spells[MAX_SPELLS];
};

#define MONSTER_ROWS 6
#define ITEM_ROWS 10
#define PLACE_ROWS 3
#define HERO_WIDTH 90
#define MONSTER_WIDTH 45
#define ITEM_WIDTH 27
#define PLACE_WIDTH 8
#define FEATURE_COUNT 654 /* the hero, then the rows of monsters, of items and of places */
#define FEATURE_UNIT 100  /* a feature's value is its byte over this */
#define MAX_LEGAL 48

/* An action's id is one of these, plus its row. For ACT_AIM: item * MONSTER_ROWS + monster. */
enum fighter_action {
    ACT_WAIT, ACT_ELBERETH, ACT_PRAY, ACT_TAKE_STAIRS, ACT_CLOSE_DOOR,
    ACT_RETREAT = 5, /* by place: a step toward a corridor, toward the stairs, or away */
    ACT_ATTACK = 8, ACT_APPROACH = 14, ACT_LINE_UP = 20, /* by monster */
    ACT_USE = 26, /* by item: wield, quaff, read, eat, apply, or zap or cast at oneself or down */
    ACT_AIM = 36, /* throw, fire, zap or cast an item at a monster */
    ACTION_COUNT = 96
};

/* What a policy is shown. */
struct percept {
    int8_t values[FEATURE_COUNT]; /* a row that is not in use is all 0 */
    int16_t legal[MAX_LEGAL];     /* ascending, padded with -1. ACT_WAIT is always legal */
    int16_t expert, baseline;     /* the actions that the two scripts choose */
    int16_t engaged;              /* a hostile that can do harm is near, or was just now */
    int16_t supplies;             /* the worth of potions, scrolls, wands and the next prayer */
};

/* A command as typed. `key` is a direction (hjklyubn), or one of s < > E c w q r e a t z Z, or
   KEY_PRAY. `letter` is the item or spell, and `direction` a direction or one of . > */
#define KEY_PRAY 240
struct keystrokes {
    uint8_t key, letter, direction;
};

/* What the fighter remembers of one game. It holds no pointers, so it may be copied. */
#define FIGHTER_MEMORY_WORDS 1152
struct fighter {
    uint64_t words[FIGHTER_MEMORY_WORDS];
};

#pragma GCC visibility push(default)

/* Forgets everything. `last_prayer` is the turn of the hero's last prayer, or 0 for none. */
void fighter_reset(struct fighter *, int32_t last_prayer);

/* Makes the actions illegal that begin with this key, until the next reset. */
void fighter_forbid(struct fighter *, int key);

/* Learns the terrain and the prayers of a sight that is no decision of the fighter's. Only
   `glyphs`, `blstats` and `messages` are read. It tells what lies under the hero and monsters. */
void fighter_recall(struct fighter *, const struct sight *);

/* Call it once for each decision. */
void fighter_see(struct fighter *, const struct sight *, struct percept *);

/* The keys for a legal action of the last percept, which the fighter remembers having taken. */
struct keystrokes fighter_act(struct fighter *, int action);

/* The key that answers a question of one key, asked during this command: its item, its direction,
   y, n, or escape for a question that it does not know. A line of text is "Elbereth" if the
   command is E and the question begins "What do you want to", and is escaped otherwise. The spell
   menu takes `letter`. Other menus, and cursors on the map, are escaped. */
int fighter_answer(struct keystrokes, const char *question);

/* The name of a feature within its row: `id` counts through the hero's, a monster's, an item's
   and a place's. */
const char *fighter_feature_name(int id);

/* Whether only a look can tell if the monster of this glyph is peaceful. */
int fighter_may_be_peaceful(int glyph);

#pragma GCC visibility pop

#endif
