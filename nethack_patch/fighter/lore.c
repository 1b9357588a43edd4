/* Reads the lore of glyphs and monsters from NetHack's constant tables. */

#include "hack.h"

#include "fighter.h"
#include "lore.h"

#define WEAPON_DAMAGE 3 /* the mean that a monster's usual weapon adds to a blow */

static uint8_t looks[MAX_GLYPH];
static struct species all_species[NUMMONS];
static const struct species unknown_species = {
    .traits = OPENS_DOORS, .level = 4, .speed = 12, .armor_class = 6, .difficulty = 5,
    .attack_count = 1, .mean_blows = {5}, .most_damage = 10,
};

static enum look look_of_terrain(int symbol)
{
    switch (symbol) {
    case S_ndoor:
        return LOOK_DOORWAY;
    case S_vodoor: case S_hodoor:
        return LOOK_OPEN_DOOR;
    case S_vcdoor: case S_hcdoor:
        return LOOK_CLOSED_DOOR;
    case S_bars: case S_tree: case S_vcdbridge: case S_hcdbridge:
        return LOOK_WALL;
    case S_room: case S_darkroom: case S_ice: case S_vodbridge: case S_hodbridge: case S_throne:
    case S_sink: case S_air: case S_cloud:
        return LOOK_FLOOR;
    case S_corr: case S_litcorr:
        return LOOK_CORRIDOR;
    case S_upstair: case S_upladder:
        return LOOK_STAIRS_UP;
    case S_dnstair: case S_dnladder:
        return LOOK_STAIRS_DOWN;
    case S_altar: case S_grave: case S_fountain:
        return LOOK_FURNITURE;
    case S_pool: case S_lava: case S_water:
        return LOOK_HAZARD;
    }
    if (symbol >= S_vwall && symbol <= S_trwall)
        return LOOK_WALL;
    return symbol >= S_arrow_trap && symbol <= S_polymorph_trap ? LOOK_HAZARD : LOOK_NOTHING;
}

static enum look look_of(int glyph)
{
    if (glyph_is_pet(glyph))
        return LOOK_PET;
    if (glyph_is_monster(glyph))
        return LOOK_MONSTER;
    if (glyph_is_invisible(glyph) || glyph_is_warning(glyph))
        return LOOK_UNSEEN;
    if (glyph_is_swallow(glyph))
        return LOOK_ENGULFER;
    if (glyph_is_object(glyph))
        return glyph == GLYPH_OBJ_OFF + BOULDER ? LOOK_BOULDER : LOOK_OBJECT;
    return glyph_is_cmap(glyph) ? look_of_terrain(glyph_to_cmap(glyph)) : LOOK_NOTHING;
}

static uint32_t traits_of_damage(int damage)
{
    switch (damage) {
    case AD_DRST: case AD_DRDX: case AD_DRCO: case AD_DISE: case AD_DRIN:
        return POISONS;
    case AD_SLEE: case AD_PLYS: case AD_BLND: case AD_STUN: case AD_CONF: case AD_HALU:
    case AD_SLOW:
        return DISABLES;
    case AD_SGLD: case AD_SITM: case AD_SEDU: case AD_SSEX:
        return STEALS;
    case AD_STCK: case AD_WRAP:
        return HOLDS;
    case AD_STON: case AD_SLIM:
        return PETRIFIES;
    case AD_WERE:
        return SUMMONS;
    case AD_RUST: case AD_CORR: case AD_DCAY: case AD_ENCH:
        return CORRODES;
    }
    return 0;
}

static void learn_passive(struct species *species, const struct attack *attack)
{
    int dice = attack->damn ? attack->damn : species->level + 1;

    switch (attack->adtyp) {
    case AD_PLYS:
        species->traits |= PARALYSES_ATTACKER;
        break;
    case AD_ACID: case AD_COLD: case AD_FIRE: case AD_ELEC:
        species->passive = dice * (attack->damd + 1) / 2.0f * 0.6f; /* it does not always act */
        break;
    default:
        species->traits |= traits_of_damage(attack->adtyp);
    }
}

static void learn_attack(struct species *species, const struct attack *attack)
{
    uint32_t traits = traits_of_damage(attack->adtyp);
    float mean = attack->damn * (attack->damd + 1) / 2.0f, most = attack->damn * attack->damd;

    switch (attack->aatyp) {
    case AT_NONE:
        learn_passive(species, attack);
        return;
    case AT_BOOM:
        species->traits |= EXPLODES;
        species->passive = mean;
        return;
    case AT_WEAP:
        traits |= ARMED;
        mean += WEAPON_DAMAGE;
        most += 2 * WEAPON_DAMAGE;
        break;
    case AT_SPIT: case AT_BREA: case AT_GAZE:
        traits |= SHOOTS;
        break;
    case AT_MAGC:
        traits |= CASTS;
        mean = most = species->level + 1;
        break;
    case AT_HUGS: case AT_ENGL:
        traits |= HOLDS;
        break;
    case AT_EXPL:
        traits |= EXPLODES;
        if (traits & DISABLES) /* a light's dice are turns of blindness */
            mean = most = 0;
    }
    species->traits |= traits;
    species->mean_blows[species->attack_count++] = mean;
    species->most_damage += most;
}

