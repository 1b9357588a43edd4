/* Reads the lines of the inventory. An item is known by its words alone, so one that the player
   has not identified stays unknown. */

#include "hack.h"

#include "fighter.h"
#include "lore.h"

struct known_item {
    const char *name;
    uint8_t effect;
    char use_key, aim_key;
    float amount;
    uint8_t element;
    bool bounces;
    int8_t power;
};

static const struct known_item potions[] = {
    {"of healing", HEALS, 'q', 0, 15},     {"of extra healing", HEALS, 'q', 0, 27},
    {"of full healing", HEALS, 'q', 0, 400}, {"of speed", HASTENS, 'q'},
    {"of sleeping", SLEEPS, 0, 't', 0, SLEEP_RAY}, {"of paralysis", SLEEPS, 0, 't'},
    {"of blindness", HINDERS, 0, 't'},     {"of confusion", HINDERS, 0, 't'},
    {0},
};
static const struct known_item scrolls[] = {
    {"of teleportation", TELEPORTS, 'r'}, {"of taming", SCARES, 'r'},
    {"of scare monster", SCARES, 'r'},    {0},
};
static const struct known_item wands[] = {
    {"of striking", STRIKES, 0, 'z', 13},
    {"of magic missile", STRIKES, 0, 'z', 7, PLAIN, true},
    {"of fire", STRIKES, 0, 'z', 21, FIRE_RAY, true},
    {"of cold", STRIKES, 0, 'z', 21, COLD_RAY, true},
    {"of lightning", STRIKES, 0, 'z', 21, SHOCK_RAY, true},
    {"of death", STRIKES, 0, 'z', 100, PLAIN, true},
    {"of sleep", SLEEPS, 0, 'z', 0, SLEEP_RAY, true},
    {"of slow monster", HINDERS, 0, 'z'},
    {"of polymorph", HINDERS, 0, 'z'},
    {"of speed monster", HASTENS, 'z'},
    {"of teleportation", TELEPORTS, 'z', 'z'},
    {"of digging", DIGS, 'z'},
    {0},
};
static const struct known_item tools[] = {
    {"unicorn horn", CURES, 'a'}, {"expensive camera", SCARES, 0, 'a'}, {0},
};
static const struct known_item foods[] = {
    {"ration", FEEDS, 'e'}, {"gunyoki", FEEDS, 'e'}, {"wafer", FEEDS, 'e'}, {"apple", FEEDS, 'e'},
    {"orange", FEEDS, 'e'}, {"pear", FEEDS, 'e'},    {"melon", FEEDS, 'e'}, {"banana", FEEDS, 'e'},
    {"carrot", FEEDS, 'e'}, {"cookie", FEEDS, 'e'},  {"bar", FEEDS, 'e'},   {"pancake", FEEDS, 'e'},
    {"slime mold", FEEDS, 'e'}, {"lichen corpse", FEEDS, 'e'}, {"lizard corpse", CURES, 'e'},
    {0},
};
static const struct known_item spells[] = {
    {"force bolt", STRIKES, 0, 'Z', 13, .power = 5},
    {"magic missile", STRIKES, 0, 'Z', 10, PLAIN, true, 10},
    {"sleep", SLEEPS, 0, 'Z', 0, SLEEP_RAY, true, 5},
    {"extra healing", HEALS, 'Z', 0, 27, .power = 15},
    {"healing", HEALS, 'Z', 0, 15, .power = 5},
    {0},
};

/* Weapons that go by another name: a samurai's, and artifacts with what they add to a blow. */
static const struct {
    const char *name;
    int16_t kind, bonus;
} other_names[] = {
    {"wakizashi", SHORT_SWORD},    {"ninja-to", BROADSWORD},       {"nunchaku", FLAIL},
    {"shito", KNIFE},              {"knive", KNIFE},               {"Excalibur", LONG_SWORD, 5},
    {"Mjollnir", WAR_HAMMER, 12},  {"Grayswandir", SILVER_SABER, 5}, {"Snickersnee", KATANA, 4},
    {"Cleaver", BATTLE_AXE, 3},    {"Magicbane", ATHAME, 3},       {"Brand", LONG_SWORD, 5},
    {"Stormbringer", RUNESWORD, 5}, {"Vorpal Blade", LONG_SWORD, 1}, {"Sting", ELVEN_DAGGER},
    {"Orcrist", ELVEN_BROADSWORD}, {"Sunsword", LONG_SWORD},       {"Demonbane", LONG_SWORD},
    {"Dragonbane", BROADSWORD},    {"Giantslayer", LONG_SWORD},    {"Werebane", SILVER_SABER},
};

