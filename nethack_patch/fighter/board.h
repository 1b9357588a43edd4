/* Sets of squares around the hero, one bit each, so that a path search advances a whole frontier
   in a few vector operations. */

#ifndef FIGHTER_BOARD_H
#define FIGHTER_BOARD_H

#include <stdbool.h>
#include <stdint.h>

#include "fighter.h"

#define BOARD_COLUMNS 32
#define HERO_COLUMN 16 /* a board is centred on the hero, and holds all the map's rows */
#define BOARD_ROWS 24  /* MAP_ROWS, rounded up to whole vectors */
#define MOST_STEPS 20
#define FAR 99

/* A square of a board. It may lie outside it. */
struct spot {
    int8_t x, y;
};

/* Row y is at y + 1, between empty rows. */
struct board {
    uint32_t rows[BOARD_ROWS + 2];
};

/* The squares within each number of steps of some start. */
struct paths {
    int depth;
    struct board within[MOST_STEPS + 1];
};

/* The straight directions come first. */
static const struct spot directions[8] = {
    {-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1},
};
#define DIRECTION_KEYS "hlkjyubn"
#define STRAIGHT_DIRECTIONS 4
#define NO_DIRECTION (-1)

#define EACH_ROW(row) for (int row = 1; row <= BOARD_ROWS; row++)

static inline struct spot beside(struct spot spot, int direction)
{
    return (struct spot){spot.x + directions[direction].x, spot.y + directions[direction].y};
}

static inline bool on_board(struct spot spot)
{
    return (unsigned) spot.x < BOARD_COLUMNS && (unsigned) spot.y < MAP_ROWS;
}

static inline bool has(const struct board *board, struct spot spot)
{
    return on_board(spot) && board->rows[spot.y + 1] >> spot.x & 1;
}

static inline void add(struct board *board, struct spot spot)
{
    if (on_board(spot))
        board->rows[spot.y + 1] |= 1u << spot.x;
}

/* In moves of a king. */
static inline int distance(struct spot a, struct spot b)
{
    int across = __builtin_abs(a.x - b.x), down = __builtin_abs(a.y - b.y);

    return across > down ? across : down;
}

static inline int squared_distance(struct spot a, struct spot b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* Searches from `paths->within[0]`. No step into or out of a door is diagonal. */
void search_paths(struct paths *paths, const struct board *open, const struct board *doors);

/* The steps to a square, or FAR. */
int steps_to(const struct paths *, struct spot);

/* The first direction of a shortest path from the only start. Of equal ones, the straightest. */
int first_step(const struct paths *, const struct board *doors, struct spot start,
               struct spot goal);

/* The squares with at most two neighbours in `open`. */
struct board narrow_squares(const struct board *open);

#endif
