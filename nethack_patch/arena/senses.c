/* What the player can know. Nothing else reaches a view. */

#include "arena.h"

boolean is_spotted(struct monst *monster)
{
    return monster && canspotmon(monster)
           && (sensemon(monster) || M_AP_TYPE(monster) == M_AP_NOTHING
               || M_AP_TYPE(monster) == M_AP_MONSTER);
}

/* The nearest "I" on the map, which marks where something unseen was last felt. */
static boolean find_marker(coord *marker)
{
    int nearest = 0;

    for (int x = LEFT; x < LEFT + rules.width; x++)
        for (int y = TOP; y < TOP + rules.height; y++)
            if (glyph_is_invisible(levl[x][y].glyph) && distu(x, y)
                && (!nearest || distu(x, y) < nearest)) {
                nearest = distu(x, y);
                *marker = (coord){x, y};
            }
    return nearest > 0;
}

void locate_monster(void)
{
    struct monst *monster = opponent();

    if (u.uswallow) {
        fight.target = (coord){u.ux, u.uy};
        fight.located = TRUE;
    } else if (is_spotted(monster)) {
        fight.target = (coord){monster->mx, monster->my};
        fight.located = TRUE;
        if (!Hallucination)
            fight.species = M_AP_TYPE(monster) == M_AP_MONSTER ? (int) monster->mappearance
                                                               : monsndx(monster->data);
    } else {
        fight.located = find_marker(&fight.target);
    }
}

boolean is_lined_up(void)
{
    return fight.located && online2(u.ux, u.uy, fight.target.x, fight.target.y);
}

/* A hero who has turned into a grid bug cannot strike diagonally. */
boolean is_in_reach(void)
{
    return fight.located && distu(fight.target.x, fight.target.y) <= (NODIAG(u.umonnum) ? 1 : 2);
}

/* Counts only projectiles under the hero, or on a square where the map shows an object. */
struct obj *nearest_projectile(void)
{
    struct obj *nearest = NULL;

    if (u.uswallow)
        return NULL;
    for (struct obj *item = fobj; item; item = item->nobj) {
        if (!rules.projectile[item->otyp])
            continue;
        int distance = distu(item->ox, item->oy);

        if ((!distance || glyph_is_object(levl[item->ox][item->oy].glyph))
            && (!nearest || distance < distu(nearest->ox, nearest->oy)))
            nearest = item;
    }
    return nearest;
}

static boolean others_are_spotted(void)
{
    for (struct monst *monster = fmon; monster; monster = monster->nmon)
        if (monster->m_id != fight.opponent_id && !DEADMONSTER(monster) && is_spotted(monster))
            return TRUE;
    return FALSE;
}

static uint32_t facts(void)
{
    struct obj *projectile = nearest_projectile();

#define FACT(name, holds) ((holds) ? BIT(name) : 0)
    return fight.events
           | FACT(HAS_LOST_HEALTH, fight.hurt)
           | FACT(MONSTER_VISIBLE, !u.uswallow && is_spotted(opponent()))
           | FACT(MONSTER_LOCATED, fight.located)
           | FACT(LINED_UP, is_lined_up())
           | FACT(MONSTER_ADJACENT, is_in_reach())
           | FACT(PROJECTILES_ON_GROUND, projectile)
           | FACT(ON_PROJECTILES, projectile && !distu(projectile->ox, projectile->oy))
           | FACT(IS_INVISIBLE, Invis)
           | FACT(IS_BLIND, Blind)
           | FACT(IS_CONFUSED, Confusion)
           | FACT(IS_STUNNED, Stunned)
           | FACT(IS_HALLUCINATING, Hallucination)
           | FACT(IS_DYING, Stoned || Slimed || Strangled || Sick)
           | FACT(IS_LEVITATING, Levitation)
           | FACT(IS_ENGULFED, u.uswallow)
           | FACT(IS_HELD, !u.uswallow && (u.ustuck || u.utrap))
           | FACT(IS_PUNISHED, Punished)
           | FACT(IS_POLYMORPHED, Upolyd)
           | FACT(OTHER_MONSTERS, others_are_spotted());
#undef FACT
}

size_t view_size(void)
{
    return sizeof(struct view) + rules.pack_size * sizeof(struct pack_entry)
           + rules.item_use_count * sizeof(struct item_use);
}

/* The pack's entries and the item uses follow the view. */
void fill_view(struct view *view)
{
    int distance = distmin(u.ux, u.uy, fight.target.x, fight.target.y);
    int facing = aim();
    struct pack_entry *pack = (struct pack_entry *) (view + 1);

    *view = (struct view){
        .facts = facts(),
        .turns = moves - 1,
        .status = fight_status,
        .primitives = legal_primitives(),
        .species = fight.species,
        .weapon = favourite_weapon(),
        .alignment = u.ualign.type,
        .place = {u.ux - LEFT, u.uy - TOP},
        .target = {fight.target.x - LEFT, fight.target.y - TOP},
        .max_health = Upolyd ? u.mhmax : u.uhpmax,
        .max_power = u.uenmax,
        .level = u.ulevel,
        .health = max(Upolyd ? u.mh : u.uhp, 0),
        .power = u.uen,
        .armor_class = u.uac,
        .attributes = {ACURRSTR, ACURR(A_DEX), ACURR(A_CON), ACURR(A_INT), ACURR(A_WIS),
                       ACURR(A_CHA)},
        .distance = fight.located ? distance : 0,
        .still = fight.still,
        .melee_hits = fight.melee_hits,
        .missile_hits = fight.missile_hits,
        .room_ahead = squares_to_wall(facing),
        .room_behind = squares_to_wall((facing + 4) % 8),
    };
    fill_pack(pack);
    memcpy(pack + rules.pack_size, fight.item_uses, rules.item_use_count * sizeof *fight.item_uses);
}