/* The words of a line up to its remarks, such as "2 +0 daggers" of "2 +0 daggers (in quiver)". */
struct head {
    char text[PACK_LINE_SIZE + 1];
    int length;
};

/* The length of `name` if the head ends with those words, or their plural. Otherwise 0. */
static int ending(const struct head *head, const char *name)
{
    int length = name ? strlen(name) : 0, end = head->length;

    if (length && end && head->text[end - 1] == 's' && name[length - 1] != 's')
        end--;
    if (!length || length > end || head->text[end - 1] != name[length - 1])
        return 0;
    if (length < end && head->text[end - length - 1] != ' ' && head->text[end - length - 1] != '-')
        return 0;
    return memcmp(head->text + end - length, name, length) ? 0 : length;
}

static bool look_up(const struct known_item *known, const struct head *head, struct item *item)
{
    while (known->name && !ending(head, known->name))
        known++;
    if (!known->name)
        return false;
    item->effect = known->effect;
    item->use_key = known->use_key;
    item->aim_key = known->aim_key;
    item->amount[0] = item->amount[1] = known->amount;
    item->element = known->element;
    item->bounces = known->bounces;
    item->power = known->power;
    return true;
}

/* The dice that NetHack's code adds to those of its table, as their means. */
static void add_extra_dice(int kind, float *amount)
{
    switch (kind) {
    case MACE: case WAR_HAMMER:
        amount[0] += 1;
        break;
    case CROSSBOW_BOLT:
        amount[0] += 1, amount[1] += 1;
        break;
    case FLAIL:
        amount[0] += 1, amount[1] += 2.5f;
        break;
    case MORNING_STAR: case BROADSWORD: case ELVEN_BROADSWORD: case RUNESWORD:
        amount[0] += 2.5f, amount[1] += 1;
        break;
    case BATTLE_AXE: case TRIDENT:
        amount[0] += 2, amount[1] += 5;
        break;
    case TSURUGI: case DWARVISH_MATTOCK: case TWO_HANDED_SWORD:
        amount[1] += 7;
    }
}

/* The longest name or appearance that fits. A weapon looks the same in every game. */
static int weapon_kind(const struct head *head, int first, int last)
{
    int kind = STRANGE_OBJECT, longest = 0;

    for (int other = first; other <= last; other++) {
        int length = max(ending(head, obj_descr[other].oc_name),
                         ending(head, obj_descr[other].oc_descr));

        if (length > longest)
            kind = other, longest = length;
    }
    return kind;
}

static void read_weapon(const char *line, const struct head *head, int kind, struct item *item)
{
    const char *sign = strpbrk(head->text, "+-");
    int enchantment = sign ? atoi(sign) : 0, bonus = 0, skill;

    for (int i = 0; i < SIZE(other_names) && (!kind || item->wielded); i++)
        if (strstr(line, other_names[i].name)) {
            kind = other_names[i].kind, bonus = other_names[i].bonus;
            break;
        }
    if (!kind)
        return;
    skill = objects[kind].oc_skill;
    item->skill = abs(skill);
    item->two_handed = objects[kind].oc_bimanual;
    item->to_hit = objects[kind].oc_hitbon + enchantment;
    item->amount[0] = (objects[kind].oc_wsdam + 1) / 2.0f + enchantment + bonus;
    item->amount[1] = (objects[kind].oc_wldam + 1) / 2.0f + enchantment + bonus;
    add_extra_dice(kind, item->amount);
    if (skill == P_POLEARMS || skill == P_LANCE || skill == -P_BOOMERANG)
        return;
    item->effect = skill < 0 ? MISSILE : skill >= P_BOW && skill <= P_CROSSBOW ? LAUNCHER
                                                                                : MELEE_WEAPON;
    item->needs_launcher = skill >= -P_CROSSBOW && skill <= -P_BOW;
    item->use_key = skill > 0 ? 'w' : 0;
    if (skill < 0 || skill == P_DAGGER || skill == P_KNIFE || skill == P_SPEAR)
        item->aim_key = 't';
}

