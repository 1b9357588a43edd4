/* Decides which actions are legal, and spells each as keys. An action that can plainly do no good,
   such as healing at full health, is left out. */

#include <string.h>

#include "situation.h"

#define THROW_RANGE 8
#define WATCH_RANGE 12
#define TRIES_A_TURN 2 /* A fast hero acts twice in some turns. A third try shows a refusal. */

struct menu {
    struct situation *now;
    struct keystrokes *keys;
};

static bool is_forbidden(const struct memory *memory, int key)
{
    return memory->forbidden_keys[key / 32] >> key % 32 & 1;
}

static void offer(struct menu menu, int action, int key, int letter, int direction)
{
    const struct memory *memory = menu.now->memory;

    if (is_forbidden(memory, key) || memory->tries[action] >= TRIES_A_TURN)
        return;
    menu.now->legal[action] = true;
    menu.keys[action] = (struct keystrokes){key, letter, direction};
}

static void offer_step(struct menu menu, int action, int direction)
{
    if (direction != NO_DIRECTION)
        offer(menu, action, DIRECTION_KEYS[direction], 0, 0);
}

/* Searching passes a turn. A keyboard without it leaves pacing, where the fewest can strike. */
static int waiting_key(const struct situation *now)
{
    int key = 's', best = -1;

    for (int direction = 0; direction < 8 && is_forbidden(now->memory, 's'); direction++) {
        struct spot to = beside(now->hero, direction);
        int score = 2 * FAR * has(&now->chokepoints, to) + FAR - steps_to(&now->hostile_paths, to);

        if (can_step(now, direction) && score > best)
            key = DIRECTION_KEYS[direction], best = score;
    }
    return key;
}

static bool is_welded(const struct memory *memory)
{
    return memory->weapon.wielded && memory->weapon.cursed;
}

static bool can_write(const struct situation *now)
{
    const struct memory *memory = now->memory;
    bool feared = false;

    for (int i = 0; i < now->monster_count; i++)
        feared |= !now->monsters[i].harmless
                  && !(now->monsters[i].species->traits & IGNORES_ELBERETH);
    return feared && !now->on_elbereth && !now->engulfed && !(now->conditions & LEVITATING)
           && !stands_on(now, FURNITURE) && now->stats[STAT_DUNGEON] != GEHENNOM
           && !(is_welded(memory) && (memory->weapon.two_handed || memory->has_shield));
}

/* Shopkeepers, priests and the watch avenge a stray ray, or damage to their goods. */
static bool is_watched(const struct situation *now)
{
    for (int i = 0; i < now->monster_count; i++)
        if (now->monsters[i].track->attitude == PEACEFUL && now->monsters[i].distance <= WATCH_RANGE
            && now->monsters[i].species->traits & IGNORES_ELBERETH)
            return true;
    return false;
}

static bool is_at_hand(const struct situation *now, const struct item *item)
{
    if ((item->aim_key == 'z' || item->aim_key == 'Z' || item->effect == DIGS) && is_watched(now))
        return false;
    if (item->power)
        return now->stats[STAT_POWER] >= item->power && now->stats[STAT_HUNGER] < FAINTING
               && !(now->conditions & (STUNNED | CONFUSED));
    if (item->aim_key == 'z' || item->use_key == 'z')
        return !(now->memory->spent_wands >> letter_index(item->letter) & 1);
    return true;
}

static bool is_worth_wielding(const struct situation *now, const struct item *item)
{
    const struct memory *memory = now->memory;
    const struct monster *target = &now->monsters[0];

    if (!now->monster_count || item->wielded || is_welded(memory)
        || (item->two_handed && memory->has_shield))
        return false;
    if (item->effect == LAUNCHER)
        return !now->adjacent;
    return item_damage(now, item, target->species, false) > 1.15f * target->damage_taken;
}

static bool is_worth_using(const struct situation *now, const struct item *item)
{
    bool endangered = 2 * now->health <= now->max_health || now->burst >= now->health
                      || now->expected_loss >= now->health;

    switch (item->effect) {
    case MELEE_WEAPON: case LAUNCHER:
        return is_worth_wielding(now, item);
    case HEALS:
        return 4 * now->health <= 3 * now->max_health;
    case CURES:
        return now->conditions
               & (item->cures_stoning ? STONING : ILL | BLIND | STUNNED | CONFUSED | HALLUCINATING);
    case FEEDS:
        return now->stats[STAT_HUNGER] >= WEAK;
    case HASTENS:
        return endangered && !now->memory->hastened;
    case DIGS:
        return endangered && !now->engulfed && !(now->conditions & LEVITATING)
               && !stands_on(now, STAIRS_UP) && !stands_on(now, STAIRS_DOWN)
               && !stands_on(now, FURNITURE);
    default:
        return endangered;
    }
}

