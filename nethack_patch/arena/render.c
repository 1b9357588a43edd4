/* A game as text: the last messages, the map, the status lines and the inventory. */

#include "arena.h"

static char *put_line(char *text, const char *line)
{
    return text + sprintf(text, "%s\n", line);
}

static char *put_map(char *text)
{
    for (int y = TOP - 1; y <= TOP + rules.height; y++) {
        for (int x = LEFT - 1; x <= LEFT + rules.width; x++) {
            int symbol, colour;
            unsigned special;

            mapglyph(glyph_at(x, y), &symbol, &colour, &special, x, y, 0);
            *text++ = symbol;
        }
        *text++ = '\n';
    }
    return text;
}

/* NetHack's second status line starts with the dungeon level and gold, which say nothing here. */
static const char *vital_signs(void)
{
    const char *line = do_statusline2(), *health = strstr(line, "HP:");

    return health ? health : line;
}

size_t render_game(char *text)
{
    char *end = text + transcript->length;

    memcpy(text, transcript->messages, transcript->length);
    end = put_map(end);
    end = put_line(end, mungspaces(do_statusline1()));
    end = put_line(end, vital_signs());
    for (struct obj *item = invent; item; item = item->nobj)
        end += sprintf(end, "%c - %s\n", item->invlet, doname(item));
    return end - text;
}
