/* What the player sees, in the form that NLE gives it. The fighter is told nothing else. */

#include "dungeon.h"

extern int percent_success(int spell);

/* An object's glyph is that of its appearance. */
void arena_show_glyph(int x, int y, int glyph)
{
    if (glyph_is_normal_object(glyph))
        glyph = GLYPH_OBJ_OFF + objects[glyph_to_obj(glyph)].oc_descr_idx;
    fight.own->sight.glyphs[y][x - 1] = glyph;
}

static void clear_screen(winid window)
{
    int16_t *glyphs = fight.own->sight.glyphs[0];

    if (window == WIN_MAP)
        for (int i = 0; i < MAP_ROWS * MAP_COLUMNS; i++)
            glyphs[i] = cmap_to_glyph(S_stone);
}

static void note_pack_change(void)
{
    fight.pack_changed = TRUE;
}

void install_screen(void)
{
    windowprocs.win_clear_nhwindow = clear_screen;
    windowprocs.win_update_inventory = note_pack_change;
}

static int conditions(void)
{
#define IF(holds, name) ((holds) ? BL_MASK_##name : 0)
    return IF(Stoned, STONE) | IF(Slimed, SLIME) | IF(Strangled, STRNGL)
           | IF(Sick && u.usick_type & SICK_VOMITABLE, FOODPOIS)
           | IF(Sick && u.usick_type & SICK_NONVOMITABLE, TERMILL) | IF(Blind, BLIND)
           | IF(Deaf, DEAF) | IF(Stunned, STUN) | IF(Confusion, CONF) | IF(Hallucination, HALLU)
           | IF(Levitation, LEV) | IF(Flying, FLY) | IF(u.usteed, RIDE);
#undef IF
}

static int health(void)
{
    return max(Upolyd ? u.mh : u.uhp, 0);
}

static int max_health(void)
{
    return Upolyd ? u.mhmax : u.uhpmax;
}

/* In NLE's order. The score and the gold, which no fight depends on, are left at 0. */
static void see_status(struct sight *sight)
{
    const int32_t fields[STATUS_FIELDS] = {
        u.ux - 1, u.uy, ACURRSTR, ACURR(A_STR), ACURR(A_DEX), ACURR(A_CON), ACURR(A_INT),
        ACURR(A_WIS), ACURR(A_CHA), 0, health(), max_health(), depth(&u.uz), 0, u.uen, u.uenmax,
        u.uac, Upolyd ? mons[u.umonnum].mlevel : 0, u.ulevel, u.uexp, moves, u.uhs,
        near_capacity(), u.uz.dnum, u.uz.dlevel, conditions(), u.ualign.type,
    };

    memcpy(sight->blstats, fields, sizeof fields);
}

/* If there are too many, the first are left out. */
static void see_messages(struct sight *sight)
{
    const char *text = transcript->messages, *end = text + transcript->length;
    char *out = sight->messages;

    if (transcript->length > MESSAGES_SIZE * 7 / 8)
        text = end - MESSAGES_SIZE * 7 / 8;
    for (; text < end - 1 && out < sight->messages + MESSAGES_SIZE - 2; text++)
        if (*text == '\n')
            *out++ = ' ', *out++ = ' ';
        else
            *out++ = *text;
    *out = '\0';
}

/* Naming an item takes long, and a step seldom changes more than one. */
static const char *line_of(struct obj *item)
{
    struct pack_line *line = &fight.own->pack_lines[item->invlet % SIZE(fight.own->pack_lines)];
    long circumstances = (long) u.umonnum << 4 | objects[item->otyp].oc_name_known << 3
                         | !Blind << 2 | !Glib << 1 | !u.twoweap;

    line->item.nobj = item->nobj;
    if (line->circumstances != circumstances || memcmp(&line->item, item, sizeof *item)) {
        strncpy(line->text, doname(item), PACK_LINE_SIZE - 1);
        memcpy(&line->item, item, sizeof *item);
        line->circumstances = circumstances;
    }
    return line->text;
}

static void see_pack(struct sight *sight)
{
    int line = 0;

    for (struct obj *item = invent; item && line < PACK_LINES - 1; item = item->nobj, line++) {
        sight->inv_letters[line] = item->invlet;
        sight->inv_oclasses[line] = item->oclass;
        memcpy(sight->inv_strs[line], line_of(item), PACK_LINE_SIZE);
    }
    sight->inv_letters[line] = '\0';

    for (line = 0; line < MAX_SPELLS && spellid(line) != NO_SPELL; line++) {
        struct sight_spell *spell = &sight->spells[line];

        spell->letter = 'a' + line;
        spell->failure = spellknow(line) ? 100 - percent_success(line) : 100;
        strncpy(spell->name, OBJ_NAME(objects[spellid(line)]), sizeof spell->name - 1);
    }
    sight->spell_count = line;
    sight->pack_version++;
}

