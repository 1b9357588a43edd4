/* Picks the items that matter in a fight, and estimates the damage that they do. */

#include <string.h>

#include "situation.h"

#define CACHE_BITS 11
#define UNSKILLED_TO_HIT (-4)
#define UNSKILLED_DAMAGE (-2)

/* For each effect: which items get the rows first, how many may, and what one is worth. */
static const struct {
    int8_t rank, most, worth;
} by_effect[EFFECT_COUNT] = {
    [HEALS] = {0, 3, 10},         [STRIKES] = {1, 2, 4},        [SLEEPS] = {1, 2, 4},
    [TELEPORTS] = {2, 2, 8},      [DIGS] = {2, 1, 4},           [MELEE_WEAPON] = {3, 3, 0},
    [MISSILE] = {3, 2, 0},        [LAUNCHER] = {3, 1, 0},       [SCARES] = {4, 1, 1},
    [CURES] = {4, 2, 0},          [FEEDS] = {5, 1, 0},          [HASTENS] = {5, 1, 4},
    [HINDERS] = {5, 1, 2},        [UNKNOWN_WAND] = {6, 2, 6},   [UNKNOWN_SCROLL] = {7, 2, 3},
    [UNKNOWN_POTION] = {8, 2, 3},
};

static float merit(const struct memory *memory, const struct item *item)
{
    bool untrained = item->skill && !lore_is_trained(memory->role, item->skill);

    return item->amount[0] + item->blessed - 3 * item->cursed - 3 * untrained
           + (item->aim_key == 't' && item->count > 1);
}

static bool comes_before(const struct memory *memory, const struct item *a, const struct item *b)
{
    int ahead = by_effect[b->effect].rank - by_effect[a->effect].rank;

    if (ahead || merit(memory, a) != merit(memory, b))
        return ahead ? ahead > 0 : merit(memory, a) > merit(memory, b);
    return a->letter < b->letter;
}

/* Whether the pack holds the other half of a launcher or of its ammunition. */
static bool is_paired(const struct item *item, const struct item *items, int count)
{
    for (int i = 0; i < count; i++)
        if (items[i].skill == item->skill && items[i].needs_launcher != item->needs_launcher)
            return true;
    return false;
}

static bool has_use(const struct item *item, const struct item *items, int count)
{
    if (item->effect == LAUNCHER || item->needs_launcher)
        return is_paired(item, items, count) && !(item->effect == LAUNCHER && item->wielded);
    if (item->wielded)
        return item->aim_key && item->count > 1;
    return !(item->cursed && (item->effect == MELEE_WEAPON || item->effect == CURES));
}

/* The same lines come up again and again, in one fight and in the next, so they are cached. */
static struct item read_line(const char *text, char object_class)
{
    static __thread struct {
        char line[PACK_LINE_SIZE + 1], object_class;
        struct item item;
    } cache[1 << CACHE_BITS];
    union {
        char line[PACK_LINE_SIZE + 1];
        uint64_t words[PACK_LINE_SIZE / 8];
    } key = {{0}};
    uint64_t hash = 0;

    strncpy(key.line, text, PACK_LINE_SIZE);
    for (int i = 0; i < PACK_LINE_SIZE / 8; i++)
        hash = (hash ^ hash >> 32 ^ key.words[i]) * 0x9E3779B97F4A7C15;

    __auto_type entry = &cache[hash >> (64 - CACHE_BITS)];

    if (entry->object_class != object_class || memcmp(entry->line, key.line, PACK_LINE_SIZE)) {
        memcpy(entry->line, key.line, sizeof entry->line);
        entry->object_class = object_class;
        entry->item = lore_item(key.line, object_class);
    }
    return entry->item;
}