static void read_unknown(struct item *item, enum effect effect, char use_key, char aim_key)
{
    item->effect = effect, item->use_key = use_key, item->aim_key = aim_key;
}

static void read_armor(const char *line, struct item *item)
{
    if (!strstr(line, "(being worn"))
        return;
    item->is_shield = strstr(line, "shield");
    item->is_gloves = strstr(line, "gloves") || strstr(line, "gauntlets") || strstr(line, "yugake");
    item->is_suit = strstr(line, " mail") || strstr(line, " armor") || strstr(line, "-coat");
}

struct item lore_item(const char *line, int object_class)
{
    static const char *const remarks[] = {" (", " named ", " called "};
    struct item item = {.effect = NO_EFFECT, .count = max(atoi(line), 1)};
    struct head head;
    const char *charges;
    bool named; /* "potion of ..." is identified, and "pink potion" is not */

    snprintf(head.text, sizeof head.text, "%.*s", PACK_LINE_SIZE, line);
    item.wielded = strstr(line, "weapon in ") || strstr(line, "(wielded)");
    if (strstr(line, "(unpaid"))
        return item;
    for (int i = 0; i < SIZE(remarks); i++) {
        char *remark = strstr(head.text, remarks[i]);

        if (remark)
            *remark = 0;
    }
    head.length = strlen(head.text);
    item.cursed = strstr(head.text, " cursed ");
    item.blessed = strstr(head.text, " blessed ");
    named = strstr(head.text, " of ") || strstr(head.text, " sake");

    switch (object_class) {
    case WEAPON_CLASS:
        read_weapon(line, &head, weapon_kind(&head, ARROW, CROSSBOW), &item);
        break;
    case GEM_CLASS:
        if (ending(&head, "rock") || ending(&head, "flint stone"))
            read_weapon(line, &head, ending(&head, "rock") ? ROCK : FLINT, &item);
        break;
    case ARMOR_CLASS:
        read_armor(line, &item);
        break;
    case TOOL_CLASS:
        if (ending(&head, "pick-axe") || (item.wielded && ending(&head, "unicorn horn")))
            read_weapon(line, &head, ending(&head, "pick-axe") ? PICK_AXE : UNICORN_HORN, &item);
        else
            look_up(tools, &head, &item);
        break;
    case FOOD_CLASS:
        if (!ending(&head, "tripe ration") && look_up(foods, &head, &item))
            item.cures_stoning = item.effect == CURES;
        break;
    case POTION_CLASS:
        if (!look_up(potions, &head, &item) && !named && !ending(&head, "clear potion"))
            read_unknown(&item, UNKNOWN_POTION, 'q', 0);
        break;
    case SCROLL_CLASS:
        if (!look_up(scrolls, &head, &item) && !named && !strstr(head.text, "unlabeled"))
            read_unknown(&item, UNKNOWN_SCROLL, 'r', 0);
        break;
    case WAND_CLASS:
        if (!look_up(wands, &head, &item) && !named)
            read_unknown(&item, UNKNOWN_WAND, 0, 'z');
    }
    if (object_class == WAND_CLASS || item.aim_key == 'a') {
        charges = strrchr(line, ':');
        item.count = charges ? max(atoi(charges + 1), 0) : -1;
    }
    return item;
}

struct item lore_spell(const char *name)
{
    struct item item = {.effect = NO_EFFECT, .count = 1};
    struct head head;

    head.length = snprintf(head.text, sizeof head.text, "%s", name);
    look_up(spells, &head, &item);
    return item;
}
