/* What the dungeon's files share. */

#ifndef DUNGEON_ENGINE_H
#define DUNGEON_ENGINE_H

#include "host.h"

#define MINES 2 /* the number of the Gnomish Mines among the dungeons, as in a real game */
#define UNREACHED 255

/* An item's line in the inventory, kept with all that it was worded from. */
struct pack_line {
    struct obj item;
    long circumstances;
    char text[PACK_LINE_SIZE];
};

/* Large arrays that each slot has at an address of its own, so that they need no swapping. */
struct slot_memory {
    struct sight sight;
    struct fighter fighter;
    struct percept percept;
    struct pack_line pack_lines[64]; /* by the last 6 bits of the item's letter */
    char could_see[2][ROWNO][COLNO], viz_clear[ROWNO][COLNO];
    char left_ptrs[ROWNO][COLNO], right_ptrs[ROWNO][COLNO];
    struct mkroom rooms[(MAXNROFROOMS + 1) * 2];
    /* Opening a fight writes over the rest, which therefore is not cleared first. */
    struct rm locations[COLNO][ROWNO];
    struct obj *objects[COLNO][ROWNO];
    struct monst *monsters[COLNO][ROWNO];
    struct {
        xchar new;
        short glyph;
    } gbuf[ROWNO][COLNO];
    struct objclass object_table[NUM_OBJECTS + 1];
};

struct fight {
    struct slot_memory *own;
    struct setting setting;
    unsigned foe_ids[MAX_FOES];
    long first_turn, command_turn;
    long contact_turn; /* the last on which a hostile was near, or the hero was hurt */
    long last_prayer;  /* the turn of the last one before the fight, or 0 */
    struct keystrokes keys;
    int prompts;       /* raised by this command so far */
    boolean spared;    /* a foe has gone from the fight alive */
    boolean was_in_passage;
    boolean pack_changed;
    boolean has_news;  /* the fighter has yet to see what the last command brought about */
};

/* The squares that can be walked to from one square, the nearest first. */
struct walk {
    int count;
    coord squares[COLNO * ROWNO];
    uint8_t steps[COLNO][ROWNO];
};

extern struct fight fight;

static inline boolean percent(int chance)
{
    return rn2(100) < chance;
}

static inline int between(int low, int high)
{
    return low + rn2(high - low + 1);
}

#define ANY_OF(choices) (choices)[rn2(SIZE(choices))]

/* setup.c */
int weighted_index(const int16_t *weights, int count);

/* hero.c */
void make_hero(int depth);
void wear_hero_down(void);
void draw_prayer_timeout(void);

/* gear.c */
void stock_pack(void);

/* level.c */
void make_level(int depth, boolean in_mines);
void walk_from(struct walk *, int x, int y, int most_steps, boolean through_doors);
boolean is_passage(int x, int y);

/* foes.c */
void make_monsters(void);

/* outcome.c */
boolean is_foe(const struct monst *);
void judge_fight(boolean was_hurt);

/* prompts.c */
void install_prompts(void);

/* sight.c */
void install_screen(void);
void recall_level(void);
void see_afresh(struct sight *);

/* redraw.c */
void redraw_hidden_state(const void *command);

#endif
