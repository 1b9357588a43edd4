/* Works out how the hero and each monster stand: the estimates that a player makes at a glance. */

#include <stdlib.h>
#include <string.h>

#include "situation.h"

#define RAY_RANGE 13
#define FIGHT_RANGE 12 /* steps within which a hostile makes a fight */
#define AWAITED_FOR 10 /* turns for which one that went out of sight still does */

/* The chance that the prayer timeout is low enough for a god to mend major trouble. */
static float prayer_odds(const struct memory *memory, const int32_t *stats)
{
    /* Every 100 turns after a prayer, which sets the timeout to rnz(350). */
    static const float odds[] = {.2f, .4f, .58f, .72f, .82f, .87f, .89f, .91f, .92f, .93f, .95f};
    int hundreds = (stats[STAT_TURN] - memory->last_prayer) / 100;

    if (stats[STAT_DUNGEON] == GEHENNOM)
        return 0;
    if (!memory->last_prayer)
        return stats[STAT_TURN] > 100;
    return stats[STAT_TURN] - memory->last_prayer < 50 ? 0 : odds[MIN(hundreds, 10)];
}

static int hero_speed(const struct memory *memory, const int32_t *stats)
{
    static const int8_t fast_from_level[ROLE_COUNT] = {
        [ARCHEOLOGIST] = 10, [BARBARIAN] = 7, [CAVEMAN] = 7, [KNIGHT] = 7, [MONK] = 1,
        [SAMURAI] = 1,       [VALKYRIE] = 7,
    };
    int level = fast_from_level[memory->role];
    int speed = memory->hastened || (level && stats[STAT_LEVEL] >= level) ? 16 : NORMAL_SPEED;

    return speed * MAX(4 - stats[STAT_LOAD], 1) / 4;
}

static void assess_hero(struct situation *now, const struct sight *sight)
{
    const int32_t *stats = now->stats;
    int level = stats[STAT_LEVEL], divisor = level < 6 ? 5 : level < 14 ? 6 : level < 22 ? 7 : 8;

    now->turn = stats[STAT_TURN], now->conditions = stats[STAT_CONDITIONS];
    now->health = MAX(stats[STAT_HEALTH], 1), now->max_health = MAX(stats[STAT_MAX_HEALTH], 1);
    now->speed = hero_speed(now->memory, stats);
    now->on_elbereth = sight->on_elbereth;
    now->held = now->turn - now->memory->was_held < 3;
    now->critical = now->health <= 5 || now->health * divisor <= MIN(now->max_health, 15 * level);
    now->in_trouble = now->critical || stats[STAT_HUNGER] >= WEAK || now->conditions & DYING;
    now->prayer_odds = prayer_odds(now->memory, stats);
}

static void cut_boards(struct situation *now)
{
    const struct memory *memory = now->memory;

    memset(now->layers, 0, sizeof now->layers);
    for (int y = 0; y < MAP_ROWS; y++)
        for (int layer = 0; layer < CREATURES; layer++) {
            /* The bits from the hero's x on, of a row that is little-endian in memory. */
            uint64_t bits;

            memcpy(&bits, (const char *) &memory->layers[y][layer] + memory->hero.x / 32 * 4, 8);
            now->layers[layer].rows[y + 1] = bits >> memory->hero.x % 32;
        }
    now->hero = (struct spot){HERO_COLUMN, memory->hero.y};
}

static void estimate(const struct situation *now, struct monster *monster)
{
    const struct species *species = monster->species;
    int base = species->level, armor_class = now->stats[STAT_ARMOR_CLASS];
    int deeper = now->stats[STAT_DEPTH] - base, above = now->stats[STAT_LEVEL] - base;
    int level = CLAMP(base + (deeper < 0 ? -1 : deeper / 5) + MAX(above, 0) / 4, 0, base * 3 / 2);
    int to_hit = 9 + level + (armor_class < 0 ? (armor_class - 1) / 2 : armor_class);
    float absorbed = armor_class < 0 ? (1 - armor_class) / 2.0f : 0, blows = 0;
    float blow = MAX(now->memory->weapon.amount[0], 3);

    for (int i = 0; i < species->attack_count; i++)
        blows += MAX(species->mean_blows[i] - absorbed, 1) * CLAMP(to_hit, 1, 20 + i) / (20 + i);
    monster->threat = blows * MAX(species->speed, 1) / now->speed;
    monster->burst = species->most_damage * MAX((species->speed + now->speed - 1) / now->speed, 1);
    monster->full_health = level ? 4.5f * level : 2.5f;
    monster->health = MAX(monster->full_health - monster->track->hits * blow,
                          monster->full_health / 5);
    monster->damage_taken = item_damage(now, &now->memory->weapon, species, false);
}

static bool is_untouchable(const struct situation *now, const struct species *species)
{
    if (species->traits & PARALYSES_ATTACKER)
        return !(now->conditions & BLIND);
    if (species->traits & PETRIFIES && !now->memory->weapon.wielded && !now->memory->has_gloves)
        return true;
    return 2.5f * species->passive >= now->health;
}

