/* What the player can count: attacks by weapon, hits, and the items used so far. */

#include "arena.h"

void count_attack(int kind)
{
    for (int i = 0; i < SIZE(fight.weapons); i++)
        if (!fight.weapons[i].attacks || fight.weapons[i].kind == kind) {
            fight.weapons[i].kind = kind;
            fight.weapons[i].attacks++;
            return;
        }
}

int wielded_kind(void)
{
    return uwep ? uwep->otyp : STRANGE_OBJECT;
}

/* Before any attack, the weapon in hand. */
int favourite_weapon(void)
{
    int best = 0;

    for (int i = 1; i < SIZE(fight.weapons); i++)
        if (fight.weapons[i].attacks > fight.weapons[best].attacks)
            best = i;
    return fight.weapons[best].attacks ? fight.weapons[best].kind : wielded_kind();
}

/* A missile that strikes out of sight goes uncounted. */
void arena_hero_hits(struct monst *monster, int how)
{
    if (monster->m_id != fight.opponent_id)
        return;
    if (how == HMON_MELEE)
        fight.melee_hits++;
    else if (u.uswallow || cansee(monster->mx, monster->my))
        fight.missile_hits++;
}

void count_item_use(enum verb verb, int kind)
{
    struct item_use *end = fight.item_uses + rules.item_use_count;

    for (struct item_use *use = fight.item_uses; use < end; use++)
        if (!use->times || (use->verb == verb && use->kind == kind)) {
            *use = (struct item_use){kind, verb, min(use->times + 1, UINT8_MAX)};
            return;
        }
}
