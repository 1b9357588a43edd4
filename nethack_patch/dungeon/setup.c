/* Booting NetHack, once, and opening each fight from there. */

#include "dungeon.h"

#include <stddef.h>
#include <stdlib.h>

#define LEVELS_IN_DOOM 29
#define LEVELS_IN_MINES 10
#define FIRST_DEPTH_IN_MINES 3
#define PERCENT_IN_MINES 25

extern struct objclass object_table[];
extern void *gbuf, *could_see, *viz_clear, *left_ptrs, *right_ptrs;

static struct slot_memory *slot_memories;

/* The Dungeons of Doom and the Gnomish Mines. Every special level lies in a third dungeon, below
   them both, which nothing leads to. */
static void make_dungeons(void)
{
    extern int n_dgns;
    static const struct {
        int depth, levels;
    } extents[] = {{1, LEVELS_IN_DOOM}, {LEVELS_IN_DOOM + 1, 1}, [MINES] = {1, LEVELS_IN_MINES}};

    memset(&dungeon_topology, 1, sizeof dungeon_topology);
    mines_dnum = MINES;
    n_dgns = SIZE(extents);
    for (int i = 0, ledger = 0; i < n_dgns; ledger += extents[i++].levels) {
        dungeons[i].depth_start = extents[i].depth;
        dungeons[i].num_dunlevs = extents[i].levels;
        dungeons[i].entry_lev = 1;
        dungeons[i].ledger_start = ledger;
    }
    strcpy(dungeons[0].dname, "The Dungeons of Doom");
    strcpy(dungeons[MINES].dname, "The Gnomish Mines");
}

static void claim_slot_memory(int slot)
{
    struct slot_memory *own = fight.own = &slot_memories[slot];

    memset(own, 0, offsetof(struct slot_memory, locations));
    level.locations = own->locations;
    level.objects = own->objects;
    level.monsters = own->monsters;
    gbuf = own->gbuf;
    could_see = own->could_see;
    viz_clear = own->viz_clear;
    left_ptrs = own->left_ptrs;
    right_ptrs = own->right_ptrs;
    rooms = own->rooms;
    subrooms = &rooms[MAXNROFROOMS + 1];
    objects = memcpy(own->object_table, object_table, sizeof own->object_table);
    vision_init();
}

void boot_nethack(const void *unused)
{
    if (!(slot_memories = calloc(rules.slots, sizeof *slot_memories)))
        arena_panic("There is not enough memory for %d games.", rules.slots);
    fighter_reset(&slot_memories->fighter, 0); /* it reads NetHack's tables before any shuffling */
    claim_slot_memory(0);
    start_nethack();
    install_prompts();
    install_screen();
    make_dungeons();

    /* NLE's options, where they differ from the host's. */
    flags.confirm = iflags.use_color = iflags.mention_walls = TRUE;
    iflags.cmdassist = FALSE;
    reglyph_darkroom();
}

void mark_engine_memory(void)
{
    extern int mrank_sz;

    mark(&mrank_sz, sizeof mrank_sz, ONE_GAME);
    mark(object_table, sizeof fight.own->object_table, ALL_GAMES);
    mark(obj_descr, NUM_OBJECTS * sizeof *obj_descr, ALL_GAMES);
}

int weighted_index(const int16_t *weights, int count)
{
    int total = 0, index = 0;

    for (int i = 0; i < count; i++)
        total += weights[i];
    if (!total)
        return -1;
    for (int left = rn2(total); (left -= weights[index]) >= 0;)
        index++;
    return index;
}

static void describe_hero(struct setting *setting)
{
    setting->role = flags.initrole;
    setting->race = flags.initrace;
    setting->depth = depth(&u.uz);
    setting->in_mines = In_mines(&u.uz);
    setting->level = u.ulevel;
    setting->health = u.uhp;
    setting->max_health = u.uhpmax;
    setting->armor_class = u.uac;
    setting->hunger = u.uhs;
    setting->in_passage = fight.was_in_passage = is_passage(u.ux, u.uy);
    setting->supplies = -1; /* until the fighter has seen the pack */
}

size_t opening_size(void)
{
    return sizeof(struct opening);
}

void open_fight(const void *request)
{
    const struct opening *opening = request;

    seed_generators(opening->seed);
    claim_slot_memory(opening->slot);
    program_state.wizkit_wishing = TRUE; /* silences messages */
    int depth = 1 + weighted_index(rules.depths, MAX_DEPTH);
    boolean in_mines = depth >= FIRST_DEPTH_IN_MINES && depth < LEVELS_IN_MINES
                       && percent(PERCENT_IN_MINES);

    init_objects();
    make_hero(depth);
    make_level(depth, in_mines);
    stock_pack();
    wear_hero_down();
    recall_level();
    if (opening->seed % 100 < (uint64_t) rules.moves_only)
        for (const char *key = "s<>EcwqreatzZ\xf0"; *key; key++) /* the last is KEY_PRAY */
            fighter_forbid(&fight.own->fighter, (uint8_t) *key);
    make_monsters();
    describe_hero(&fight.setting);
    fight.first_turn = fight.command_turn = fight.contact_turn = moves;
    fight.pack_changed = fight.has_news = TRUE;
    moveloop(FALSE);
    program_state.wizkit_wishing = FALSE;
}
