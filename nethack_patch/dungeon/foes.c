/* The monsters of a fight: its foes, and the pet and bystanders that may be there too.

   Foes are added until they are about as dangerous as the fight was drawn to be. Danger is the
   damage that the hero can expect from killing them in melee, in percent of the hero's health. */

#include "dungeon.h"

#define REACH 7 /* the most steps from the hero to the leader */
#define TRIES 12
#define PERCENT_ALONE 29
#define PERCENT_ADJACENT 30

/* From a skirmish to a fight that blows alone will seldom win. Each is as likely. */
static const int dangers[] = {35, 90, 150, 210, 280, 350, 420, 490, 560, 650};

static struct walk near_hero;

static int percent_to_hit(int roll_needed)
{
    return 5 * min(max(roll_needed, 2), 20);
}

/* In hundredths of a hit point a turn. */
static int damage_by(struct permonst *species)
{
    int halves = 0;

    for (const struct attack *blow = species->mattk; blow < species->mattk + NATTK; blow++)
        if (blow->aatyp != AT_NONE && blow->aatyp != AT_BOOM)
            halves += blow->damn * (blow->damd + 1) + (blow->aatyp == AT_WEAP ? 4 : 0);
    return halves * percent_to_hit(9 + u.uac + adj_lev(species)) * species->mmove
           / (2 * NORMAL_SPEED);
}

/* Likewise. */
static int damage_to(struct permonst *species)
{
    int sides = !uwep ? (martial_bonus() ? 4 : 2)
                : bigmonst(species) ? objects[uwep->otyp].oc_wldam : objects[uwep->otyp].oc_wsdam;
    int enchantment = uwep ? uwep->spe : 0;
    int halves = sides + 1 + 2 * (enchantment + dbon() + weapon_dam_bonus(uwep));

    return max(halves, 2) * percent_to_hit(species->ac + u.ulevel + abon() + enchantment
                                           + weapon_hit_bonus(uwep)) / 2;
}

static int danger_of(struct permonst *species)
{
    int health = max(450 * adj_lev(species), 250); /* in hundredths */
    int tenths_of_turns = 5 + 10 * health / damage_to(species);

    return 1 + damage_by(species) * tenths_of_turns / 10 / ((2 * u.uhp + u.uhpmax) / 3);
}

/* NetHack makes monsters up to a difficulty of the mean of depth and level. Those that kill are
   often a little beyond it. If no species fits, any that the rules allow will do. */
static void weigh_species(int16_t *weights)
{
    int hardest = (depth(&u.uz) + u.ulevel) / 2 + (percent(35) ? 4 : 2), total = 0;

    for (int i = 0; i < NUMMONS; i++) {
        boolean fits = rules.species[i] && mons[i].difficulty <= hardest
                       && mons[i].difficulty > depth(&u.uz) / 4 && !race_peaceful(&mons[i]);
        boolean at_home = In_mines(&u.uz) && (is_gnome(&mons[i]) || is_dwarf(&mons[i]));

        total += weights[i] = fits * rules.species[i] * (at_home ? 4 : 1);
    }
    if (!total)
        memcpy(weights, rules.species, NUMMONS * sizeof *weights);
}

/* The first one drawn whose danger is in this range, or else the one that came nearest. */
static int draw_species(const int16_t *weights, int least, int most)
{
    int best = NON_PM, best_miss = 0;

    for (int tries = 0; tries < TRIES && (best == NON_PM || best_miss > 0); tries++) {
        int species = weighted_index(weights, NUMMONS), danger = danger_of(&mons[species]);
        int miss = max(least - danger, danger - most);

        if (best == NON_PM || miss < best_miss)
            best = species, best_miss = miss;
    }
    return best;
}

static int draw_foes(int16_t *foes)
{
    int16_t weights[NUMMONS];
    int wanted = ANY_OF(dangers) * rules.danger / 100;
    int most = percent(PERCENT_ALONE) ? 1 : between(3, MAX_FOES), count = 1;

    most = min(most, rules.most_foes);
    weigh_species(weights);
    foes[0] = draw_species(weights, wanted / (most + 1), most == 1 ? wanted * 5 / 4 : wanted);
    boolean is_pack = mons[foes[0]].geno & (G_SGROUP | G_LGROUP) ? percent(85) : percent(10);

    /* Each foe counts for more than the last, as they strike together. */
    for (int left = wanted - danger_of(&mons[foes[0]]); count < most && left > 0; count++) {
        foes[count] = is_pack ? foes[0] : draw_species(weights, 0, left);
        int danger = danger_of(&mons[foes[count]]) * (8 + count) / 8;

        if (danger > 2 * left)
            break;
        left -= danger;
    }
    return count;
}

static boolean is_free(coord square)
{
    return !MON_AT(square.x, square.y) && !t_at(square.x, square.y)
           && !sobj_at(BOULDER, square.x, square.y);
}

