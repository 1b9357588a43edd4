/* A level from NetHack's generator, the part of it that the hero has explored, and where the hero
   stands. */

#include "dungeon.h"
#include "sp_lev.h"

#define PERCENT_JUST_ARRIVED 4
#define PERCENT_IN_PASSAGE 50
#define FEWEST_STEPS_EXPLORED 15
#define TRIES 200

extern void mkmap(lev_init *);

static coord free_floor(void)
{
    coord square;

    do
        square = (coord){rnd(COLNO - 1), rn2(ROWNO)};
    while (levl[square.x][square.y].typ != ROOM || occupied(square.x, square.y)
           || (levl[square.x][square.y].roomno >= ROOMOFFSET && !In_mines(&u.uz)
               && rooms[levl[square.x][square.y].roomno - ROOMOFFSET].rtype != OROOM));
    return square;
}

/* A cavern, with the stairs, objects and traps of an ordinary level of the Mines. */
void arena_make_mine(void)
{
    coord square;

    mkmap(&(lev_init){.fg = ROOM, .bg = STONE, .smoothed = TRUE, .joined = TRUE, .lit = -1,
                      .walled = TRUE});
    wallification(1, 0, COLNO - 1, ROWNO - 1);
    for (int up = FALSE; up <= (u.uz.dlevel > 1); up++) {
        square = free_floor();
        mkstairs(square.x, square.y, up, NULL);
    }
    for (int i = 0; i < 7; i++) {
        square = free_floor();
        mkobj_at(i < 3 ? GEM_CLASS : i < 4 ? TOOL_CLASS : RANDOM_CLASS, square.x, square.y, TRUE);
    }
    for (int i = 0; i < 6; i++) {
        square = free_floor();
        mktrap(0, 0, NULL, &square);
    }
}

boolean is_passage(int x, int y)
{
    return levl[x][y].typ == CORR || levl[x][y].typ == DOOR;
}

static boolean can_enter(int x, int y, boolean through_doors)
{
    int type = levl[x][y].typ;

    if (through_doors)
        return ACCESSIBLE(type) || type == SDOOR || type == SCORR;
    return ACCESSIBLE(type) && !closed_door(x, y);
}

void walk_from(struct walk *walk, int x, int y, int most_steps, boolean through_doors)
{
    memset(walk->steps, UNREACHED, sizeof walk->steps);
    walk->steps[x][y] = 0;
    walk->squares[0] = (coord){x, y};
    walk->count = 1;
    for (int done = 0; done < walk->count; done++) {
        coord from = walk->squares[done];
        int steps = walk->steps[from.x][from.y] + 1;

        if (steps > most_steps)
            return;
        for (x = max(from.x - 1, 1); x <= min(from.x + 1, COLNO - 1); x++)
            for (y = max(from.y - 1, 0); y <= min(from.y + 1, ROWNO - 1); y++)
                if (walk->steps[x][y] == UNREACHED && can_enter(x, y, through_doors)) {
                    walk->steps[x][y] = steps;
                    walk->squares[walk->count++] = (coord){x, y};
                }
    }
}

static void remember(int x, int y)
{
    levl[x][y].seenv = SVALL;
    magic_map_background(x, y, FALSE);
}

/* The hero has found what was secret here, and has opened most doors. A shop's stays as it is. */
static void explore(int x, int y)
{
    struct rm *square = &levl[x][y];

    if (square->typ == SCORR)
        square->typ = CORR;
    if (square->typ == SDOOR)
        cvt_sdoor_to_door(square);
    if (closed_door(x, y) && percent(85) && !*in_rooms(x, y, SHOPBASE))
        square->doormask = square->doormask & D_LOCKED && rn2(2) ? D_BROKEN : D_ISOPEN;
    remember(x, y);
    if (!is_passage(x, y))
        for (int i = x - 1; i <= x + 1; i++)
            for (int j = y - 1; j <= y + 1; j++)
                if (isok(i, j) && !levl[i][j].seenv && levl[i][j].typ != STONE
                    && (IS_WALL(levl[i][j].typ) || levl[i][j].typ == SDOOR))
                    remember(i, j);
}

static void remember_traps_and_objects(void)
{
    for (struct trap *trap = ftrap; trap; trap = trap->ntrap)
        if (levl[trap->tx][trap->ty].seenv && percent(35))
            trap->tseen = TRUE;
    for (struct trap *trap = ftrap; trap; trap = trap->ntrap)
        if (trap->tseen && levl[trap->tx][trap->ty].seenv)
            map_trap(trap, FALSE);
    for (struct obj *item = fobj; item; item = item->nobj)
        if (levl[item->ox][item->oy].seenv)
            map_object(level.objects[item->ox][item->oy], FALSE);
}

static boolean is_fit_to_start_on(coord square)
{
    int x = square.x, y = square.y, room = levl[x][y].roomno - ROOMOFFSET;

    return can_enter(x, y, FALSE) && !t_at(x, y) && !MON_AT(x, y) && !sobj_at(BOULDER, x, y)
           && (room < 0 || In_mines(&u.uz) || rooms[room].rtype == OROOM);
}

static coord starting_square(const struct walk *explored)
{
    boolean in_passage = !In_mines(&u.uz) && percent(PERCENT_IN_PASSAGE);

    for (int tries = 0; tries < TRIES; tries++) {
        coord square = explored->squares[rn2(explored->count)];

        if (is_passage(square.x, square.y) == in_passage && is_fit_to_start_on(square))
            return square;
    }
    return explored->squares[0];
}

void make_level(int depth, boolean in_mines)
{
    static struct walk explored;

    u.uz.dnum = in_mines ? MINES : 0;
    u.uz.dlevel = dunlev_reached(&u.uz) = depth;
    u.utolev = u.uz0 = u.uz;
    reset_rndmonst(NON_PM);
    mklev();

    coord entry = xupstair ? (coord){xupstair, yupstair} : free_floor();
    int steps = percent(PERCENT_JUST_ARRIVED) ? 0
                : percent(40) ? UNREACHED - 1 : between(FEWEST_STEPS_EXPLORED, 70);

    walk_from(&explored, entry.x, entry.y, steps, TRUE);
    for (int i = 0; i < explored.count; i++)
        explore(explored.squares[i].x, explored.squares[i].y);
    remember_traps_and_objects();

    coord start = starting_square(&explored);

    u_on_newpos(start.x, start.y);
    if (MON_AT(u.ux, u.uy))
        mnexto(m_at(u.ux, u.uy));
    vision_reset();
    docrt();
    check_special_room(FALSE);
}