static int read_lines(struct memory *memory, const struct sight *sight, struct item *items)
{
    int count = 0;

    memory->weapon = (struct item){.effect = NO_EFFECT};
    memory->has_shield = memory->has_gloves = memory->has_suit = false;
    memory->pack_worth = 0;
    for (int i = 0; i < PACK_LINES && sight->inv_letters[i]; i++) {
        struct item item = read_line(sight->inv_strs[i], sight->inv_oclasses[i]);

        item.letter = sight->inv_letters[i];
        if (item.wielded)
            memory->weapon = item;
        memory->has_shield |= item.is_shield, memory->has_gloves |= item.is_gloves;
        memory->has_suit |= item.is_suit;
        if (item.effect == NO_EFFECT || !item.count)
            continue;
        memory->pack_worth +=
            by_effect[item.effect].worth * (item.count < 0 ? 1 : MIN(item.count, 8));
        items[count++] = item;
    }
    for (int i = 0; i < sight->spell_count; i++) {
        struct item spell = lore_spell(sight->spells[i].name);

        spell.letter = sight->spells[i].letter, spell.failure = sight->spells[i].failure;
        if (spell.effect != NO_EFFECT && spell.failure < 70)
            items[count++] = spell;
    }
    return count;
}

void remember_pack(struct memory *memory, const struct sight *sight)
{
    struct item items[PACK_LINES + MAX_SPELLS];
    bool taken[PACK_LINES + MAX_SPELLS] = {0};
    int rows_by_effect[EFFECT_COUNT] = {0}, count;

    if (memory->has_pack && sight->pack_version == memory->pack_version)
        return;
    memory->has_pack = true, memory->pack_version = sight->pack_version;
    count = read_lines(memory, sight, items);
    for (int i = 0; i < count; i++)
        taken[i] = !has_use(&items[i], items, count);
    for (memory->item_count = 0; memory->item_count < ITEM_ROWS;) {
        int best = -1;

        for (int i = 0; i < count; i++)
            if (!taken[i] && (best < 0 || comes_before(memory, &items[i], &items[best])))
                best = i;
        if (best < 0)
            break;
        taken[best] = true;
        if (rows_by_effect[items[best].effect]++ < by_effect[items[best].effect].most)
            memory->items[memory->item_count++] = items[best];
    }
}

/* Strength runs from 3 to 18, then through 18/01 to 18/100 as 19 to 118. */
static int strength_to_hit(int strength)
{
    return strength < 6 ? -2 : strength < 8 ? -1 : strength < 17 ? 0 : strength <= 68 ? 1
           : strength < 118 ? 2 : 3;
}

static int strength_damage(int strength)
{
    return strength < 6 ? -1 : strength < 16 ? 0 : strength < 18 ? 1 : strength == 18 ? 2
           : strength <= 93 ? 3 : strength <= 108 ? 4 : strength < 118 ? 5 : 6;
}

/* The mean damage of one blow with an item, or of one shot if it is `aimed`. Misses count. */
float item_damage(const struct situation *now, const struct item *item,
                  const struct species *target, bool aimed)
{
    const struct memory *memory = now->memory;
    int level = now->stats[STAT_LEVEL], strength = now->stats[STAT_STRENGTH];
    int dexterity = now->stats[STAT_DEXTERITY];
    int to_hit = level + target->armor_class + (dexterity > 14 ? dexterity - 14 : -(dexterity < 8));
    float damage = item->amount[!!(target->traits & LARGE)];

    if (item->effect == STRIKES)
        return target->resists >> item->element & 1
                   ? 0
                   : damage * CLAMP(10 + target->armor_class, 2, 19) / 20
                         * (100 - item->failure) / 100;
    if (aimed && !item->skill)
        return 0;
    if (aimed || item->effect == MELEE_WEAPON) {
        bool trained = lore_is_trained(memory->role, item->skill);

        to_hit += item->to_hit + (trained ? 0 : UNSKILLED_TO_HIT);
        damage += trained ? 0 : UNSKILLED_DAMAGE;
    } else if (!item->wielded && memory->role == MONK) {
        to_hit += memory->has_suit ? -20 : level / 3 + 2;
        damage = 5;
    } else {
        damage = 1.5f;
    }
    to_hit += aimed ? 1 : strength_to_hit(strength) + (level < 3);
    damage += item->needs_launcher ? 0 : strength_damage(strength);
    return MAX(damage, 1) * CLAMP(to_hit, 1, 20) / 20;
}
