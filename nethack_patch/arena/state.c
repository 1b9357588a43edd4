/* The arena's own part of a game. It is linked among NetHack's variables, and swapped with them. */

#include "arena.h"

struct fight fight;