/* Of the free squares at least `fewest_steps` from the hero, the nearest to `goal`, or one at
   random among those in sight if there is no goal. Its x is 0 if there is none. */
static coord find_square(int fewest_steps, int most_steps, const coord *goal)
{
    coord best = {0, 0};
    int least = 0;

    for (int i = 1; i < near_hero.count; i++) {
        coord square = near_hero.squares[i];
        int steps = near_hero.steps[square.x][square.y];

        if (steps < fewest_steps || steps > most_steps || (!goal && !cansee(square.x, square.y)))
            continue;
        int cost = goal ? 3 * dist2(square.x, square.y, goal->x, goal->y) + rn2(12) : rn2(1000);

        if ((!best.x || cost < least) && is_free(square))
            best = square, least = cost;
    }
    return best;
}

static coord any_square_near(void)
{
    return find_square(1, REACH, &near_hero.squares[rn2(near_hero.count)]);
}

/* It is out of hiding, and has this turn's moves like a monster that has been about for a while. */
static struct monst *make_monster(int species, coord square, boolean peaceful)
{
    struct monst *monster = square.x ? makemon(&mons[species], square.x, square.y,
                                               MM_NOGRP | MM_NOWAIT) : NULL;

    if (!monster)
        return NULL;
    monster->mpeaceful = peaceful;
    monster->msleeping = monster->mundetected = FALSE;
    monster->movement = mcalcmove(monster);
    set_malign(monster);
    if (M_AP_TYPE(monster))
        seemimic(monster);
    newsym(monster->mx, monster->my);
    return monster;
}

static void add_foe(int species, coord square, boolean asleep)
{
    struct monst *foe = make_monster(species, square, FALSE);

    if (foe) {
        foe->msleeping = asleep;
        fight.foe_ids[fight.setting.foe_count] = foe->m_id;
        fight.setting.foes[fight.setting.foe_count++] = species;
    }
}

/* The leader is in sight, or next to the hero and felt there. The others may be round a corner. */
static void make_foes(void)
{
    int16_t foes[MAX_FOES];
    int count = draw_foes(foes);
    coord leader = percent(PERCENT_ADJACENT) ? find_square(1, 1, NULL) : find_square(2, REACH, NULL);

    if (!leader.x || mons[foes[0]].mlet == S_LIGHT || pm_invisible(&mons[foes[0]]))
        leader = find_square(1, 1, NULL);
    if (!leader.x && !enexto(&leader, u.ux, u.uy, &mons[foes[0]]))
        arena_panic("The level has no room for a monster.");
    int steps = min(near_hero.steps[leader.x][leader.y], REACH);
    boolean asleep = steps > 1 && percent(6), scattered = percent(25);

    add_foe(foes[0], leader, asleep);
    if (!fight.setting.foe_count)
        arena_panic("NetHack would not make a %s.", mons[foes[0]].mname);
    if (!canspotmon(m_at(leader.x, leader.y)))
        map_invisible(leader.x, leader.y);
    for (int i = 1; i < count; i++)
        add_foe(foes[i], scattered ? any_square_near() : find_square(steps, UNREACHED, &leader),
                asleep);
}

static void make_pet(void)
{
    coord square = find_square(1, 4, NULL);
    struct monst *pet = square.x ? makedog() : NULL;

    if (!pet)
        return;
    if (!MON_AT(square.x, square.y))
        rloc_to(pet, square.x, square.y);
    for (int levels = rn2(u.ulevel / 2 + 1); levels > 0; levels--)
        grow_up(pet, NULL);
    pet->movement = mcalcmove(pet);
    fight.setting.has_pet = TRUE;
}

/* None of them has to be killed. The passive ones punish a careless blow. */
static void make_bystanders(void)
{
    static const int peaceful[] = {PM_GNOME, PM_GNOME_LORD, PM_DWARF, PM_HOBBIT, PM_HILL_ORC};
    static const int passive[] = {
        PM_FLOATING_EYE, PM_FLOATING_EYE, PM_GAS_SPORE, PM_ACID_BLOB, PM_SHRIEKER, PM_BROWN_MOLD,
        PM_YELLOW_MOLD, PM_GREEN_MOLD, PM_RED_MOLD, PM_BLUE_JELLY,
    };

    while (percent(In_mines(&u.uz) ? 35 : 12) && fight.setting.peaceful_count < 3
           && make_monster(ANY_OF(peaceful), any_square_near(), TRUE))
        fight.setting.peaceful_count++;
    if (percent(18))
        make_monster(ANY_OF(passive), any_square_near(), FALSE);
}

void make_monsters(void)
{
    walk_from(&near_hero, u.ux, u.uy, REACH + 3, FALSE);
    make_foes();
    if (percent(50))
        make_pet();
    make_bystanders();
    see_monsters();
}
