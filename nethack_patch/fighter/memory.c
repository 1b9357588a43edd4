/* Remembers the terrain, the monsters and the course of the fight from one sight to the next. */

#include <stdlib.h>
#include <string.h>

#include "situation.h"

#define FORGOTTEN_AFTER 20 /* turns out of sight */
#define FIGHT_GAP 10       /* turns without a hostile that end a fight */

#define BIT(layer) (1 << (layer))

static bool is_set(const struct memory *memory, enum layer layer, int x, int y)
{
    return (unsigned) y < MAP_ROWS && memory->layers[y][layer] >> (x + HERO_COLUMN) & 1;
}

/* Puts a square into the layers of `set`, and takes it out of the others of `changed`. */
static void mark(struct memory *memory, int x, int y, int changed, int set)
{
    map_row bit = (map_row) 1 << (x + HERO_COLUMN);

    for (int left = changed | set; left; left &= left - 1) {
        int layer = __builtin_ctz(left);

        if (set >> layer & 1)
            memory->layers[y][layer] |= bit;
        else
            memory->layers[y][layer] &= ~bit;
    }
}

static int layers_of(enum look look)
{
    static const int16_t layers[LOOK_UNSEEN + 1] = {
        [LOOK_WALL] = BIT(SOLID),
        [LOOK_FLOOR] = BIT(WALKABLE),
        [LOOK_CORRIDOR] = BIT(WALKABLE) | BIT(CORRIDORS),
        [LOOK_DOORWAY] = BIT(WALKABLE) | BIT(DOORWAYS),
        [LOOK_OPEN_DOOR] = BIT(WALKABLE) | BIT(DOORWAYS) | BIT(DOORS),
        [LOOK_CLOSED_DOOR] = BIT(WALKABLE) | BIT(DOORWAYS) | BIT(DOORS) | BIT(CLOSED),
        [LOOK_STAIRS_UP] = BIT(WALKABLE) | BIT(STAIRS_UP),
        [LOOK_STAIRS_DOWN] = BIT(WALKABLE) | BIT(STAIRS_DOWN),
        [LOOK_FURNITURE] = BIT(WALKABLE) | BIT(FURNITURE),
        [LOOK_HAZARD] = BIT(WALKABLE) | BIT(HAZARDS),
        [LOOK_OBJECT] = BIT(WALKABLE),
        [LOOK_BOULDER] = BIT(WALKABLE) | BIT(BOULDERS),
        [LOOK_MONSTER] = BIT(CREATURES),
        [LOOK_PET] = BIT(CREATURES),
        [LOOK_UNSEEN] = BIT(CREATURES),
    };

    return layers[look];
}

static void see_square(struct memory *memory, int x, int y, enum look look, bool is_new_map)
{
    int changed = BIT(CREATURES); /* What covers a square hides its terrain, which stays known. */

    if (look > LOOK_NOTHING && look < LOOK_OBJECT)
        changed = BIT(LAYER_COUNT) - 1;
    else if (look == LOOK_OBJECT || look == LOOK_BOULDER)
        changed |= BIT(BOULDERS) | BIT(CLOSED) | BIT(SOLID);
    else if (look >= LOOK_MONSTER)
        changed |= BIT(CLOSED);
    mark(memory, x, y, is_new_map ? 0 : changed, layers_of(look));
}

