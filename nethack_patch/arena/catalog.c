/* A program that the build runs. It prints NetHack's monsters and items as JSON, so that Python
   can check a scenario and name things without starting a game. */

#include "arena.h"

#define DAMAGE_ROLLS 20000

static void put_tag(const char *tag, int holds)
{
    if (holds)
        printf("%s,", tag);
}

static void put_species(struct permonst *species)
{
    struct monst monster = {.data = species, .cham = NON_PM};

    printf("{\"name\": \"%s\", \"difficulty\": %d, \"level\": %d, \"speed\": %d, "
           "\"armor_class\": %d, \"magic_resistance\": %d, \"traits\": \"",
           species->mname, species->difficulty, species->mlevel, species->mmove, species->ac,
           species->mr);
    put_tag("unique", species->geno & G_UNIQ);
    put_tag("not generated", species->geno & G_NOGEN || !(species->geno & G_FREQ));
    put_tag("shape-changer", is_shapeshifter(species) || is_were(species));
    put_tag("aquatic", species->mlet == S_EEL);
    put_tag("quest", species->msound == MS_LEADER || species->msound == MS_NEMESIS);
    put_tag("large", bigmonst(species));
    put_tag("thick-skinned", thick_skinned(species));
    put_tag("hates silver", hates_silver(species));
    put_tag("breathless", breathless(species));
    put_tag("eyeless", !haseyes(species));
    put_tag("sees invisible", perceives(species));
    put_tag("regenerates", regenerates(species));
    put_tag("casts spells", attacktype(species, AT_MAGC));
    put_tag("breathes", attacktype(species, AT_BREA));
    put_tag("resists fire", resists_fire(&monster));
    put_tag("resists cold", resists_cold(&monster));
    put_tag("resists shock", resists_elec(&monster));
    put_tag("resists sleep", resists_sleep(&monster));
    put_tag("resists poison", resists_poison(&monster));
    put_tag("resists acid", resists_acid(&monster));
    put_tag("resists magic", resists_magm(&monster));
    put_tag("resists death", nonliving(species) || is_demon(species) || resists_magm(&monster));
    printf("\"}");
}

static const char *category(struct obj *item)
{
    switch (item->oclass) {
    case ARMOR_CLASS:
        return "armor";
    case POTION_CLASS:
        return "potion";
    case SCROLL_CLASS:
        return "scroll";
    case WAND_CLASS:
        return "wand";
    }
    if (is_ammo(item) || is_missile(item))
        return "projectile";
    if (is_launcher(item))
        return "launcher";
    return item->oclass == WEAPON_CLASS || is_weptool(item) ? "weapon" : "other";
}

/* Measured, as the extra dice of many weapons are in code and not in a table. */
static double mean_damage(struct obj *item, int species)
{
    struct monst monster = {.data = &mons[species], .cham = NON_PM};
    long total = 0;

    for (int roll = 0; roll < DAMAGE_ROLLS; roll++)
        total += dmgval(item, &monster);
    return (2 * total + DAMAGE_ROLLS / 2) / DAMAGE_ROLLS / 2.0;
}

/* weapon_descr gives the name of the skill, except for these. */
static const char *skill_of(struct obj *item)
{
    int skill = weapon_type(item);

    return skill == P_BOW ? "bow" : skill == P_CROSSBOW ? "crossbow" : skill == P_SLING ? "sling"
           : skill == P_FLAIL ? "flail" : skill == P_PICK_AXE ? "pick-axe" : weapon_descr(item);
}

static void put_item(int kind)
{
    static const char *const slots[] = {
        [ARM_SUIT] = "body armor", [ARM_SHIELD] = "shield", [ARM_HELM] = "helm",
        [ARM_GLOVES] = "gloves", [ARM_BOOTS] = "boots", [ARM_CLOAK] = "cloak",
        [ARM_SHIRT] = "shirt",
    };
    const struct objclass *facts = &objects[kind];
    struct obj *item = &(struct obj){.otyp = kind, .oclass = facts->oc_class, .quan = 1};
    boolean is_armor = item->oclass == ARMOR_CLASS;
    boolean is_arm = item->oclass == WEAPON_CLASS || is_weptool(item) || is_ammo(item);

    printf("{\"name\": \"%s\", \"category\": \"%s\", \"material\": \"%s\", \"skill\": \"%s\", "
           "\"slot\": \"%s\", \"damage\": [%.1f, %.1f], \"to_hit\": %d, \"protection\": %d, "
           "\"delay\": %d, \"traits\": \"",
           OBJ_NAME(*facts) ? simple_typename(kind) : "", category(item),
           materialnm[facts->oc_material], is_arm ? skill_of(item) : "",
           is_armor ? slots[facts->oc_armcat] : "", is_arm ? mean_damage(item, PM_NEWT) : 0,
           is_arm ? mean_damage(item, PM_HILL_GIANT) : 0, is_arm ? facts->oc_hitbon : 0,
           is_armor ? facts->a_ac : 0, is_armor ? facts->oc_delay : 0);
    put_tag("two-handed", bimanual(item));
    put_tag("enchantable", is_armor || item->oclass == WEAPON_CLASS || is_weptool(item));
    put_tag("erodible", is_damageable(item));
    put_tag("needs launcher", is_ammo(item));
    put_tag("polearm", is_pole(item));
    printf("\"}");
}

int main(void)
{
    static struct {
        int64_t request;
        struct rules rules;
    } boot = {BOOT, {.slots = 1, .width = 2, .height = 2}};
    char failure[BUFSZ];

    if (arena_serve((const char *) &boot, sizeof boot, failure))
        return fprintf(stderr, "%s\n", failure);
    printf("{\"monsters\": [\n");
    for (int species = LOW_PM; species < NUMMONS; species++) {
        put_species(&mons[species]);
        printf(species + 1 < NUMMONS ? ",\n" : "\n], \"items\": [\n");
    }
    for (int kind = 0; kind < NUM_OBJECTS; kind++) {
        put_item(kind);
        printf(kind + 1 < NUM_OBJECTS ? ",\n" : "\n]}\n");
    }
    return 0;
}