static struct species species_of(struct permonst *facts)
{
    struct species species = {
        .level = facts->mlevel, .speed = facts->mmove, .armor_class = facts->ac,
        .magic_resistance = facts->mr, .difficulty = facts->difficulty,
        .resists = !!(facts->mresists & MR_FIRE) << FIRE_RAY
                   | !!(facts->mresists & MR_COLD) << COLD_RAY
                   | !!(facts->mresists & MR_SLEEP) << SLEEP_RAY
                   | !!(facts->mresists & MR_ELEC) << SHOCK_RAY,
    };
    bool fearless = facts->mlet == S_HUMAN || facts->mlet == S_ANGEL
                    || facts == &mons[PM_MINOTAUR] || is_rider(facts);

    species.traits = fearless * IGNORES_ELBERETH | !!(facts->mflags2 & M2_STALK) * FOLLOWS
                     | (!nohands(facts) && !verysmall(facts)) * OPENS_DOORS
                     | (is_bat(facts) || facts->mlet == S_LIGHT) * ERRATIC
                     | !!(facts->mflags2 & M2_ROCKTHROW) * SHOOTS
                     | is_unicorn(facts) * KEEPS_OUT_OF_LINE | bigmonst(facts) * LARGE
                     | (facts == &mons[PM_GRID_BUG]) * NO_DIAGONALS
                     | always_hostile(facts) * ALWAYS_HOSTILE;
    for (int i = 0; i < NATTK; i++)
        learn_attack(&species, &facts->mattk[i]);
    return species;
}

void lore_load(void)
{
    if (looks[GLYPH_MON_OFF])
        return;
    for (int species = LOW_PM; species < NUMMONS; species++)
        all_species[species] = species_of(&mons[species]);
    for (int glyph = MAX_GLYPH - 1; glyph >= 0; glyph--)
        looks[glyph] = look_of(glyph);
}

enum look lore_look(int glyph)
{
    return (unsigned) glyph < MAX_GLYPH ? looks[glyph] : LOOK_NOTHING;
}

int lore_species_of(int glyph)
{
    if (glyph_is_swallow(glyph))
        return (glyph - GLYPH_SWALLOW_OFF) >> 3;
    return glyph_is_monster(glyph) ? glyph_to_mon(glyph) : UNKNOWN_SPECIES;
}

const struct species *lore_species(int species)
{
    return species == UNKNOWN_SPECIES ? &unknown_species : &all_species[species];
}

int fighter_may_be_peaceful(int glyph)
{
    /* A charm or a gift of food can pacify even a species that is born hostile, but rarely. */
    return lore_look(glyph) == LOOK_MONSTER
           && !(all_species[lore_species_of(glyph)].traits & ALWAYS_HOSTILE);
}

int lore_role_of(int glyph)
{
    int species = lore_species_of(glyph);

    if (species < PM_ARCHEOLOGIST || species > PM_WIZARD)
        return -1;
    /* Two roles have a second species, for women. */
    return species - PM_ARCHEOLOGIST - (species >= PM_CAVEWOMAN) - (species >= PM_PRIESTESS);
}

bool lore_is_trained(int role, int skill)
{
    static const int8_t starting_skills[ROLE_COUNT][4] = {
        [ARCHEOLOGIST] = {P_WHIP, P_PICK_AXE},
        [BARBARIAN] = {P_TWO_HANDED_SWORD, P_AXE, P_SHORT_SWORD},
        [CAVEMAN] = {P_CLUB, P_SLING},
        [HEALER] = {P_KNIFE},
        [KNIGHT] = {P_LONG_SWORD, P_LANCE},
        [PRIEST] = {P_MACE},
        [RANGER] = {P_DAGGER, P_BOW, P_CROSSBOW},
        [ROGUE] = {P_SHORT_SWORD, P_DAGGER},
        [SAMURAI] = {P_LONG_SWORD, P_SHORT_SWORD, P_BOW},
        [TOURIST] = {P_DART},
        [VALKYRIE] = {P_LONG_SWORD, P_DAGGER},
        [WIZARD_ROLE] = {P_QUARTERSTAFF},
    };

    return skill && memchr(starting_skills[role], skill, sizeof starting_skills[role]);
}