void remember_map(struct memory *memory, const struct sight *sight)
{
    const int32_t *stats = sight->blstats;
    int hero_x = stats[STAT_X], hero_y = stats[STAT_Y], role;
    bool is_new_map = stats[STAT_DUNGEON] != memory->dungeon || stats[STAT_FLOOR] != memory->floor;

    if (is_new_map) {
        memory->dungeon = stats[STAT_DUNGEON], memory->floor = stats[STAT_FLOOR];
        memory->track_count = 0, memory->last_target = -1;
        memory->danger = (struct sight_square){hero_x, hero_y};
        memset(memory->layers, 0, sizeof memory->layers);
    }
    for (int y = 0; y < MAP_ROWS; y++) {
        if (!is_new_map && !memcmp(memory->glyphs[y], sight->glyphs[y], sizeof sight->glyphs[y]))
            continue;
        for (int x = 0; x < MAP_COLUMNS; x++)
            if (is_new_map || memory->glyphs[y][x] != sight->glyphs[y][x])
                see_square(memory, x, y, lore_look(sight->glyphs[y][x]), is_new_map);
        memcpy(memory->glyphs[y], sight->glyphs[y], sizeof sight->glyphs[y]);
    }
    mark(memory, hero_x, hero_y, BIT(SOLID) | BIT(BOULDERS) | BIT(CLOSED), BIT(WALKABLE));
    role = lore_role_of(sight->glyphs[hero_y][hero_x]);
    if (role >= 0 && !(stats[STAT_CONDITIONS] & HALLUCINATING))
        memory->role = role;
    if (strstr(sight->messages, "You begin praying"))
        memory->last_prayer = stats[STAT_TURN];
}

static int count_of(const char *text, const char *phrase)
{
    int count = 0;

    for (; (text = strstr(text, phrase)); text++)
        count++;
    return count;
}

static int apart(const struct track *track, struct sight_square square)
{
    return MAX(abs(track->x - square.x), abs(track->y - square.y));
}

/* The creatures that are shown now, as new tracks. If there are too many, the nearest. */
static int list_shown(const struct memory *memory, const struct sight *sight, struct track *shown)
{
    struct sight_square hero = {sight->blstats[STAT_X], sight->blstats[STAT_Y]};
    int count = 0, turn = sight->blstats[STAT_TURN];

    for (int y = 0; y < MAP_ROWS; y++)
        for (map_row row = memory->layers[y][CREATURES]; row; row &= row - 1) {
            int bit = (uint64_t) row ? __builtin_ctzll(row) : 64 + __builtin_ctzll(row >> 64);
            int x = bit - HERO_COLUMN, glyph = sight->glyphs[y][x], slot = count;
            struct track track = {
                x, y, lore_species_of(glyph), lore_look(glyph) == LOOK_PET ? TAME : HOSTILE,
                .shown = true, .seen = turn, .active = turn, .fled = LONG_AGO, .slept = LONG_AGO,
            };

            /* The mark of an unseen monster stays on the map long after it has left. */
            if (!apart(&track, hero)
                || (track.species == UNKNOWN_SPECIES && apart(&track, hero) > 2))
                continue;
            for (int i = 0; i < sight->peaceful_count; i++)
                if (!apart(&track, sight->peaceful[i]))
                    track.attitude = PEACEFUL;
            if (sight->blstats[STAT_CONDITIONS] & HALLUCINATING)
                track.species = UNKNOWN_SPECIES;
            if (count == MAX_TRACKS) {
                slot = 0;
                for (int i = 1; i < count; i++)
                    if (apart(&shown[i], hero) > apart(&shown[slot], hero))
                        slot = i;
                if (apart(&shown[slot], hero) <= apart(&track, hero))
                    continue;
            } else {
                count++;
            }
            shown[slot] = track;
        }
    return count;
}

/* An engulfer is shown all around the hero, and hides all else. It is taken to be on one side. */
static bool find_engulfer(const struct sight *sight, struct track *shown)
{
    int x = sight->blstats[STAT_X] + (sight->blstats[STAT_X] ? -1 : 1), y = sight->blstats[STAT_Y];
    int glyph = sight->glyphs[y][x], turn = sight->blstats[STAT_TURN];

    *shown = (struct track){x, y, lore_species_of(glyph), HOSTILE, .shown = true, .seen = turn,
                            .active = turn, .fled = LONG_AGO, .slept = LONG_AGO};
    return lore_look(glyph) == LOOK_ENGULFER;
}

static bool may_be_same(const struct track *old, const struct track *new)
{
    bool unknown = old->species == UNKNOWN_SPECIES || new->species == UNKNOWN_SPECIES;

    return (unknown || old->species == new->species)
           && (old->attitude == TAME) == (new->attitude == TAME);
}

