/* NetHack's malloc and free. A game's heap is one small block at a fixed address, so it can be
   swapped by copying. */

#include "host.h"

#define HEADER 8
#define GRAIN 16
#define FINE_CLASSES 32

struct heap heap;

/* Sizes rise by GRAIN through the fine classes, and then double. */
static size_t class_size(int class)
{
    if (class <= FINE_CLASSES)
        return class * GRAIN;
    return (size_t) FINE_CLASSES * GRAIN << (class - FINE_CLASSES);
}

static uint32_t *header(uint32_t offset)
{
    return (uint32_t *) (heap.bytes + offset - HEADER);
}

void *arena_malloc(size_t size)
{
    if (size > HEAP_BYTES / 2)
        return NULL;
    int class = min((size + GRAIN - 1) / GRAIN, FINE_CLASSES);
    while (class_size(class) < size)
        class++;

    uint32_t offset = heap.free[class];
    if (offset) {
        heap.free[class] = header(offset)[1];
    } else {
        if (heap.used + HEADER + class_size(class) > HEAP_BYTES)
            return NULL;
        offset = heap.used + HEADER;
        heap.used = offset + class_size(class);
        header(offset)[0] = class;
    }
    /* Cleared, as what lies here may come from another game. */
    return memset(heap.bytes + offset, 0, class_size(class));
}

void arena_free(void *block)
{
    if (!block)
        return;
    uint32_t offset = (char *) block - heap.bytes;
    uint32_t class = header(offset)[0];

    header(offset)[1] = heap.free[class];
    heap.free[class] = offset;
}
