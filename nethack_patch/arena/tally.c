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

void count_deed(enum verb verb, int kind)
{
    for (struct deed *deed = fight.deeds; deed < fight.deeds + rules.deed_count; deed++)
        if (!deed->times || (deed->verb == verb && deed->kind == kind)) {
            *deed = (struct deed){kind, verb, min(deed->times + 1, UINT8_MAX)};
            return;
        }
}