static void carry_over(const struct track *old, struct track *new, struct sight_square hero)
{
    bool moved = old->x != new->x || old->y != new->y;

    if (new->species == UNKNOWN_SPECIES) {
        new->species = old->species;
        new->attitude = old->attitude == PEACEFUL && old->shown ? PEACEFUL : new->attitude;
    }
    new->hits = old->hits, new->fled = old->fled;
    new->has_moved = old->has_moved || moved;
    new->came_closer = apart(new, hero) < apart(old, hero);
    if (!moved)
        new->active = old->active, new->slept = old->slept;
}

/* Pairs each shown monster with the nearest old track, those that stood still first. */
static void match(const struct memory *memory, struct track *shown, int count, bool *matched)
{
    bool paired[MAX_TRACKS] = {0};

    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < count; i++) {
            struct sight_square square = {shown[i].x, shown[i].y};
            int best = -1;

            for (int j = 0; j < memory->track_count && !paired[i]; j++) {
                const struct track *old = &memory->tracks[j];
                int reach = pass ? 3 + 2 * (shown[i].seen - old->seen) : 0;

                if (!matched[j] && apart(old, square) <= reach && may_be_same(old, &shown[i])
                    && (best < 0 || apart(old, square) < apart(&memory->tracks[best], square)))
                    best = j;
            }
            if (best >= 0) {
                carry_over(&memory->tracks[best], &shown[i], memory->hero);
                paired[i] = matched[best] = true;
            }
        }
}

/* Takes so many dead from the tracks that have just vanished, the nearest first. */
static void bury(const struct memory *memory, int dead, bool *gone)
{
    for (; dead > 0; dead--) {
        int best = -1;

        for (int i = 0; i < memory->track_count; i++)
            if (!gone[i] && memory->tracks[i].shown
                && (best < 0 || apart(&memory->tracks[i], memory->hero)
                                    < apart(&memory->tracks[best], memory->hero)))
                best = i;
        if (best >= 0)
            gone[best] = true;
    }
}

static void follow_monsters(struct memory *memory, const struct sight *sight)
{
    const char *messages = sight->messages;
    struct sight_square hero = {sight->blstats[STAT_X], sight->blstats[STAT_Y]};
    struct track shown[MAX_TRACKS];
    bool gone[MAX_TRACKS] = {0};
    int count, dead = 0;

    memory->engulfed = find_engulfer(sight, shown);
    count = memory->engulfed ? 1 : list_shown(memory, sight, shown);
    if (*messages) {
        dead = count_of(messages, "You kill") + count_of(messages, "You destroy");
        if (dead && memory->last_target >= 0)
            gone[memory->last_target] = true, dead--;
        dead += count_of(messages, " is killed") + count_of(messages, " is destroyed");
    }
    match(memory, shown, count, gone);
    bury(memory, dead, gone);
    for (int i = 0; i < memory->track_count && count < MAX_TRACKS; i++) {
        const struct track *old = &memory->tracks[i];

        if (!gone[i] && old->attitude == HOSTILE && apart(old, hero)
            && sight->blstats[STAT_TURN] - old->seen < FORGOTTEN_AFTER
            && !is_set(memory, CREATURES, old->x, old->y)) {
            shown[count] = *old;
            shown[count].came_closer = false;
            shown[count++].shown = false;
        }
    }
    memcpy(memory->tracks, shown, count * sizeof *shown);
    memory->track_count = count;
}

static bool mentions(const char *messages, const char *const *phrases)
{
    for (; *phrases; phrases++)
        if (strstr(messages, *phrases))
            return true;
    return false;
}

#define MENTIONS(messages, ...) mentions(messages, (const char *const[]){__VA_ARGS__, NULL})

/* What the last command did to its target. */
static void note_hits(struct memory *memory, const char *messages, int turn)
{
    struct track *target = &memory->tracks[memory->last_target];
    int hits = count_of(messages, "You hit") + count_of(messages, "You smite");

    if (memory->last_action >= ACT_AIM)
        hits = count_of(messages, " hits the ") + count_of(messages, " hits it");
    target->hits = MIN(target->hits + hits, 100);
    if (memory->last_action >= ACT_AIM && strstr(messages, "sleep ray hits the"))
        target->slept = turn, target->hits--;
}

