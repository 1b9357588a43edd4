/* Swapping games in and out of NetHack's global variables.

   Every byte of those variables belongs to the game unless map_memory says otherwise. Shared
   bytes are tables and the map beyond the room, which no fight changes: restore_shared_memory
   checks that after every request. Scratch bytes are written before they are read. */

#include "arena.h"
#include "artifact.h"
#include "func_tab.h"

#include <stddef.h>
#include <stdlib.h>

#define MAX_SPANS 512

enum owner { SCRATCH, ONE_GAME, ALL_GAMES };

struct spans {
    struct {
        char *start;
        size_t size;
    } at[MAX_SPANS];
    int count;
    size_t total;
};

extern char game_data[], shared_data[], host_data[], game_bss[], shared_bss[], host_bss[];
extern char could_see[2][ROWNO][COLNO], viz_clear[ROWNO][COLNO];
extern char left_ptrs[ROWNO][COLNO], right_ptrs[ROWNO][COLNO];
extern char obufs[], mbufs[];
extern const size_t obufs_size, mbufs_size;
extern struct artifact artilist[];
extern struct {
    xchar new;
    int glyph;
} gbuf[ROWNO][COLNO];

static struct spans game_spans, shared_spans;
static struct image booted;
static char *shared_copy;
static char *owners; /* of each byte from game_data to host_bss, while they are being mapped */

static void *resize(void *block, size_t size)
{
    if (!(block = realloc(block, size)))
        abort();
    return block;
}

static void mark(const void *start, size_t size, enum owner owner)
{
    const char *first = start;

    if (first < game_data || first + size > host_bss)
        abort(); /* the linker has not kept the objects in order */
    memset(owners + (first - game_data), owner, size);
}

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

static void mark_everything(void)
{
    mark(game_data, shared_data - game_data, ONE_GAME);
    mark(game_bss, shared_bss - game_bss, ONE_GAME);
    mark(shared_data, host_data - shared_data, ALL_GAMES);
    mark(shared_bss, host_bss - shared_bss, ALL_GAMES);

    MARK_COLUMNS(level.locations);
    MARK_COLUMNS(level.objects);
    MARK_COLUMNS(level.monsters);
    MARK_ROWS(gbuf, LEFT + rules.width + 1);
    MARK_ROWS(could_see[0], COLNO);
    MARK_ROWS(could_see[1], COLNO);
    MARK_ROWS(viz_clear, COLNO);
    MARK_ROWS(left_ptrs, COLNO);
    MARK_ROWS(right_ptrs, COLNO);

    int commands = 0;
    while (extcmdlist[commands].ef_txt)
        commands++;
    mark(extcmdlist, commands * sizeof *extcmdlist, ALL_GAMES);
    mark(&Cmd, sizeof Cmd, ALL_GAMES);
    mark(rooms, (MAXNROFROOMS + 1) * 2 * sizeof *rooms, ALL_GAMES);
    mark(dungeons, MAXDUNGEON * sizeof *dungeons, ALL_GAMES);
    mark(level_info, MAXLINFO * sizeof *level_info, ALL_GAMES);
    mark(artilist, (NROFARTIFACTS + 1) * sizeof *artilist, ALL_GAMES);

    mark(obufs, obufs_size, SCRATCH);
    mark(mbufs, mbufs_size, SCRATCH);
    mark(lastseentyp, COLNO * ROWNO, SCRATCH); /* only the dungeon overview reads it */
}

static void add_span(struct spans *spans, void *start, size_t size)
{
    if (spans->count == MAX_SPANS)
        abort();
    spans->at[spans->count].start = start;
    spans->at[spans->count++].size = size;
    spans->total += size;
}

static void copy_out(const struct spans *spans, char *copy)
{
    for (int i = 0; i < spans->count; copy += spans->at[i++].size)
        memcpy(copy, spans->at[i].start, spans->at[i].size);
}

static void copy_in(const struct spans *spans, const char *copy)
{
    for (int i = 0; i < spans->count; copy += spans->at[i++].size)
        memcpy(spans->at[i].start, copy, spans->at[i].size);
}

/* Call once, after NetHack has booted. */
void map_memory(void)
{
    size_t size = host_bss - game_data;

    owners = memset(resize(NULL, size), SCRATCH, size);
    mark_everything();
    for (size_t start = 0, end = 0; start < size; start = end) {
        while (end < size && owners[end] == owners[start])
            end++;
        if (owners[start] != SCRATCH)
            add_span(owners[start] == ONE_GAME ? &game_spans : &shared_spans, game_data + start,
                     end - start);
    }
    free(owners);
    add_span(&game_spans, &fight, sizeof fight);
    add_span(&game_spans, &heap, offsetof(struct heap, bytes));

    shared_copy = resize(NULL, shared_spans.total);
    copy_out(&shared_spans, shared_copy);
    save_game(&booted);
}

/* NULL stands for NetHack as it was after booting. */
void load_game(const struct image *image)
{
    const char *bytes = (image ? image : &booted)->bytes;

    copy_in(&game_spans, bytes);
    memcpy(heap.bytes, bytes + game_spans.total, heap.used);
}

void save_game(struct image *image)
{
    size_t size = game_spans.total + heap.used;

    if (size > image->capacity) {
        image->capacity = size + heap.used / 2;
        image->bytes = resize(image->bytes, image->capacity);
    }
    copy_out(&game_spans, image->bytes);
    memcpy(image->bytes + game_spans.total, heap.bytes, heap.used);
}

/* Returns 0, or the place in the library of a byte that had changed, as `nm` numbers it. */
size_t restore_shared_memory(void)
{
    extern char __ehdr_start[];
    const char *copy = shared_copy;

    for (int i = 0; i < shared_spans.count; copy += shared_spans.at[i++].size) {
        const char *byte = shared_spans.at[i].start;

        if (memcmp(byte, copy, shared_spans.at[i].size)) {
            while (*byte == *copy)
                byte++, copy++;
            copy_in(&shared_spans, shared_copy);
            return byte - __ehdr_start;
        }
    }
    return 0;
}
