/* The features. Each is declared once, by its name and its value, which is clipped to -1..1. Damage
   and health are given as ratios, so that what is learned at one level holds at the others. */

#include <string.h>

#include "situation.h"

/* Maps a ratio from 0..infinity onto 0..1, with 1 at a half. */
static float ratio(float part, float whole)
{
    return part > 0 ? part / (part + whole) : 0;
}

static float nearness(int steps)
{
    return steps >= FAR ? 0 : 3.0f / (2 + MAX(steps, 1));
}

static bool carries(const struct situation *now, int effects)
{
    for (int row = 0; row < now->memory->item_count; row++)
        if (effects >> now->memory->items[row].effect & 1)
            return true;
    return false;
}

static bool did(const struct memory *memory, int first, int past)
{
    return memory->last_action >= first && memory->last_action < past;
}

#define HERO_FEATURES(F) \
    F("health", (float) now->health / now->max_health) \
    F("hit points", ratio(now->health, 30)) \
    F("few hit points", 1 - MIN(now->health, 15) / 15.0f) \
    F("maximum health", ratio(now->max_health, 40)) \
    F("below half health", 2 * now->health < now->max_health) \
    F("below a third of health", 3 * now->health < now->max_health) \
    F("critically low health", now->critical) \
    F("last loss of health", ratio(memory->last_loss, now->health / 2.0f)) \
    F("recent loss of health", ratio(memory->recent_loss, now->health / 4.0f)) \
    F("power", stats[STAT_POWER] / 30.0f) \
    F("level", stats[STAT_LEVEL] / 15.0f) \
    F("depth", stats[STAT_DEPTH] / 15.0f) \
    F("armor", (10 - stats[STAT_ARMOR_CLASS]) / 15.0f) \
    F("speed", (now->speed - NORMAL_SPEED) / 6.0f) \
    F("hungry", stats[STAT_HUNGER] == HUNGRY) \
    F("weak", stats[STAT_HUNGER] == WEAK) \
    F("fainting", stats[STAT_HUNGER] >= FAINTING) \
    F("dying", !!(now->conditions & DYING)) \
    F("blind", !!(now->conditions & BLIND)) \
    F("stunned", !!(now->conditions & STUNNED)) \
    F("confused", !!(now->conditions & CONFUSED)) \
    F("hallucinating", !!(now->conditions & HALLUCINATING)) \
    F("levitating", !!(now->conditions & LEVITATING)) \
    F("polymorphed", stats[STAT_HIT_DICE] > 0) \
    F("engulfed", now->engulfed) \
    F("held", now->held) \
    F("archeologist", memory->role == ARCHEOLOGIST) \
    F("barbarian", memory->role == BARBARIAN) \
    F("caveman", memory->role == CAVEMAN) \
    F("healer", memory->role == HEALER) \
    F("knight", memory->role == KNIGHT) \
    F("monk", memory->role == MONK) \
    F("priest", memory->role == PRIEST) \
    F("ranger", memory->role == RANGER) \
    F("rogue", memory->role == ROGUE) \
    F("samurai", memory->role == SAMURAI) \
    F("tourist", memory->role == TOURIST) \
    F("valkyrie", memory->role == VALKYRIE) \
    F("wizard", memory->role == WIZARD_ROLE) \
    F("wields a melee weapon", memory->weapon.effect == MELEE_WEAPON) \
    F("wields a launcher", memory->weapon.effect == LAUNCHER) \
    F("carries healing", carries(now, 1 << HEALS)) \
    F("carries an escape", carries(now, 1 << TELEPORTS | 1 << DIGS)) \
    F("carries attack magic", carries(now, 1 << STRIKES | 1 << SLEEPS)) \
    F("carries missiles", carries(now, 1 << MISSILE)) \
    F("odds of a prayer", now->prayer_odds) \
    F("odds of a prayer that would help now", now->in_trouble * now->prayer_odds) \
    F("on Elbereth", now->on_elbereth) \
    F("safe on Elbereth", now->on_elbereth && !now->fearless_threat) \
    F("hit on Elbereth", now->turn - memory->hit_on_elbereth < 5) \
    F("wrote here", memory->wrote != LONG_AGO) \
    F("can write Elbereth", now->legal[ACT_ELBERETH]) \
    F("on stairs up", has(&now->stairs, now->hero) && stands_on(now, STAIRS_UP)) \
    F("on stairs down", has(&now->stairs, now->hero) && stands_on(now, STAIRS_DOWN)) \
    F("in a chokepoint", has(&now->chokepoints, now->hero)) \
    F("in a doorway", stands_on(now, DOORWAYS)) \
    F("open squares around", now->exposure / 8.0f) \
    F("can close a door", now->legal[ACT_CLOSE_DOOR]) \
    F("no hostile known", !now->hostiles) \
    F("hostiles", now->hostiles / 6.0f) \
    F("several hostiles", now->hostiles > 1) \
    F("hostiles near", now->near / 4.0f) \
    F("a hostile is near", now->near > 0) \
    F("hostiles adjacent", now->adjacent / 4.0f) \
    F("a hostile is adjacent", now->adjacent > 0) \
    F("several hostiles are adjacent", now->adjacent > 1) \
    F("nearness of hostiles", \
      now->hostiles ? nearness(steps_to(&now->hostile_paths, now->hero)) : 0) \
    F("threat", ratio(now->threat, now->health / 4.0f)) \
    F("threat that ignores Elbereth", ratio(now->fearless_threat, now->health / 4.0f)) \
    F("worst turn", ratio(now->burst, now->health)) \
    F("one turn could kill", now->burst >= now->health) \
    F("two turns could kill", now->burst + now->threat >= now->health) \
    F("cost of melee", ratio(now->expected_loss, now->health)) \
    F("cost of melee at full health", ratio(now->expected_loss, now->max_health)) \
    F("melee is cheap", now->expected_loss < now->health / 3.0f) \
    F("melee is too dear", now->expected_loss > now->health) \
    F("under fire", now->turn - memory->was_shot < 5) \
    F("length of the fight", (now->turn - memory->began) / 150.0f) \
    F("turns without a blow", (now->turn - memory->last_blow) / 20.0f) \
    F("same turn", memory->same_turn) \
    F("step failed", memory->move_failed) \
    F("just waited", did(memory, ACT_WAIT, ACT_ELBERETH)) \
    F("just wrote", did(memory, ACT_ELBERETH, ACT_PRAY)) \
    F("just made for a corridor", memory->last_action == ACT_RETREAT + CORRIDOR) \
    F("just made for the stairs", memory->last_action == ACT_RETREAT + STAIRS) \
    F("just fled", memory->last_action == ACT_RETREAT + AWAY) \
    F("just attacked", did(memory, ACT_ATTACK, ACT_APPROACH)) \
    F("just approached", did(memory, ACT_APPROACH, ACT_USE)) \
    F("just used an item", did(memory, ACT_USE, ACT_AIM)) \
    F("just shot", did(memory, ACT_AIM, ACTION_COUNT))

