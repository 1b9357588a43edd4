/* When a fight is over, and NetHack's calls that bear on it.

   It is won when every foe is dead. The hero has escaped on leaving the level with no hostile
   following, or when none has been near for a while. Neither counts while the hero is dying. */

#include "dungeon.h"

#define MAX_HELPLESS_TURNS 20000
#define QUIET_TURNS 15
#define NEAR 3       /* squares within which a hostile is near, seen or not */
#define NEAR_SEEN 8

boolean is_foe(const struct monst *monster)
{
    for (int i = 0; i < fight.setting.foe_count; i++)
        if (monster->m_id == fight.foe_ids[i])
            return TRUE;
    return FALSE;
}

static boolean is_threat(struct monst *monster)
{
    return !DEADMONSTER(monster) && !monster->mpeaceful
           && (is_foe(monster) || (monster->data->mmove && !noattacks(monster->data)
                                   && !monster->msleeping && !M_AP_TYPE(monster)
                                   && !monster->mundetected));
}

static boolean is_dying(void)
{
    return Stoned || Slimed || Strangled || Sick || (u.utrap && u.utraptype == TT_LAVA);
}

void judge_fight(boolean was_hurt)
{
    boolean foe_is_left = FALSE, threat_is_near = FALSE, threat_is_seen = FALSE;

    for (struct monst *monster = fmon; monster; monster = monster->nmon) {
        int distance = distmin(u.ux, u.uy, monster->mx, monster->my);

        if (is_threat(monster)) {
            foe_is_left |= is_foe(monster);
            threat_is_near |= distance <= NEAR;
            threat_is_seen |= distance <= NEAR_SEEN && canspotmon(monster);
        }
    }
    if (was_hurt || threat_is_near || threat_is_seen)
        fight.contact_turn = moves;
    if (is_dying() || threat_is_near || (foe_is_left && moves - fight.contact_turn < QUIET_TURNS))
        return;

    /* A foe that has been tamed, or has left the level, was not beaten. */
    struct monst *chains[] = {fmon, migrating_mons};

    for (int i = 0; i < SIZE(chains); i++)
        for (struct monst *monster = chains[i]; monster; monster = monster->nmon)
            fight.spared |= is_foe(monster) && !DEADMONSTER(monster);
    fight_status = fight.spared ? FLED : WON;
}

/* If a hostile follows, the fight goes on, on a new level. */
void arena_hero_leaves(void)
{
    boolean is_followed = FALSE;

    for (struct monst *monster = fmon; monster; monster = monster->nmon) {
        if (!is_threat(monster))
            continue;
        if (monnear(monster, u.ux, u.uy) && levl_follower(monster) && monster->mcanmove
            && !monster->msleeping && !monster->mtrapped && !monster->meating)
            is_followed = TRUE;
        else
            fight.spared |= is_foe(monster);
    }
    if (!is_followed && !is_dying())
        end_fight(FLED);
}

void arena_monster_vanishes(struct monst *monster)
{
    fight.spared |= is_foe(monster);
}

void arena_watch_opponent(void)
{
    if (moves - fight.command_turn > MAX_HELPLESS_TURNS)
        arena_panic("The hero could not act for %d turns.", MAX_HELPLESS_TURNS);
}

void arena_hero_hits(struct monst *monster, int how) {}

/* New monsters appear as often as in a real game. */
int nle_spawn_monsters(void)
{
    return TRUE;
}
