/* Turns views into features and lists of legal actions. */

#include "client.h"

#include <stddef.h>
#include <string.h>

#define VARIANTS 18
#define VERBS (THROW + 1)
#define MEASURES 16 /* the fields of a view from `level` to `room_behind` */

_Static_assert(offsetof(struct view, room_behind) - offsetof(struct view, level)
                   == (MEASURES - 1) * sizeof(int16_t),
               "the measures are consecutive");

static const struct pack_entry *pack_of(const struct view *view)
{
    return (const struct pack_entry *) (view + 1);
}

static int key_of(struct pack_entry entry)
{
    return entry.kind * VARIANTS + entry.variant;
}

static float clip(float value)
{
    value = value > -1 ? value : -1;
    return value < 1 ? value : 1;
}

static float fraction(int part, int whole)
{
    return clip((float) part / (whole > 1 ? whole : 1));
}

static void write_features(const struct feature_tables *tables, const struct view *view,
                           int32_t *ids, float *values)
{
    const struct pack_entry *pack = pack_of(view);
    const struct item_use *uses = (const struct item_use *) (pack + tables->pack_size);
    int16_t measures[MEASURES];
    int column = 0;

    /* Up to the role, a feature's id is its column. */
    memcpy(measures, (const char *) view + offsetof(struct view, level), sizeof measures);
    for (int i = 0; i < MEASURES; i++)
        values[column++] = clip(measures[i] * tables->scales[i]);
    values[column++] = fraction(view->health, view->max_health);
    for (int fact = 0; fact <= SAME_TURN; fact++)
        values[column++] = view->facts >> fact & 1;
    values[column++] = 1; /* the role */
    for (int i = 0; i < column; i++)
        ids[i] = i;

    ids[column] = tables->neutral + view->alignment;
    values[column++] = 1;
    ids[column] = view->species < 0 ? tables->not_yet_seen : tables->monsters[view->species];
    values[column++] = 1;
    for (int i = 0; i < tables->pack_size; i++) {
        const int16_t *scale = &tables->amounts[2 * pack[i].kind];

        ids[column] = tables->items[2 * key_of(pack[i]) + pack[i].equipped];
        /* An item that the scenario does not know, such as loot, has no scale and is padding. */
        values[column++] = scale[1] ? fraction(pack[i].amount + scale[0], scale[1]) : 0;
    }
    for (int i = 0; i < tables->item_use_count; i++) {
        ids[column] = tables->item_uses[uses[i].kind * VERBS + uses[i].verb];
        values[column++] = clip(uses[i].times * tables->item_use_scales[uses[i].verb]);
    }
}

/* Adds an action to an ascending list, unless it is -1. Returns the list's length. */
static int insert(int32_t *list, int length, int32_t action)
{
    int place = length;

    if (action < 0)
        return length;
    for (; place && list[place - 1] > action; place--)
        list[place] = list[place - 1];
    list[place] = action;
    return length + 1;
}

static void write_legal(const struct action_tables *tables, const struct view *view, int pack_size,
                        int32_t *legal)
{
    const struct pack_entry *pack = pack_of(view);
    /* These two are always legal, even in the blank view of a game that was lost at its start. */
    int primitives = view->primitives | 1 << WAIT | 1 << MOVE_RANDOMLY;
    int32_t list[EQUIP + 2 * MAX_PACK];
    int length = 0;

    for (int verb = 0; verb < EQUIP; verb++)
        if (primitives >> verb & 1)
            list[length++] = verb;
    for (int i = 0; i < pack_size; i++) {
        if (pack[i].usable)
            length = insert(list, length, tables->uses[key_of(pack[i])]);
        if (pack[i].throwable)
            length = insert(list, length, tables->throws[key_of(pack[i])]);
    }
    for (int i = 0; i < tables->width; i++)
        legal[i] = i < length ? list[i] : -1;
}

void arena_encode(const struct feature_tables *features, const struct action_tables *actions,
                  const char *views, int count, int32_t *ids, float *values, int32_t *legal)
{
    size_t view_size = sizeof(struct view) + features->pack_size * sizeof(struct pack_entry)
                       + features->item_use_count * sizeof(struct item_use);

    for (int row = 0; row < count; row++) {
        const struct view *view = (const struct view *) (views + row * view_size);

        write_features(features, view, ids + row * features->width, values + row * features->width);
        write_legal(actions, view, features->pack_size, legal + row * actions->width);
    }
}
