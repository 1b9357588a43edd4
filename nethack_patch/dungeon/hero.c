/* A hero as a real game would have made one by this depth. */

#include "dungeon.h"

#define ROLE_COUNT 13

static void choose_character(void)
{
    int16_t allowed[ROLE_COUNT];

    for (int role = 0; role < ROLE_COUNT; role++)
        allowed[role] = rules.roles >> role & 1;
    strcpy(plname, "Hero");
    flags.initrole = weighted_index(allowed, ROLE_COUNT);
    flags.initrace = flags.initalign = flags.initgend = ROLE_NONE; /* role_init draws them */
    flags.female = rn2(2);
    flags.pantheon = -1;

    /* role_init also rewrites three monsters of the quest, in a table that all games share. */
    const struct Role *role = &roles[flags.initrole];
    int quest[] = {role->ldrnum, role->guardnum, role->neminum};
    struct permonst before[] = {mons[quest[0]], mons[quest[1]], mons[quest[2]]};

    role_init();
    for (int i = 0; i < SIZE(quest); i++)
        mons[quest[i]] = before[i];
}

/* Most players are about as far on in level as in depth. Careful ones, and bots, stay on the upper
   floors until about level 8. */
static int experience_level(int depth)
{
    int drawn = depth <= 5 && percent(40) ? between(depth + 1, 8) : depth + between(-2, 1);

    return max(drawn > 10 ? 10 + (drawn - 10) / 2 : drawn, 1);
}

/* From corpses eaten on the way. */
static void grant_intrinsics(void)
{
    static const struct {
        int property, percent_a_level;
    } meals[] = {{POISON_RES, 5}, {TELEPAT, 4}, {SLEEP_RES, 2}, {FIRE_RES, 1}, {COLD_RES, 1}};

    for (int i = 0; i < SIZE(meals); i++)
        if (percent((u.ulevel - 1) * meals[i].percent_a_level))
            u.uprops[meals[i].property].intrinsic |= FROMOUTSIDE;
}

void make_hero(int depth)
{
    choose_character();
    init_artifacts();
    u_init();
    for (int wanted = experience_level(depth); u.ulevel < wanted;)
        pluslvl(FALSE);
    u.uexp += rn2(newuexp(u.ulevel) - u.uexp);
    grant_intrinsics();
    u.ualign.record += rn2(5 * u.ulevel);
    moves = monstermoves = between(50, 500) + u.ulevel * u.ulevel * between(40, 200);
    context.next_attrib_check = moves + between(1, 800);
}

/* The timeout is hidden, and follows from what the player knows: the turn of the last prayer. */
void draw_prayer_timeout(void)
{
    long timeout = fight.last_prayer ? fight.last_prayer + rnz(350) : 300;

    u.ublesscnt = max(timeout - moves, 0);
}

static void draw_hunger(void)
{
    static const int16_t shares[] = {
        [SATIATED] = 4, [NOT_HUNGRY] = 80, [HUNGRY] = 9, [WEAK] = 5, [FAINTING] = 2,
    };
    static const int most_nutrition[] = {1500, 1000, 150, 50, 0, -20};

    u.uhs = weighted_index(shares, SIZE(shares));
    u.uhunger = between(most_nutrition[u.uhs + 1] + 1, most_nutrition[u.uhs]);
    if (u.uhs >= WEAK)
        ATEMP(A_STR) = -1;
}

/* Wounds, hunger and an earlier prayer. */
void wear_hero_down(void)
{
    if (percent(57)) {
        int left = percent(20) ? between(10, 35) : between(35, 95);

        u.uhp = max(u.uhpmax * left / 100, 2);
    }
    if (percent(40))
        u.uen = between(0, u.uenmax);
    draw_hunger();

    /* A hero who is this hungry has seldom had a prayer to spare. */
    if (moves > 400 && percent(u.uhs >= WEAK ? 90 : 75)) {
        int ago = percent(u.uhs >= WEAK ? 80 : 65) ? between(5, 400) : between(400, 1500);

        fight.last_prayer = max(moves - ago, 301);
    }
    draw_prayer_timeout();
}