static void see_peaceful(struct sight *sight)
{
    sight->peaceful_count = 0;
    for (struct monst *monster = fmon; monster; monster = monster->nmon)
        if (monster->mpeaceful && !monster->mtame && !DEADMONSTER(monster) && !Hallucination
            && sight->peaceful_count < MAX_PEACEFUL && monster->mx
            && glyph_is_monster(glyph_at(monster->mx, monster->my)))
            sight->peaceful[sight->peaceful_count++] =
                (struct sight_square){monster->mx - 1, monster->my};
}

/* Tells the fighter what the hero remembers of the level. Call it before monsters are made. */
void recall_level(void)
{
    struct sight *sight = &fight.own->sight;

    fighter_reset(&fight.own->fighter, fight.last_prayer);
    see_status(sight);
    arena_show_glyph(u.ux, u.uy, back_to_glyph(u.ux, u.uy));
    fighter_recall(&fight.own->fighter, sight);
    arena_show_glyph(u.ux, u.uy, glyph_at(u.ux, u.uy));
}

static void look_around(struct sight *sight)
{
    see_status(sight);
    see_peaceful(sight);
    sight->on_elbereth = !Blind && !u.uswallow && sengr_at("Elbereth", u.ux, u.uy, TRUE);
}

/* All that the player sees and that does not pass with the moment, built again from the game. The
   map is left as it is while the hero hallucinates, as it would change with every look. */
void see_afresh(struct sight *sight)
{
    if (!Hallucination && !u.uswallow) {
        for (struct monst *monster = fmon; monster; monster = monster->nmon)
            if (!DEADMONSTER(monster) && monster->mx)
                newsym(monster->mx, monster->my);
        for (struct obj *item = fobj; item; item = item->nobj)
            if (cansee(item->ox, item->oy))
                newsym(item->ox, item->oy);
        for (struct trap *trap = ftrap; trap; trap = trap->ntrap)
            if (cansee(trap->tx, trap->ty))
                newsym(trap->tx, trap->ty);
    }
    memset(fight.own->pack_lines, 0, sizeof fight.own->pack_lines);
    *sight = fight.own->sight;
    look_around(sight);
    see_pack(sight);
}

static void show_fighter(struct sight *sight)
{
    look_around(sight);
    see_messages(sight);
    if (fight.pack_changed)
        see_pack(sight);
    fight.pack_changed = fight.has_news = FALSE;
    fighter_see(&fight.own->fighter, sight, &fight.own->percept);
}

size_t view_size(void)
{
    return sizeof(struct view);
}

void fill_view(struct view *view)
{
    if (fight.has_news)
        show_fighter(&fight.own->sight);
    view->percept = fight.own->percept;
    if (fight.setting.supplies < 0)
        fight.setting.supplies = view->percept.supplies;

    view->status = fight_status;
    view->turns = min(moves - fight.first_turn, INT16_MAX);
    view->health = health();
    view->max_health = max_health();
    view->has_prayed = u.uconduct.gnostic > 0;
    view->was_in_passage = fight.was_in_passage;
    view->setting = fight.setting;
}

/* The last messages, the map, the status lines and the inventory. */
size_t render_game(char *text)
{
    char *end = (char *) memcpy(text, transcript->messages, transcript->length) + transcript->length;

    for (int y = 0; y < ROWNO; y++) {
        for (int x = 1; x < COLNO; x++) {
            int symbol, colour;
            unsigned special;

            mapglyph(glyph_at(x, y), &symbol, &colour, &special, x, y, 0);
            *end++ = symbol;
        }
        *end++ = '\n';
    }
    end += sprintf(end, "%s\n", mungspaces(do_statusline1()));
    const char *vital_signs = strstr(do_statusline2(), "HP:");

    end += sprintf(end, "Dlvl:%d %s\n", depth(&u.uz), vital_signs ? vital_signs : "");
    for (struct obj *item = invent; item; item = item->nobj)
        end += sprintf(end, "%c - %s\n", item->invlet, doname(item));
    return end - text;
}
