/* The hero's inventory, and the prerequisite of each thing that can be done with it.
   Each mirrors the refusals of NetHack's own command. */

#include "arena.h"

static boolean is_wieldable(const struct obj *item)
{
    return (item->oclass == WEAPON_CLASS || is_weptool(item)) && !rules.projectile[item->otyp];
}

int variant_of(const struct obj *item)
{
    boolean is_gear = item->oclass == WEAPON_CLASS || item->oclass == ARMOR_CLASS
                      || is_weptool(item);
    int enchantment = is_gear ? sgn(item->spe) : 0;
    boolean eroded = is_gear && greatest_erosion(item) > 0;

    return (enchantment + 1) * 6 + (item->blessed - item->cursed + 1) * 2 + eroded;
}

boolean is_equipped(const struct obj *item)
{
    return (item->owornmask & (W_WEP | W_ARMOR)) != 0;
}

static boolean hands_are_free(void)
{
    return !cantwield(youmonst.data) && !welded(uwep);
}

boolean can_unequip(void)
{
    return uwep && hands_are_free();
}

static boolean can_throw(void)
{
    return !notake(youmonst.data) && !nohands(youmonst.data);
}

boolean can_use(struct obj *item, enum verb verb)
{
    long slot;

    switch (verb) {
    case EQUIP:
        if (item->oclass == ARMOR_CLASS)
            return canwearobj(item, &slot, FALSE);
        return is_wieldable(item) && item != uwep && hands_are_free()
               && !(uarms && bimanual(item));
    case FIRE:
        return rules.projectile[item->otyp] && can_throw();
    case READ:
        return item->oclass == SCROLL_CLASS;
    case ZAP:
        return item->oclass == WAND_CLASS;
    case QUAFF:
        return item->oclass == POTION_CLASS && !Strangled;
    case THROW:
        return item->oclass == POTION_CLASS && can_throw();
    default:
        return FALSE;
    }
}

static enum verb own_verb(const struct obj *item)
{
    switch (item->oclass) {
    case SCROLL_CLASS:
        return READ;
    case WAND_CLASS:
        return ZAP;
    case POTION_CLASS:
        return QUAFF;
    default:
        return rules.projectile[item->otyp] ? FIRE : EQUIP;
    }
}

static void reveal(struct obj *item)
{
    item->known = item->dknown = item->bknown = item->rknown = TRUE;
}

/* Call after every command: a curse or a theft can leave something unknown. */
void reveal_pack(void)
{
    for (struct obj *item = invent; item; item = item->nobj)
        reveal(item);
}

/* Identifies the projectile, as it would not stack with others of its kind otherwise. */
boolean can_pick_up(struct obj *item)
{
    if (!item || distu(item->ox, item->oy) || !can_reach_floor(TRUE) || notake(youmonst.data))
        return FALSE;
    reveal(item);
    return inv_cnt(TRUE) < rules.pack_size || merge_choice(invent, item);
}

void fill_pack(struct pack_entry *pack)
{
    int used = 0;

    memset(pack, 0, rules.pack_size * sizeof *pack);
    for (struct obj *item = invent; item; item = item->nobj) {
        struct pack_entry entry = {item->otyp, variant_of(item), is_equipped(item)};
        int amount = item->oclass == WAND_CLASS ? max(item->spe, 0) : item->quan;
        int place = 0;

        while (place < used
               && (pack[place].kind != entry.kind || pack[place].variant != entry.variant
                   || pack[place].equipped != entry.equipped))
            place++;
        if (place == rules.pack_size)
            continue;
        entry.amount = min(pack[place].amount + amount, UINT8_MAX);
        entry.usable = can_use(item, own_verb(item));
        entry.throwable = can_use(item, THROW);
        entry.skilled = P_SKILL(weapon_type(item)) >= P_BASIC;
        pack[place] = entry;
        used = max(used, place + 1);
    }
}
