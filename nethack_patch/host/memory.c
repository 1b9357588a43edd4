/* Swapping games in and out of NetHack's global variables.

   Every byte of those variables belongs to the game unless it is marked otherwise. Shared
   bytes, such as tables, are those that no fight changes: restore_shared_memory
   checks that after every request. Scratch bytes are written before they are read.

   Games also agree in most of their own bytes. So an image holds only the cache lines that differ
   from a base, and between two games the variables hold that base. Any state would do. It is that
   of the first game to be unloaded, as all fights are much alike. */

#include "host.h"
#include "func_tab.h"

#include <stddef.h>
#include <stdlib.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#define MAX_SPANS 512

struct line {
    _Alignas(LINE) uint64_t words[LINE / sizeof(uint64_t)];
};

struct spans {
    struct {
        char *start;
        size_t size;
    } at[MAX_SPANS];
    int count;
    size_t total;
};

extern char game_data[], shared_data[], host_data[], game_bss[], shared_bss[], host_bss[];
extern char obufs[], mbufs[];
extern const size_t obufs_size, mbufs_size;

static struct spans shared_spans;
static char *shared_copy;
static int game_line_count;
static struct line **game_lines;
static struct line *booted_lines, *base_lines; /* copies of game_lines */
static struct heap *booted_heap;
static char *owners; /* of each byte from game_data to host_bss, while they are being mapped */

static void *resize(void *block, size_t size)
{
    if (!(block = realloc(block, size)))
        abort();
    return block;
}

static void *allocate_lines(size_t size)
{
    void *block;

    if (posix_memalign(&block, LINE, size))
        abort();
    return block;
}

void mark(const void *start, size_t size, enum owner owner)
{
    const char *first = start;

    if (first < game_data || first + size > host_bss)
        abort(); /* the linker has not kept the objects in order */
    memset(owners + (first - game_data), owner, size);
}

static void mark_everything(void)
{
    mark(game_data, shared_data - game_data, ONE_GAME);
    mark(game_bss, shared_bss - game_bss, ONE_GAME);
    mark(shared_data, host_data - shared_data, ALL_GAMES);
    mark(shared_bss, host_bss - shared_bss, ALL_GAMES);

    int commands = 0;
    while (extcmdlist[commands].ef_txt)
        commands++;
    mark(extcmdlist, commands * sizeof *extcmdlist, ALL_GAMES);
    mark(&Cmd, sizeof Cmd, ALL_GAMES);

    mark(obufs, obufs_size, SCRATCH);
    mark(mbufs, mbufs_size, SCRATCH);
    mark(lastseentyp, COLNO * ROWNO, SCRATCH); /* only the dungeon overview reads it */
    mark_engine_memory();
}

static void add_to_spans(struct spans *spans, char *start, size_t size)
{
    int last = spans->count - 1;

    if (last < 0 || spans->at[last].start + spans->at[last].size != start) {
        if (spans->count == MAX_SPANS)
            abort();
        last = spans->count++;
        spans->at[last].start = start;
    }
    spans->at[last].size += size;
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

static size_t heap_size(const struct heap *of)
{
    return offsetof(struct heap, bytes) + of->used;
}

static struct line *copy_game_lines(void)
{
    struct line *copy = allocate_lines(game_line_count * LINE);

    for (int i = 0; i < game_line_count; i++)
        copy[i] = *game_lines[i];
    return copy;
}

/* A line with several owners is swapped, which is right for any byte. */
static enum owner owner_of_line(size_t start)
{
    return memcmp(owners + start, owners + start + 1, LINE - 1) ? ONE_GAME : owners[start];
}

/* Call once, after NetHack has booted. */
void map_memory(void)
{
    size_t size = host_bss - game_data;

    owners = memset(resize(NULL, size), SCRATCH, size);
    mark_everything();
    game_lines = resize(NULL, size / LINE * sizeof *game_lines);
    for (size_t start = 0; start < size; start += LINE) {
        if (owner_of_line(start) == ONE_GAME)
            game_lines[game_line_count++] = (struct line *) (game_data + start);
        else if (owner_of_line(start) == ALL_GAMES)
            add_to_spans(&shared_spans, game_data + start, LINE);
    }
    free(owners);

    shared_copy = resize(NULL, shared_spans.total);
    copy_out(&shared_spans, shared_copy);
    booted_lines = copy_game_lines();
    booted_heap = memcpy(resize(NULL, heap_size(&heap)), &heap, heap_size(&heap));
}

/* An image's bytes are its lines, then their numbers in game_lines, then its heap. */
static uint16_t *numbers_in(const struct image *image)
{
    return (uint16_t *) (image->bytes + image->line_count * LINE);
}

static char *heap_in(const struct image *image)
{
    return (char *) (numbers_in(image) + image->line_count);
}

/* No other game may be loaded. NULL stands for NetHack as it was after booting. */
void load_game(const struct image *image)
{
    if (!image) {
        for (int i = 0; i < game_line_count; i++)
            *game_lines[i] = booted_lines[i];
        memcpy(&heap, booted_heap, heap_size(booted_heap));
        return;
    }
    const struct line *lines = (const struct line *) image->bytes;
    const uint16_t *numbers = numbers_in(image);

    for (int i = 0, count = image->line_count; i < count; i++)
        *game_lines[numbers[i]] = lines[i];
    memcpy(&heap, heap_in(image), image->bytes + image->size - heap_in(image));
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static int find_changes_with_avx2(uint16_t *changed)
{
    struct line **lines = game_lines, *base = base_lines;
    int count = 0;

    for (long i = 0, end = game_line_count; i < end; i++) {
        const __m256i *a = (const __m256i *) lines[i], *b = (const __m256i *) &base[i];
        __m256i changes = (a[0] ^ b[0]) | (a[1] ^ b[1]);

        changed[count] = i;
        count += !_mm256_testz_si256(changes, changes);
    }
    return count;
}
#endif

/* Lists the game_lines that differ from the base, and returns their count. */
static int find_changes(uint16_t *changed)
{
    int count = 0;

#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return find_changes_with_avx2(changed);
#endif
    for (int i = 0; i < game_line_count; i++)
        if (memcmp(game_lines[i], &base_lines[i], LINE))
            changed[count++] = i;
    return count;
}

/* Moves the loaded game into an image, or with NULL forgets it. */
void unload_game(struct image *image)
{
    uint16_t changed[game_line_count];

    if (!base_lines)
        base_lines = copy_game_lines();
    int count = find_changes(changed);

    if (image) {
        image->line_count = count;
        image->size = count * (LINE + sizeof *changed) + heap_size(&heap);
        if (image->size > image->capacity) {
            free(image->bytes);
            image->capacity = image->size + image->size / 2;
            image->bytes = allocate_lines(image->capacity);
        }
        struct line *lines = (struct line *) image->bytes;

        for (int i = 0; i < count; i++)
            lines[i] = *game_lines[changed[i]];
        memcpy(numbers_in(image), changed, count * sizeof *changed);
        memcpy(heap_in(image), &heap, heap_size(&heap));
    }
    for (int i = 0; i < count; i++)
        *game_lines[changed[i]] = base_lines[changed[i]];
}

/* Starts to bring an image into the processor's cache, while another game is played. */
void prefetch_game(const struct image *image)
{
    for (size_t start = 0; start < image->size; start += LINE)
        __builtin_prefetch(image->bytes + start, 0, 2);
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