#define HAS(trait) !!(species->traits & (trait))
#define MONSTER_FEATURES(F) \
    F("present", 1) \
    F("hostile", monster->hostile) \
    F("tame", track->attitude == TAME) \
    F("out of sight", track->shown ? 0 : 0.5f + (now->turn - track->seen) / 40.0f) \
    F("species unknown", track->species == UNKNOWN_SPECIES) \
    F("adjacent", monster->adjacent) \
    F("two steps away", monster->steps == 2) \
    F("nearness", nearness(monster->steps)) \
    F("lined up", monster->line != NO_DIRECTION && !monster->adjacent) \
    F("a ray would bounce back", monster->line != NO_DIRECTION && monster->ray_room < 6) \
    F("came closer", track->came_closer) \
    F("has not stirred", !track->has_moved) \
    F("idle", monster->idle) \
    F("fleeing", monster->fleeing) \
    F("put to sleep", monster->asleep) \
    F("harmless", monster->harmless) \
    F("untouchable", monster->untouchable) \
    F("difficulty", species->difficulty / 15.0f) \
    F("speed", (species->speed - now->speed) / 12.0f) \
    F("slower", species->speed < now->speed) \
    F("faster", species->speed > now->speed) \
    F("threat", ratio(monster->threat, now->health / 4.0f)) \
    F("worst turn", ratio(monster->burst, now->health)) \
    F("share of the threat", monster->threat / MAX(now->threat, monster->threat + 0.01f)) \
    F("wounds", 1 - monster->health / monster->full_health) \
    F("blows to kill", ratio(monster->health, 3 * monster->damage_taken)) \
    F("cost of a duel", \
      ratio(monster->threat * MAX(monster->health / monster->damage_taken, 1), now->health)) \
    F("passive damage", ratio(species->passive, now->health / 4.0f)) \
    F("magic resistance", species->magic_resistance / 100.0f) \
    F("ignores Elbereth", HAS(IGNORES_ELBERETH)) \
    F("shoots", HAS(SHOOTS)) \
    F("armed", HAS(ARMED)) \
    F("casts spells", HAS(CASTS)) \
    F("poisons", HAS(POISONS)) \
    F("disables", HAS(DISABLES)) \
    F("steals", HAS(STEALS)) \
    F("holds", HAS(HOLDS)) \
    F("petrifies", HAS(PETRIFIES)) \
    F("paralyses its attacker", HAS(PARALYSES_ATTACKER)) \
    F("explodes", HAS(EXPLODES)) \
    F("summons", HAS(SUMMONS)) \
    F("follows on stairs", HAS(FOLLOWS)) \
    F("opens doors", HAS(OPENS_DOORS)) \
    F("erratic", HAS(ERRATIC)) \
    F("keeps out of line", HAS(KEEPS_OUT_OF_LINE))