/* Finds out why a step went nowhere. */
static void note_obstacle(struct memory *memory, const char *messages, int direction, int turn)
{
    int x = memory->hero.x + directions[direction].x, y = memory->hero.y + directions[direction].y;

    if (MENTIONS(messages, "cannot escape", "still in a pit", "caught in", "stuck to", "edge of"))
        memory->was_held = turn;
    else if (strstr(messages, "carrying too much"))
        memory->cannot_squeeze = true;
    else if (strstr(messages, "diagonally out of"))
        mark(memory, memory->hero.x, memory->hero.y, 0, BIT(DOORS) | BIT(DOORWAYS));
    else if (strstr(messages, "diagonally into"))
        mark(memory, x, y, 0, BIT(DOORS) | BIT(DOORWAYS));
    else if (MENTIONS(messages, "is locked", "solid stone", "a wall"))
        mark(memory, x, y, BIT(WALKABLE), BIT(SOLID));
}

static void note_messages(struct memory *memory, const char *messages, int turn)
{
    bool struck = MENTIONS(messages, "s!", " misses");
    bool fled = strstr(messages, "turns to flee");

    if (MENTIONS(messages, " throws ", " shoots ", " zaps ", " hurls ", " breathes ", " spits "))
        memory->was_shot = turn;
    if (MENTIONS(messages, "grabs you", "being choked", "being crushed", "bear trap closes",
                 "into a pit", "spider web"))
        memory->was_held = turn;
    if (MENTIONS(messages, "moving faster", "moving much faster"))
        memory->hastened = true;
    if (memory->last_keys.key == 'z' && MENTIONS(messages, "Nothing happens", "glows and fades"))
        memory->spent_wands |= 1ull << letter_index(memory->last_keys.letter);
    for (int i = 0; i < memory->track_count; i++) {
        struct track *track = &memory->tracks[i];

        if (track->attitude != HOSTILE || !track->shown)
            continue;
        if (fled && apart(track, memory->hero) <= 2)
            track->fled = turn;
        else if (struck && apart(track, memory->hero) == 1 && track->slept == LONG_AGO)
            track->active = turn, track->fled = LONG_AGO, track->has_moved = true;
    }
}

void remember_fight(struct memory *memory, const struct sight *sight)
{
    const int32_t *stats = sight->blstats;
    struct sight_square hero = {stats[STAT_X], stats[STAT_Y]};
    int turn = stats[STAT_TURN], action = memory->last_action;
    bool moved = hero.x != memory->hero.x || hero.y != memory->hero.y;
    bool stepped = (action >= ACT_RETREAT && action < ACT_ATTACK)
                   || (action >= ACT_APPROACH && action < ACT_USE);

    if (turn - memory->last_engaged > FIGHT_GAP) {
        memory->began = memory->last_blow = memory->last_engaged = turn;
        memory->health = stats[STAT_HEALTH], memory->recent_loss = 0;
    }
    memory->same_turn = turn == memory->turn;
    if (!memory->same_turn)
        memset(memory->tries, 0, sizeof memory->tries);
    memory->last_loss = MAX(memory->health - stats[STAT_HEALTH], 0);
    memory->recent_loss = 0.7f * memory->recent_loss + 0.3f * memory->last_loss;
    if (memory->last_loss || memory->last_target >= 0)
        memory->last_blow = turn;
    if (memory->last_loss && memory->was_on_elbereth && sight->on_elbereth)
        memory->hit_on_elbereth = turn;
    if (moved)
        memory->was_held = memory->wrote = memory->hit_on_elbereth = LONG_AGO;
    memory->move_failed = stepped && !moved;
    if (memory->move_failed)
        note_obstacle(memory, sight->messages,
                      strchr(DIRECTION_KEYS, memory->last_keys.key) - DIRECTION_KEYS, turn);
    if (memory->last_target >= 0)
        note_hits(memory, sight->messages, turn);
    follow_monsters(memory, sight);
    memory->hero = hero;
    if (*sight->messages)
        note_messages(memory, sight->messages, turn);
    memory->turn = turn, memory->health = stats[STAT_HEALTH];
    memory->was_on_elbereth = sight->on_elbereth;
    memory->last_target = -1;
}
