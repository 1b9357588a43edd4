/* Which way each primitive action goes. A direction is an index into xdir and ydir. */

#include "arena.h"

#include <limits.h>

static boolean is_open(int direction)
{
    int x = u.ux + xdir[direction], y = u.uy + ydir[direction];

    if (NODIAG(u.umonnum) && xdir[direction] && ydir[direction])
        return FALSE;
    return x >= LEFT && x < LEFT + rules.width && y >= TOP && y < TOP + rules.height;
}

/* Whether the map shows a reason to prefer another square. */
static boolean is_obstructed(int x, int y)
{
    int glyph = levl[x][y].glyph;

    return is_spotted(m_at(x, y)) || glyph_is_trap(glyph) || glyph == objnum_to_glyph(BOULDER);
}

/* Moves to reach the goal, with the straight-line distance to break ties. Below 2^20. */
static int remoteness(int dx, int dy)
{
    return max(dx, dy) * 8192 + dx * dx + dy * dy;
}

/* To the goal's row or column, or to a diagonal. A diagonal comes nearer twice as fast while
   there is room to back away along the shorter axis. */
static int moves_to_line_up(int x, int y, int goal_x, int goal_y)
{
    int dx = abs(goal_x - x), dy = abs(goal_y - y), gap = abs(dx - dy);
    int room = dx > dy ? (y < goal_y ? y - TOP : TOP + rules.height - 1 - y)
                       : (x < goal_x ? x - LEFT : LEFT + rules.width - 1 - x);

    return min(min(dx, dy), max((gap + 1) / 2, gap - room));
}

static int best_step(enum verb verb, int goal_x, int goal_y)
{
    int best = NO_DIRECTION, lowest = INT_MAX;

    for (int direction = 0; direction < 8; direction++) {
        int x = u.ux + xdir[direction], y = u.uy + ydir[direction];
        int dx = abs(goal_x - x), dy = abs(goal_y - y);

        if (!is_open(direction) || (fight.located && x == fight.target.x && y == fight.target.y))
            continue;
        int cost = verb == LINE_UP_FARTHER ? -remoteness(dx, dy) : remoteness(dx, dy);

        if (verb == LINE_UP_CLOSER || verb == LINE_UP_FARTHER)
            cost += moves_to_line_up(x, y, goal_x, goal_y) << 21;
        if (cost < lowest && (dx || dy) && is_obstructed(x, y))
            cost += 1 << 28;
        if (cost < lowest)
            lowest = cost, best = direction;
    }
    return best;
}

/* Toward the monster, or where it was last: exact when lined up, else the nearest in angle. */
int aim(void)
{
    int dx = fight.target.x - u.ux, dy = fight.target.y - u.uy;
    int step_x = 5 * abs(dx) > 2 * abs(dy) ? sgn(dx) : 0;
    int step_y = 5 * abs(dy) > 2 * abs(dx) ? sgn(dy) : 0;

    if (NODIAG(u.umonnum) && step_x)
        step_y = 0;
    return step_x || step_y ? xytod(step_x, step_y) : xytod(1, 0);
}

int squares_to_wall(int direction)
{
    int across = xdir[direction] > 0 ? LEFT + rules.width - 1 - u.ux : u.ux - LEFT;
    int down = ydir[direction] > 0 ? TOP + rules.height - 1 - u.uy : u.uy - TOP;

    return !xdir[direction] ? down : !ydir[direction] ? across : min(across, down);
}

/* The opponent if it is in reach, else any other hostile monster that is. */
static int attack_direction(void)
{
    if (is_in_reach())
        return aim();
    for (int direction = 0; direction < 8; direction++) {
        struct monst *monster = m_at(u.ux + xdir[direction], u.uy + ydir[direction]);

        if (is_open(direction) && is_spotted(monster) && !monster->mpeaceful)
            return direction;
    }
    return NO_DIRECTION;
}

/* NO_DIRECTION if the verb's prerequisite does not hold. */
int direction_for(enum verb verb)
{
    if (verb == ATTACK)
        return attack_direction();
    if (verb == APPROACH_PROJECTILE) {
        struct obj *projectile = nearest_projectile();

        if (!projectile || !distu(projectile->ox, projectile->oy))
            return NO_DIRECTION;
        return best_step(verb, projectile->ox, projectile->oy);
    }
    if (!fight.located || u.uswallow)
        return NO_DIRECTION;
    if (verb == APPROACH && is_in_reach())
        return NO_DIRECTION;
    return best_step(verb, fight.target.x, fight.target.y);
}

int random_direction(void)
{
    int direction;

    do
        direction = rn2(8);
    while (!is_open(direction));
    return direction;
}