/* `shot` and `blow` are its mean damage to the first monster, when aimed and when wielded. */
#define ITEM_FEATURES(F) \
    F("present", 1) \
    F("melee weapon", item->effect == MELEE_WEAPON) \
    F("launcher", item->effect == LAUNCHER) \
    F("missile", item->effect == MISSILE) \
    F("heals", item->effect == HEALS) \
    F("hastens", item->effect == HASTENS) \
    F("cures", item->effect == CURES) \
    F("feeds", item->effect == FEEDS) \
    F("teleports", item->effect == TELEPORTS) \
    F("digs", item->effect == DIGS) \
    F("scares", item->effect == SCARES) \
    F("strikes", item->effect == STRIKES) \
    F("puts to sleep", item->effect == SLEEPS) \
    F("hinders", item->effect == HINDERS) \
    F("unknown potion", item->effect == UNKNOWN_POTION) \
    F("unknown scroll", item->effect == UNKNOWN_SCROLL) \
    F("unknown wand", item->effect == UNKNOWN_WAND) \
    F("spell", item->power ? 1 - item->failure / 100.0f : 0) \
    F("bounces", item->bounces) \
    F("blessed or cursed", item->blessed - item->cursed) \
    F("count", ratio(item->count, 4)) \
    F("tried", item->aim_key == 'z' ? now->memory->zaps[letter_index(item->letter)] / 2.0f : 0) \
    F("healing", item->effect == HEALS \
                     ? ratio(MIN(item->amount[0], now->max_health - now->health), now->health) \
                     : 0) \
    F("shot against health", target ? ratio(shot, target->health / 2) : 0) \
    F("shot against melee", target ? ratio(shot, target->damage_taken) : 0) \
    F("shot beats melee", target && shot > target->damage_taken) \
    F("blow against melee", target ? ratio(blow, target->damage_taken) : 0)

#define PLACE_FEATURES(F) \
    F("present", 1) \
    F("steps", place->steps / 12.0f) \
    F("one step away", place->steps == 1) \
    F("lead", place->lead / 5.0f) \
    F("hostiles in reach after a step", place->reachers / 3.0f) \
    F("threat after a step", ratio(place->threat, now->health / 4.0f)) \
    F("in line after a step", place->in_line) \
    F("leads up", place->leads_up)

#define NAME(name, value) name,
#define COUNT(name, value) +1
#define WRITE(name, value) *values++ = quantised(value);

_Static_assert(HERO_FEATURES(COUNT) == HERO_WIDTH, "HERO_WIDTH");
_Static_assert(MONSTER_FEATURES(COUNT) == MONSTER_WIDTH, "MONSTER_WIDTH");
_Static_assert(ITEM_FEATURES(COUNT) == ITEM_WIDTH, "ITEM_WIDTH");
_Static_assert(PLACE_FEATURES(COUNT) == PLACE_WIDTH, "PLACE_WIDTH");
_Static_assert(HERO_WIDTH + MONSTER_ROWS * MONSTER_WIDTH + ITEM_ROWS * ITEM_WIDTH
                       + PLACE_ROWS * PLACE_WIDTH == FEATURE_COUNT, "FEATURE_COUNT");

static inline int8_t quantised(float value)
{
    return CLAMP(value, -1, 1) * FEATURE_UNIT;
}

static void write_hero(const struct situation *now, int8_t *values)
{
    const struct memory *memory = now->memory;
    const int32_t *stats = now->stats;

    HERO_FEATURES(WRITE)
}

static void write_monster(const struct situation *now, const struct monster *monster,
                          int8_t *values)
{
    const struct species *species = monster->species;
    const struct track *track = monster->track;

    MONSTER_FEATURES(WRITE)
}

static void write_item(const struct situation *now, const struct item *item, int8_t *values)
{
    const struct monster *target = now->monster_count ? &now->monsters[0] : NULL;
    float shot = target && item->aim_key ? item_damage(now, item, target->species, true) : 0;
    float blow = target && item->effect == MELEE_WEAPON
                     ? item_damage(now, item, target->species, false) : 0;

    ITEM_FEATURES(WRITE)
}

static void write_place(const struct situation *now, const struct place *place, int8_t *values)
{
    PLACE_FEATURES(WRITE)
}

void write_features(const struct situation *now, int8_t *values)
{
    int8_t *monsters = values + HERO_WIDTH, *items = monsters + MONSTER_ROWS * MONSTER_WIDTH;
    int8_t *places = items + ITEM_ROWS * ITEM_WIDTH;

    memset(values, 0, FEATURE_COUNT);
    write_hero(now, values);
    for (int row = 0; row < monster_rows(now); row++)
        write_monster(now, &now->monsters[row], monsters + row * MONSTER_WIDTH);
    for (int row = 0; row < now->memory->item_count; row++)
        write_item(now, &now->memory->items[row], items + row * ITEM_WIDTH);
    for (int row = 0; row < PLACE_ROWS; row++)
        if (now->places[row].direction != NO_DIRECTION)
            write_place(now, &now->places[row], places + row * PLACE_WIDTH);
}

const char *fighter_feature_name(int id)
{
    static const char *const names[] = {
        HERO_FEATURES(NAME) MONSTER_FEATURES(NAME) ITEM_FEATURES(NAME) PLACE_FEATURES(NAME)
    };

    return names[id];
}
