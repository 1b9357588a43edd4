/* What the arena's games share: the rock around the room, and the tables of its one dungeon. */

#include "arena.h"
#include "artifact.h"

extern char could_see[2][ROWNO][COLNO], viz_clear[ROWNO][COLNO];
extern char left_ptrs[ROWNO][COLNO], right_ptrs[ROWNO][COLNO];
extern struct artifact artilist[];
extern struct {
    xchar new;
    int glyph;
} gbuf[ROWNO][COLNO];

/* Of a map, the game owns the first `length` cells of its first `lines` lines after `skip`. */
static void mark_map(void *map, size_t size, size_t line_size, int skip, int lines, size_t length)
{
    mark(map, size, ALL_GAMES);
    for (int line = skip; line < skip + lines; line++)
        mark((char *) map + line * line_size, length, ONE_GAME);
}

#define MARK_COLUMNS(map) \
    mark_map(map, sizeof map, sizeof map[0], LEFT - 1, rules.width + 2, \
             (TOP + rules.height + 1) * sizeof map[0][0])
#define MARK_ROWS(map, columns) \
    mark_map(map, sizeof map, sizeof map[0], TOP - 1, rules.height + 2, \
             (columns) * sizeof map[0][0])

void mark_engine_memory(void)
{
    MARK_COLUMNS(level.locations);
    MARK_COLUMNS(level.objects);
    MARK_COLUMNS(level.monsters);
    MARK_ROWS(gbuf, LEFT + rules.width + 1);
    MARK_ROWS(could_see[0], COLNO);
    MARK_ROWS(could_see[1], COLNO);
    MARK_ROWS(viz_clear, COLNO);
    MARK_ROWS(left_ptrs, COLNO);
    MARK_ROWS(right_ptrs, COLNO);

    mark(rooms, (MAXNROFROOMS + 1) * 2 * sizeof *rooms, ALL_GAMES);
    mark(dungeons, MAXDUNGEON * sizeof *dungeons, ALL_GAMES);
    mark(level_info, MAXLINFO * sizeof *level_info, ALL_GAMES);
    mark(artilist, (NROFARTIFACTS + 1) * sizeof *artilist, ALL_GAMES);
}
