/* The dungeon's own part of a game. It is linked among NetHack's variables, and swapped with them. */

#include "dungeon.h"

struct fight fight;
