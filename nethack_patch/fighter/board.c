#include "board.h"

#if defined __x86_64__ && defined __GLIBC__
__attribute__((target_clones("avx2", "default")))
#endif
void search_paths(struct paths *paths, const struct board *restrict open,
                  const struct board *restrict doors)
{
    struct board slanting = {0};

    for (paths->depth = 0; paths->depth < MOST_STEPS; paths->depth++) {
        const uint32_t *restrict now = paths->within[paths->depth].rows;
        uint32_t *restrict next = paths->within[paths->depth + 1].rows, grown = 0;

        EACH_ROW(row) {
            uint32_t free = now[row] & ~doors->rows[row];

            slanting.rows[row] = free << 1 | free >> 1;
        }
        EACH_ROW(row) {
            uint32_t straight = now[row] << 1 | now[row] >> 1 | now[row - 1] | now[row + 1];
            uint32_t diagonal =
                (slanting.rows[row - 1] | slanting.rows[row + 1]) & ~doors->rows[row];

            next[row] = now[row] | ((straight | diagonal) & open->rows[row]);
            grown |= next[row] ^ now[row];
        }
        if (!grown)
            return;
        next[0] = next[BOARD_ROWS + 1] = 0;
    }
}

int steps_to(const struct paths *paths, struct spot spot)
{
    int steps = 0;

    if (!has(&paths->within[paths->depth], spot))
        return FAR;
    while (!(paths->within[steps].rows[spot.y + 1] >> spot.x & 1))
        steps++;
    return steps;
}

int first_step(const struct paths *paths, const struct board *doors, struct spot start,
               struct spot goal)
{
    int steps = steps_to(paths, goal), taken = NO_DIRECTION;

    for (; steps && steps != FAR; steps--) {
        int nearest = INT32_MAX;

        for (int direction = 0; direction < 8; direction++) {
            struct spot before = {goal.x - directions[direction].x,
                                  goal.y - directions[direction].y};

            if (has(&paths->within[steps - 1], before) && squared_distance(before, start) < nearest
                && (direction < STRAIGHT_DIRECTIONS || !(has(doors, before) || has(doors, goal))))
                nearest = squared_distance(before, start), taken = direction;
        }
        goal = (struct spot){goal.x - directions[taken].x, goal.y - directions[taken].y};
    }
    return taken;
}

struct board narrow_squares(const struct board *open)
{
    struct board narrow = {0};

    EACH_ROW(row) {
        uint32_t above = open->rows[row - 1], level = open->rows[row], below = open->rows[row + 1];
        uint32_t one = 0, two = 0, three = 0; /* the squares with at least so many neighbours */

#define COUNT(side) three |= two & (side), two |= one & (side), one |= (side)
        COUNT(above << 1), COUNT(above), COUNT(above >> 1), COUNT(level << 1), COUNT(level >> 1);
        COUNT(below << 1), COUNT(below), COUNT(below >> 1);
        narrow.rows[row] = ~three;
    }
    return narrow;
}