static bool can_aim(const struct situation *now, const struct item *item)
{
    const struct item *weapon = &now->memory->weapon;

    if (item->needs_launcher)
        return weapon->effect == LAUNCHER && weapon->skill == item->skill;
    return item->aim_key && !(item->wielded && item->cursed);
}

static bool is_worth_aiming(const struct item *item, const struct monster *target)
{
    if (!target->hostile || target->line == NO_DIRECTION || target->distance > THROW_RANGE
        || target->friend_behind || target->species->resists >> item->element & 1)
        return false;
    if (item->effect == SLEEPS && target->asleep)
        return false;
    return !target->harmless || item->skill || item->power;
}

static void offer_items(struct menu menu)
{
    const struct situation *now = menu.now;
    bool can_shoot = false;

    for (int row = 0; row < now->memory->item_count; row++) {
        const struct item *item = &now->memory->items[row];

        if (!is_at_hand(now, item))
            continue;
        if (item->use_key && is_worth_using(now, item))
            offer(menu, ACT_USE + row, item->use_key, item->letter,
                  item->effect == DIGS ? '>' : '.');
        if (!can_aim(now, item))
            continue;
        can_shoot |= !is_forbidden(now->memory, item->aim_key);
        for (int target = 0; target < monster_rows(now); target++)
            if (is_worth_aiming(item, &now->monsters[target]))
                offer(menu, aim(row, target), item->aim_key, item->letter,
                      DIRECTION_KEYS[now->monsters[target].line]);
    }
    for (int row = 0; row < monster_rows(now) && can_shoot; row++)
        offer_step(menu, ACT_LINE_UP + row, now->monsters[row].line_up);
}

void list_actions(struct situation *now, struct keystrokes *keys)
{
    struct menu menu = {now, keys};

    memset(now->legal, 0, sizeof now->legal);
    now->legal[ACT_WAIT] = true;
    keys[ACT_WAIT] = (struct keystrokes){waiting_key(now), 0, 0};
    if (can_write(now))
        offer(menu, ACT_ELBERETH, 'E', '-', 0);
    if (now->in_trouble && now->prayer_odds > 0)
        offer(menu, ACT_PRAY, KEY_PRAY, 0, 0);
    if (has(&now->stairs, now->hero))
        offer(menu, ACT_TAKE_STAIRS, stands_on(now, STAIRS_UP) ? '<' : '>', 0, 0);
    if (now->door != NO_DIRECTION)
        offer(menu, ACT_CLOSE_DOOR, 'c', 0, DIRECTION_KEYS[now->door]);
    for (int kind = 0; kind < PLACE_ROWS; kind++)
        offer_step(menu, ACT_RETREAT + kind, now->places[kind].direction);
    for (int row = 0; row < monster_rows(now); row++) {
        const struct monster *monster = &now->monsters[row];

        if (monster->hostile && monster->adjacent)
            offer_step(menu, ACT_ATTACK + row, monster->line);
        offer_step(menu, ACT_APPROACH + row, monster->approach);
    }
    offer_items(menu);
}

int fighter_answer(struct keystrokes keys, const char *question)
{
    enum { ESCAPE = 27 };
    static const struct {
        char key;
        const char *words;
    } requests[] = {
        {'E', "want to write with?"}, {'w', "want to wield?"}, {'q', "want to drink?"},
        {'r', "want to read?"},       {'e', "want to eat?"},   {'t', "want to throw?"},
        {'z', "want to zap?"},        {'a', "want to use or apply?"},
    };

    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++)
        if (keys.key == requests[i].key && strstr(question, requests[i].words))
            return keys.letter;
    if (keys.direction && strstr(question, "In what direction?"))
        return keys.direction;
    if (keys.key == KEY_PRAY && strstr(question, "sure you want to pray?"))
        return 'y';
    /* Escape would give up the command, where these ask about something else first. */
    if (strstr(question, "add to the current engraving?") || strstr(question, "Drink from the")
        || strstr(question, "; eat it?") || strstr(question, "; eat one?"))
        return 'n';
    return ESCAPE;
}
