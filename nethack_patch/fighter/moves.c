/* Finds the steps worth taking: toward a monster, into line with it, and away to safety. */

#include <stdlib.h>

#include "situation.h"

#define SHOT_RANGE 7
#define FLIGHT_STEPS 8
#define CORRIDOR_STEPS 12

bool can_step(const struct situation *now, int direction)
{
    struct spot to = beside(now->hero, direction);
    const struct board *walkable = &now->layers[WALKABLE];

    if (now->engulfed || !has(&now->open, to))
        return false;
    if (direction < STRAIGHT_DIRECTIONS)
        return true;
    if (stands_on(now, DOORS) || has(&now->layers[DOORS], to))
        return false;
    return !now->memory->cannot_squeeze || has(walkable, (struct spot){to.x, now->hero.y})
           || has(walkable, (struct spot){now->hero.x, to.y});
}

static int step_toward(const struct situation *now, struct spot goal)
{
    int direction = first_step(&now->own_paths, &now->layers[DOORS], now->hero, goal);

    return direction != NO_DIRECTION && can_step(now, direction) ? direction : NO_DIRECTION;
}

/* Unexplored squares beside a room's floor may be more floor. Those beside a corridor are rock. */
static struct board maybe_walkable(const struct situation *now)
{
    const struct board *layers = now->layers;
    struct board result = {0}, wide = {0};

    EACH_ROW(row) {
        uint32_t floor = layers[WALKABLE].rows[row] & ~layers[CORRIDORS].rows[row]
                         & ~layers[DOORWAYS].rows[row];

        wide.rows[row] = floor | floor << 1 | floor >> 1;
    }
    EACH_ROW(row)
        result.rows[row] = layers[WALKABLE].rows[row] | now->occupied.rows[row]
                           | ((wide.rows[row - 1] | wide.rows[row] | wide.rows[row + 1])
                              & ~layers[SOLID].rows[row]);
    return result;
}

static void search(struct situation *now)
{
    const struct board *layers = now->layers;
    struct board *hostiles = &now->hostile_paths.within[0], ground, narrow;
    bool knows_hostile = false;

    now->occupied = now->open = now->chokepoints = *hostiles = (struct board){0};
    for (int i = 0; i < now->monster_count; i++) {
        const struct monster *monster = &now->monsters[i];

        /* The hero swaps places with a pet. */
        if (monster->track->shown && monster->track->attitude != TAME)
            add(&now->occupied, monster->spot);
        if (!monster->harmless)
            add(hostiles, monster->spot), knows_hostile = true;
    }
    if (!knows_hostile)
        add(hostiles, now->danger);
    ground = maybe_walkable(now);
    narrow = narrow_squares(&ground);
    EACH_ROW(row) {
        uint32_t blocked = layers[BOULDERS].rows[row] | layers[SOLID].rows[row];

        now->open.rows[row] = layers[WALKABLE].rows[row] & ~blocked & ~layers[HAZARDS].rows[row]
                              & ~now->occupied.rows[row];
        now->chokepoints.rows[row] = narrow.rows[row] & layers[WALKABLE].rows[row];
        ground.rows[row] &= ~blocked & ~layers[CLOSED].rows[row];
    }
    now->own_paths.within[0] = (struct board){0};
    add(&now->own_paths.within[0], now->hero);
    search_paths(&now->own_paths, &now->open, &layers[DOORS]);
    search_paths(&now->hostile_paths, &ground, &layers[DOORS]);
    now->exposure = 0;
    for (int direction = 0; direction < 8; direction++)
        now->exposure += has(&ground, beside(now->hero, direction));
}

/* Where no path is known, as across a dark room: the step that comes closest. */
static int step_blindly_toward(const struct situation *now, struct spot goal)
{
    int best = NO_DIRECTION, nearest = squared_distance(now->hero, goal);

    for (int direction = 0; direction < 8; direction++) {
        int left = squared_distance(beside(now->hero, direction), goal);

        if (left < nearest && can_step(now, direction))
            best = direction, nearest = left;
    }
    return best;
}

static void plan_approach(const struct situation *now, struct monster *monster)
{
    struct spot goal = monster->spot;
    int fewest = monster->track->shown ? FAR : steps_to(&now->own_paths, goal);

    monster->steps = monster->adjacent ? 1 : fewest;
    if (monster->adjacent)
        return;
    for (int direction = 0; direction < 8 && monster->steps == FAR; direction++) {
        struct spot side = beside(monster->spot, direction);
        int steps = steps_to(&now->own_paths, side);

        if (steps < fewest)
            fewest = steps, goal = side;
    }
    if (monster->steps == FAR)
        monster->steps = MIN(fewest + 1, FAR);
    if (monster->hostile && fewest != FAR)
        monster->approach = step_toward(now, goal);
    if (monster->hostile && monster->approach == NO_DIRECTION)
        monster->approach = step_blindly_toward(now, monster->spot);
    if (fewest == FAR) /* It may be behind another monster, or behind a wall. */
        monster->steps = monster->approach != NO_DIRECTION || monster->line != NO_DIRECTION
                             ? monster->distance
                             : 2 * monster->distance;
}

static bool is_clear_line(const struct situation *now, struct spot from, struct spot to)
{
    int across = to.x - from.x, down = to.y - from.y, length = distance(from, to);

    if (length > SHOT_RANGE || (across && down && abs(across) != abs(down)))
        return false;
    for (int i = 1; i < length; i++) {
        struct spot spot = {from.x + across / length * i, from.y + down / length * i};

        if (has(&now->layers[SOLID], spot) || has(&now->layers[CLOSED], spot)
            || has(&now->occupied, spot))
            return false;
    }
    return true;
}

