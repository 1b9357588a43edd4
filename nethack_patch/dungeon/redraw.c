/* Draws afresh what the player cannot know, so that a search can play copies of a fight without
   reading its true state. The player's sight must stay the same, and that is checked. */

#include "dungeon.h"

/* Wounds are kept as they are, as a player sees the blows land. */
static void redraw_health(struct monst *monster)
{
    int wounds = monster->mhpmax - monster->mhp, level = monster->m_lev;

    if (monster->mtame || monster->isshk || monster->ispriest || is_golem(monster->data))
        return;
    int rolled = level ? d(level, 8) : rnd(4);

    monster->mhpmax = max(rolled, wounds + 1);
    monster->mhp = monster->mhpmax - wounds;
}

/* One that is out of sight is moved a few steps, to another square that is. */
static void redraw_place(struct monst *monster)
{
    static struct walk around;

    if (canspotmon(monster) || cansee(monster->mx, monster->my) || !is_foe(monster)
        || distu(monster->mx, monster->my) <= 2 || monster->mtrapped || monster->wormno
        || monster->mundetected)
        return;
    walk_from(&around, monster->mx, monster->my, 3, FALSE);
    coord square = around.squares[rn2(around.count)];

    if (!cansee(square.x, square.y) && !couldsee(square.x, square.y) && !Warning
        && !Unblind_telepat && !t_at(square.x, square.y) && goodpos(square.x, square.y, monster, 0)) {
        remove_monster(monster->mx, monster->my);
        place_monster(monster, square.x, square.y);
    }
}

static boolean is_secret_kind(int kind)
{
    return !objects[kind].oc_name_known && OBJ_NAME(objects[kind]) && kind != POT_WATER
           && kind != SCR_BLANK_PAPER;
}

static void exchange_in(struct obj *chain, int one, int other)
{
    for (struct obj *item = chain; item; item = item->nobj) {
        if (item->otyp == one || item->otyp == other)
            item->otyp = one + other - item->otyp;
        exchange_in(item->cobj, one, other);
    }
}

/* Every object of either kind becomes the other kind, and keeps its appearance. */
static void exchange_kinds(int one, int other)
{
    struct objclass before = objects[one];

    objects[one].oc_descr_idx = objects[other].oc_descr_idx;
    objects[one].oc_color = objects[other].oc_color;
    objects[one].oc_material = objects[other].oc_material;
    objects[other].oc_descr_idx = before.oc_descr_idx;
    objects[other].oc_color = before.oc_color;
    objects[other].oc_material = before.oc_material;
    exchange_in(invent, one, other);
    exchange_in(fobj, one, other);
    for (struct monst *monster = fmon; monster; monster = monster->nmon) {
        int guise = monster->mappearance;

        exchange_in(monster->minvent, one, other);
        if (M_AP_TYPE(monster) == M_AP_OBJECT && (guise == one || guise == other))
            monster->mappearance = one + other - guise;
    }
}

/* Its kind is drawn, as often as NetHack makes each, from those that are not yet identified and
   have not been drawn for another item. Its blessing and charges are those of a new one. */
static void redraw_item(struct obj *item, boolean *is_drawn)
{
    if (is_secret_kind(item->otyp) && !is_drawn[item->otyp]) {
        int16_t weights[NUM_OBJECTS];

        for (int kind = 0; kind < NUM_OBJECTS; kind++)
            weights[kind] = objects[kind].oc_class == item->oclass && is_secret_kind(kind)
                                    && !is_drawn[kind] ? objects[kind].oc_prob : 0;
        int kind = weighted_index(weights, NUM_OBJECTS);

        if (kind >= 0)
            exchange_kinds(item->otyp, kind);
        is_drawn[item->otyp] = TRUE;
    }
    struct obj *fresh = mksobj(item->otyp, TRUE, FALSE);

    if (!item->bknown)
        item->blessed = fresh->blessed, item->cursed = fresh->cursed;
    if (item->oclass == WAND_CLASS && !item->known)
        item->spe = fresh->spe;
    obfree(fresh, NULL);
}

/* A trap that has not been found goes to a square of the same room. */
static void redraw_trap(struct trap *trap)
{
    int x = trap->tx + between(-4, 4), y = trap->ty + between(-2, 2);

    if (!trap->tseen && !MON_AT(trap->tx, trap->ty) && isok(x, y) && levl[x][y].typ == ROOM
        && levl[x][y].roomno == levl[trap->tx][trap->ty].roomno && !t_at(x, y) && !MON_AT(x, y)
        && distu(x, y) && trap->ttyp != ROLLING_BOULDER_TRAP && trap->ttyp != STATUE_TRAP)
        trap->tx = x, trap->ty = y;
}

void redraw_hidden_state(const void *command)
{
    boolean is_drawn[NUM_OBJECTS] = {FALSE};
    struct sight before, after;

    see_afresh(&before);
    seed_generators(((const struct command *) command)->action);
    for (struct monst *monster = fmon; monster; monster = monster->nmon)
        if (!DEADMONSTER(monster)) {
            redraw_health(monster);
            redraw_place(monster);
        }
    for (struct obj *item = invent; item; item = item->nobj)
        if (item->oclass == POTION_CLASS || item->oclass == SCROLL_CLASS
            || item->oclass == WAND_CLASS)
            redraw_item(item, is_drawn);
    for (struct trap *trap = ftrap; trap; trap = trap->ntrap)
        redraw_trap(trap);
    if (!u.uconduct.gnostic)
        draw_prayer_timeout();
    see_afresh(&after);
    if (memcmp(&before, &after, sizeof before))
        arena_panic("What the player sees depends on something hidden.");
}
