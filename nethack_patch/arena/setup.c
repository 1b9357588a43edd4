/* Booting NetHack into an empty room, once, and opening each fight from there. */

#include "arena.h"

#define DUNGEON_LEVELS 25

/* One dungeon, in whose first level the room lies. Every special level is somewhere else. */
static void make_dungeon(void)
{
    extern int n_dgns;

    memset(&dungeon_topology, 1, sizeof dungeon_topology);
    strcpy(dungeons[0].dname, "The Dungeons of Doom");
    dungeons[0].num_dunlevs = DUNGEON_LEVELS;
    dungeons[0].entry_lev = dungeons[0].dunlev_ureached = dungeons[0].depth_start = 1;
    n_dgns = 1;
    u.uz.dlevel = 1;
    init_mapseen(&u.uz);
}

static void make_room(void)
{
    for (int x = 0; x < COLNO; x++)
        for (int y = 0; y < ROWNO; y++)
            levl[x][y].glyph = cmap_to_glyph(S_stone);
    level.flags.hero_memory = TRUE;
    subrooms[0].hx = -1;
    add_room(LEFT, TOP, LEFT + rules.width - 1, TOP + rules.height - 1, TRUE, OROOM, FALSE);
    topologize(&rooms[0]);
    set_wall_state();
    for (int x = 0; x < COLNO; x++)
        for (int y = 0; y < ROWNO; y++)
            if (IS_STWALL(levl[x][y].typ))
                levl[x][y].wall_info |= W_NONDIGGABLE | W_NONPASSWALL;
}

/* A human, and chaotic like the paper's barbarian if the role allows it. */
static void choose_character(void)
{
    strcpy(plname, "Hero");
    flags.initrole = rules.role;
    flags.initrace = str2race("human");
    flags.initgend = !validgend(flags.initrole, flags.initrace, 0);
    flags.female = flags.initgend;
    flags.initalign = str2align("chaotic");
    while (!validalign(flags.initrole, flags.initrace, flags.initalign))
        flags.initalign--;
    flags.pantheon = -1;
    role_init();
    max_rank_sz();
}

void boot_nethack(const void *unused)
{
    start_nethack();
    install_prompts();
    vision_init();
    init_objects();
    for (int kind = 0; kind < NUM_OBJECTS; kind++)
        objects[kind].oc_name_known = objects[kind].oc_pre_discovered = TRUE;
    choose_character();
    make_dungeon();
    init_artifacts();
    make_room();
    vision_reset();
    clear_glyph_buffer();
}

/* The role's starting inventory decides the starting skills, so it is made and then removed. */
static void make_hero(int experience_level)
{
    u_init();
    while (invent)
        useupall(invent);
    u.umoney0 = 0;
    while (u.ulevel < experience_level)
        pluslvl(FALSE);
    u_on_newpos(LEFT, TOP);
}

static void give(struct kit_entry entry)
{
    boolean is_wand = objects[entry.kind].oc_class == WAND_CLASS;
    struct obj *item = mksobj(entry.kind, is_wand, FALSE); /* TRUE rolls the charges */

    item->blessed = item->cursed = FALSE;
    item->quan = entry.count;
    item->owt = weight(item);
    fully_identify_obj(item);
    addinv(item);
}

/* Hostile, awake and in plain sight, whatever the habits of its species. */
static void make_opponent(int species)
{
    int x = LEFT + rules.width - 1, y = TOP + rules.height - 1;
    struct monst *monster = makemon(&mons[species], x, y, MM_NOGRP | MM_NOWAIT);

    if (!monster)
        arena_panic("NetHack would not make a %s.", mons[species].mname);
    monster->mpeaceful = monster->msleeping = monster->mundetected = FALSE;
    set_malign(monster);
    if (monster->m_ap_type)
        seemimic(monster);
    fight.opponent_id = monster->m_id;
    fight.species = NON_PM;
    fight.target = (coord){x, y};
}

size_t opening_size(void)
{
    return sizeof(struct opening) + rules.kit_size * sizeof(struct kit_entry);
}

void open_fight(const void *request)
{
    const struct opening *opening = request;
    const struct kit_entry *kit = (const void *) (opening + 1);

    seed_generators(opening->seed);
    fight.in_setup = program_state.wizkit_wishing = TRUE; /* the second silences messages */
    make_hero(opening->level);
    for (int i = 0; i < rules.kit_size; i++)
        if (kit[i].count)
            give(kit[i]);
    make_opponent(opening->species);
    vision_recalc(0);
    see_monsters();
    fight.in_setup = program_state.wizkit_wishing = FALSE;
    moveloop(FALSE);
    locate_monster();
}