static void plan_line_up(const struct situation *now, struct monster *monster)
{
    int farthest = 1;

    if (!monster->hostile || !monster->track->shown || monster->adjacent
        || monster->line != NO_DIRECTION)
        return;
    for (int direction = 0; direction < 8; direction++) {
        struct spot to = beside(now->hero, direction);

        if (distance(to, monster->spot) > farthest && can_step(now, direction)
            && is_clear_line(now, to, monster->spot))
            monster->line_up = direction, farthest = distance(to, monster->spot);
    }
}

static const struct board *hostile_reach(const struct situation *now, int steps)
{
    return &now->hostile_paths.within[MIN(steps, now->hostile_paths.depth)];
}

/* Of the `goals` that are so many steps away, and that no hostile reaches `lead` steps after the
   hero or sooner, finds the farthest from the hostiles. */
static bool find_goal(const struct situation *now, const struct board *goals, int steps, int lead,
                      struct spot *goal)
{
    const struct board *reach = hostile_reach(now, MAX(steps + lead, 0));
    const struct board *within = now->own_paths.within;
    struct board found;
    uint32_t any = 0;
    int best = -1;

    EACH_ROW(row)
        any |= found.rows[row] = goals->rows[row] & within[steps].rows[row]
                                 & ~within[steps - 1].rows[row] & ~reach->rows[row];
    for (int y = 0; any && y < MAP_ROWS; y++)
        for (uint32_t bits = found.rows[y + 1]; bits; bits &= bits - 1) {
            struct spot spot = {__builtin_ctz(bits), y};
            int score = squared_distance(spot, now->danger);

            if (score > best)
                best = score, *goal = spot;
        }
    return any;
}

static void head_for(struct situation *now, enum place_kind kind, struct spot goal, int direction)
{
    struct place *place = &now->places[kind];
    struct spot to;

    if (direction == NO_DIRECTION)
        return;
    to = beside(now->hero, direction);
    place->direction = direction;
    place->steps = steps_to(&now->own_paths, goal);
    place->lead = steps_to(&now->hostile_paths, goal) - place->steps;
    for (int i = 0; i < now->monster_count; i++) {
        const struct monster *monster = &now->monsters[i];
        /* A monster that spends its move in following does not strike. */
        int reach = 1 + (monster->species->speed > now->speed);

        if (monster->harmless || monster->asleep || !monster->track->shown)
            continue;
        if (distance(to, monster->spot) <= reach)
            place->reachers++, place->threat += monster->threat;
        else
            place->in_line |= is_clear_line(now, to, monster->spot);
    }
}

static void plan_corridor(struct situation *now)
{
    struct spot goal;

    if (has(&now->chokepoints, now->hero))
        return;
    for (int steps = 1; steps <= MIN(now->own_paths.depth, CORRIDOR_STEPS); steps++)
        if (find_goal(now, &now->chokepoints, steps, 0, &goal)) {
            head_for(now, CORRIDOR, goal, step_toward(now, goal));
            return;
        }
}

static void plan_stairs(struct situation *now)
{
    /* The first floor's way up leaves the dungeon, and ends the game. */
    bool may_climb = now->stats[STAT_DEPTH] > 1 && now->stats[STAT_LOAD] < STRESSED;
    bool may_descend = !(now->conditions & LEVITATING);
    struct spot goal;
    uint32_t any = 0;

    EACH_ROW(row)
        any |= now->stairs.rows[row] = (may_climb ? now->layers[STAIRS_UP].rows[row] : 0)
                                       | (may_descend ? now->layers[STAIRS_DOWN].rows[row] : 0);
    if (!any || has(&now->stairs, now->hero))
        return;
    for (int steps = 1; steps <= now->own_paths.depth; steps++)
        if (find_goal(now, &now->stairs, steps, -FAR, &goal)) {
            head_for(now, STAIRS, goal, step_toward(now, goal));
            now->places[STAIRS].leads_up = has(&now->layers[STAIRS_UP], goal);
            return;
        }
}

/* Toward the farthest square that the hero reaches first, which keeps out of corners. */
static void plan_flight(struct situation *now)
{
    /* From the very square where a hostile was last seen, any way leads away. */
    int lead = distance(now->danger, now->hero) ? 0 : -FAR;
    struct spot goal;

    for (int steps = MIN(now->own_paths.depth, FLIGHT_STEPS); steps; steps--)
        if (find_goal(now, &now->open, steps, lead, &goal)) {
            head_for(now, AWAY, goal, step_toward(now, goal));
            return;
        }
}

static int door_to_close(const struct situation *now)
{
    int own_side = steps_to(&now->hostile_paths, now->hero);

    for (int direction = 0; direction < STRAIGHT_DIRECTIONS; direction++) {
        struct spot door = beside(now->hero, direction);

        if (has(&now->layers[DOORS], door) && !has(&now->layers[CLOSED], door)
            && has(&now->open, door) && steps_to(&now->hostile_paths, door) < own_side)
            return direction;
    }
    return NO_DIRECTION;
}

void plan_moves(struct situation *now)
{
    search(now);
    for (int i = 0; i < now->monster_count; i++) {
        plan_approach(now, &now->monsters[i]);
        if (i < MONSTER_ROWS)
            plan_line_up(now, &now->monsters[i]);
    }
    for (int kind = 0; kind < PLACE_ROWS; kind++)
        now->places[kind] = (struct place){.direction = NO_DIRECTION};
    now->stairs = (struct board){0};
    now->door = door_to_close(now);
    if (now->engulfed)
        return;
    if (now->monster_count && now->monsters[0].hostile)
        plan_corridor(now);
    plan_stairs(now);
    plan_flight(now);
}
