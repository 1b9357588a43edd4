/* Writes a fight of the dungeon as a saved game, which stock NLE restores. fighter_agreement.py
   links it with the engine. It also writes the terrain that the hero remembers. */

#include "../dungeon/dungeon.h" /* the engine's, and not NetHack's */

#include <stdio.h>

/* The engine reaches the map through a pointer, and the size of the map is what must be saved. */
#undef levl
#define levl (*(struct rm(*)[COLNO][ROWNO]) level.locations)
#define sethanguphandler(handler)
#include "../src/save.c"

struct saved_fight {
    int32_t last_prayer;
    int16_t terrain[MAP_ROWS][MAP_COLUMNS];
};

/* Stock NetHack looks some dungeons up by name. Nothing leads to these. */
static void add_dungeon(const char *name)
{
    extern int n_dgns;
    branch *portal = (branch *) alloc(sizeof *portal);

    dungeons[n_dgns] = dungeons[1];
    dungeons[n_dgns].ledger_start = maxledgerno();
    strcpy(dungeons[n_dgns].dname, name);
    *portal = (branch){.type = BR_PORTAL, .end1 = {1, 1}, .end2 = {n_dgns++, 1}};
    insert_branch(portal, FALSE);
}

static void save(const void *destination)
{
    struct saved_fight *saved = (struct saved_fight *) destination;

    saved->last_prayer = fight.last_prayer;
    for (int y = 0; y < MAP_ROWS; y++)
        for (int x = 0; x < MAP_COLUMNS; x++)
            saved->terrain[y][x] = levl[x + 1][y].glyph;
    saved->terrain[u.uy][u.ux - 1] = back_to_glyph(u.ux, u.uy);

    add_dungeon("The Quest");
    add_dungeon("Fort Ludios");
    strcpy(plname, "Hero");
    strcpy(SAVEF, "saved");
    flags.ins_chkpt = FALSE;
    program_state.something_worth_saving = TRUE;
    if (!dosave0())
        arena_panic("The game was not saved.");
}

/* Saves the game that was started last, as `saved` in the working folder. That ends it. */
__attribute__((visibility("default"))) const char *save_fight(struct saved_fight *saved)
{
    run_guarded(save, saved);
    restore_shared_memory();
    return fight_status == FAILED ? transcript->cause : NULL;
}