static struct monster monster_of(const struct situation *now, const struct track *track)
{
    struct monster monster = {
        .track = track,
        .species = lore_species(track->species),
        .spot = {track->x - now->memory->hero.x + HERO_COLUMN, track->y},
        .hostile = track->attitude == HOSTILE,
        .idle = track->shown && now->turn - track->active >= 3,
        .fleeing = now->turn - track->fled < 5,
        .asleep = now->turn - track->slept < 30,
        .approach = NO_DIRECTION, .line_up = NO_DIRECTION, .line = NO_DIRECTION,
    };

    monster.distance = distance(monster.spot, now->hero);
    monster.adjacent = track->shown && monster.distance == 1;
    monster.harmless =
        !monster.hostile || !monster.species->speed || !monster.species->attack_count;
    monster.untouchable = is_untouchable(now, monster.species);
    estimate(now, &monster);
    return monster;
}

static int row_order(const struct monster *monster)
{
    return (monster->harmless && !(monster->hostile && monster->adjacent)) * 4096
           + !monster->track->shown * 2048 + MIN(monster->distance, 30) * 64
           + 63 - (int) MIN(monster->threat * 4, 63);
}

static void list_monsters(struct situation *now)
{
    const struct memory *memory = now->memory;

    for (int i = 0; i < memory->track_count; i++) {
        struct monster monster = monster_of(now, &memory->tracks[i]);
        int row = now->monster_count;

        for (; row && row_order(&now->monsters[row - 1]) > row_order(&monster); row--)
            now->monsters[row] = now->monsters[row - 1];
        now->monsters[row] = monster;
        now->monster_count++;
    }
}

static const struct monster *shown_at(const struct situation *now, struct spot spot)
{
    for (int i = 0; i < now->monster_count; i++)
        if (now->monsters[i].track->shown && !distance(now->monsters[i].spot, spot))
            return &now->monsters[i];
    return NULL;
}

/* Follows the line to a monster, to find whether a shot would reach it and what lies behind. */
static void trace_line(const struct situation *now, struct monster *monster)
{
    int across = monster->spot.x - now->hero.x, down = monster->spot.y - now->hero.y, line = 0;
    struct spot spot = now->hero;

    if (!monster->track->shown || monster->distance > RAY_RANGE
        || (across && down && abs(across) != abs(down)))
        return;
    while (directions[line].x * monster->distance != across
           || directions[line].y * monster->distance != down)
        line++;
    for (int length = 1; length <= RAY_RANGE; length++) {
        const struct monster *other = shown_at(now, spot = beside(spot, line));

        if (other == monster) {
            monster->line = line, monster->ray_room = length;
            continue;
        }
        if (has(&now->layers[SOLID], spot) || has(&now->layers[CLOSED], spot)
            || (other && length < monster->distance))
            return;
        monster->friend_behind |= other && !other->hostile;
        if (monster->ray_room == length - 1 && has(&now->layers[WALKABLE], spot))
            monster->ray_room = length;
    }
}

static bool reaches_soon(const struct situation *now, const struct monster *monster)
{
    return monster->track->shown && !monster->asleep
           && monster->steps <= 1 + (monster->species->speed + now->speed - 1) / now->speed;
}

static void sum_threats(struct situation *now)
{
    float threat_left = 0;

    for (int i = 0; i < now->monster_count; i++) {
        const struct monster *monster = &now->monsters[i];
        bool in_range = monster->steps <= FIGHT_RANGE || monster->line != NO_DIRECTION;

        if (monster->harmless)
            continue;
        now->engaged |= in_range && now->turn - monster->track->seen < AWAITED_FOR;
        now->hostiles++;
        now->adjacent += monster->adjacent;
        threat_left += monster->threat;
        if (!reaches_soon(now, monster))
            continue;
        now->near++, now->threat += monster->threat, now->burst += monster->burst;
        if (monster->species->traits & IGNORES_ELBERETH)
            now->fearless_threat += monster->threat;
    }
    for (int i = 0; i < now->monster_count; i++) {
        const struct monster *monster = &now->monsters[i];
        float turns = MAX(monster->health / monster->damage_taken, 1);
        bool one_by_one = has(&now->chokepoints, now->hero);

        if (monster->harmless)
            continue;
        now->expected_loss += turns * (one_by_one ? monster->threat : threat_left);
        threat_left -= monster->threat;
    }
}

void assess(struct situation *now, const struct memory *memory, const struct sight *sight)
{
    now->memory = memory, now->stats = sight->blstats;
    now->monster_count = now->hostiles = now->near = now->adjacent = 0;
    now->threat = now->burst = now->fearless_threat = now->expected_loss = 0;
    now->engaged = false, now->engulfed = memory->engulfed;
    assess_hero(now, sight);
    cut_boards(now);
    list_monsters(now);
    now->danger = (struct spot){memory->danger.x - memory->hero.x + HERO_COLUMN, memory->danger.y};
    if (now->monster_count && now->monsters[0].hostile)
        now->danger = now->monsters[0].spot;
    for (int row = 0; row < monster_rows(now); row++)
        trace_line(now, &now->monsters[row]);
    plan_moves(now);
    sum_threats(now);
}
