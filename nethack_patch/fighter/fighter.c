/* The functions of fighter.h. */

#include <string.h>

#include "situation.h"

#define PRAYER_WORTH 10

_Static_assert(sizeof(struct memory) <= sizeof(struct fighter), "FIGHTER_MEMORY_WORDS is too low");
_Static_assert(ACT_AIM + ITEM_ROWS * MONSTER_ROWS == ACTION_COUNT, "ACTION_COUNT");

void fighter_reset(struct fighter *fighter, int32_t last_prayer)
{
    struct memory *memory = memset(fighter, 0, sizeof *fighter);

    lore_load();
    memory->last_prayer = last_prayer;
    memory->dungeon = memory->last_action = memory->last_target = -1;
    memory->last_engaged = memory->was_shot = memory->was_held = LONG_AGO;
    memory->wrote = memory->hit_on_elbereth = LONG_AGO;
}

void fighter_forbid(struct fighter *fighter, int key)
{
    ((struct memory *) fighter)->forbidden_keys[key / 32 % 8] |= 1u << key % 32;
}

void fighter_recall(struct fighter *fighter, const struct sight *sight)
{
    remember_map((struct memory *) fighter, sight);
}

void fighter_see(struct fighter *fighter, const struct sight *sight, struct percept *percept)
{
    struct memory *memory = (struct memory *) fighter;
    struct situation now;
    int count = 0;

    remember_map(memory, sight);
    remember_fight(memory, sight);
    remember_pack(memory, sight);
    assess(&now, memory, sight);
    list_actions(&now, memory->keys);
    for (int action = 0; action < ACTION_COUNT; action++)
        if ((now.legal[action] &= count < MAX_LEGAL))
            percept->legal[count++] = action;
    while (count < MAX_LEGAL)
        percept->legal[count++] = -1;
    write_features(&now, percept->values);
    percept->expert = expert_action(&now);
    percept->baseline = baseline_action(&now);
    percept->engaged = now.engaged;
    percept->supplies = memory->pack_worth + PRAYER_WORTH * now.prayer_odds;

    for (int row = 0; row < monster_rows(&now); row++)
        memory->row_tracks[row] = now.monsters[row].track - memory->tracks;
    memory->danger =
        (struct sight_square){now.danger.x - HERO_COLUMN + memory->hero.x, now.danger.y};
    if (now.engaged)
        memory->last_engaged = now.turn;
    memory->last_action = -1, memory->last_keys = (struct keystrokes){0};
}

struct keystrokes fighter_act(struct fighter *fighter, int action)
{
    struct memory *memory = (struct memory *) fighter;
    struct keystrokes keys = memory->keys[action];

    memory->last_action = action, memory->last_keys = keys;
    memory->tries[action]++;
    if (action >= ACT_ATTACK && action < ACT_APPROACH)
        memory->last_target = memory->row_tracks[action - ACT_ATTACK];
    if (action >= ACT_AIM)
        memory->last_target = memory->row_tracks[(action - ACT_AIM) % MONSTER_ROWS];
    if (keys.key == 'z' && memory->zaps[letter_index(keys.letter)] < UINT8_MAX)
        memory->zaps[letter_index(keys.letter)]++;
    if (action == ACT_ELBERETH)
        memory->wrote = memory->turn;
    if (action == ACT_PRAY)
        memory->last_prayer = memory->turn;
    return keys;
}
