/* What has become of the role's starting pack: some of it is used up, and more has been found. */

#include "dungeon.h"

#define MOST_STACKS 30

static boolean is_supply(const struct obj *item)
{
    return item->oclass == POTION_CLASS || item->oclass == SCROLL_CLASS
           || item->oclass == FOOD_CLASS;
}

static void use_up_supplies(void)
{
    int used = min(12 * (u.ulevel - 1), 75); /* percent */

    for (struct obj *item = invent, *next; item; item = next) {
        long left = 0;

        next = item->nobj;
        if (item->oclass == WAND_CLASS && percent(used))
            item->spe = rn2(item->spe + 1);
        if (is_supply(item))
            for (long i = 0; i < item->quan; i++)
                left += !percent(used);
        else if (is_ammo(item) || is_missile(item))
            left = item->quan - rn2(item->quan * used / 100 + 1);
        else
            continue;
        if (left) {
            item->quan = left;
            item->owt = weight(item);
        } else {
            useupall(item);
        }
    }
}

/* Returns it as it lies in the pack, or NULL if it would be a burden. */
static struct obj *carry(struct obj *item)
{
    item->owt = weight(item);
    if (inv_cnt(FALSE) >= MOST_STACKS || inv_weight() + (int) item->owt > 0) {
        obfree(item, NULL);
        return NULL;
    }
    item->dknown = TRUE;
    return addinv(item);
}

/* What gnomes, dwarves and orcs leave behind. Wearing it shows its enchantment. */
static void find_armor(void)
{
    static const int common[] = {
        ORCISH_HELM, ORCISH_HELM, DWARVISH_IRON_HELM, IRON_SHOES, LOW_BOOTS, HIGH_BOOTS,
        DWARVISH_CLOAK, ORCISH_CLOAK, LEATHER_GLOVES, LEATHER_ARMOR, RING_MAIL, ORCISH_CHAIN_MAIL,
        SCALE_MAIL, DWARVISH_MITHRIL_COAT,
    };
    struct obj *armor = mksobj(ANY_OF(common), TRUE, FALSE);
    struct obj *worn = is_helmet(armor) ? uarmh : is_boots(armor) ? uarmf : is_cloak(armor) ? uarmc
                       : is_gloves(armor) ? uarmg : uarm;
    long slot = is_helmet(armor) ? W_ARMH : is_boots(armor) ? W_ARMF : is_cloak(armor) ? W_ARMC
                : is_gloves(armor) ? W_ARMG : W_ARM;
    boolean hinders = (Role_if(PM_WIZARD) && is_metallic(armor))
                      || (Role_if(PM_MONK) && slot == W_ARM);

    if (hinders || armor->cursed || (worn && (slot != W_ARM || ARM_BONUS(worn) >= ARM_BONUS(armor)))) {
        obfree(armor, NULL);
    } else if (carry(armor)) {
        if (worn)
            useupall(worn);
        armor->known = TRUE;
        setworn(armor, slot);
    }
}

static void find_missiles(void)
{
    static const int kinds[] = {DAGGER, ORCISH_DAGGER, ORCISH_DAGGER, ELVEN_DAGGER, DART};

    carry(mksobj(ANY_OF(kinds), TRUE, FALSE));
}

/* Of a real pack's potions, scrolls and wands, about four in five are unidentified. */
static void find_magic(void)
{
    static const char classes[] = {
        POTION_CLASS, POTION_CLASS, POTION_CLASS, POTION_CLASS, SCROLL_CLASS, SCROLL_CLASS,
        SCROLL_CLASS, SCROLL_CLASS, WAND_CLASS, WAND_CLASS, RING_CLASS,
    };
    struct obj *item = carry(mkobj(ANY_OF(classes), FALSE));

    /* Engraving with a wand often names it. */
    if (item && percent(item->oclass == WAND_CLASS ? 20 + 3 * u.ulevel : 2 * u.ulevel))
        discover_object(item->otyp, TRUE, FALSE);
    if (item && percent(15))
        item->bknown = TRUE;
}

static void find_food(void)
{
    static const int kinds[] = {FOOD_RATION, FOOD_RATION, CRAM_RATION, APPLE, FORTUNE_COOKIE};

    carry(mksobj(ANY_OF(kinds), TRUE, FALSE));
}

static void train(int skill)
{
    int reached = u.ulevel >= between(7, 14) ? P_EXPERT
                  : u.ulevel >= between(3, 7) ? P_SKILLED : u.ulevel > 2 ? P_BASIC : P_UNSKILLED;

    if (skill == P_NONE)
        return;
    while (P_SKILL(skill) < min(reached, P_MAX_SKILL(skill)) && u.weapon_slots > 0) {
        u.weapon_slots = max(u.weapon_slots - P_SKILL(skill), 0);
        P_ADVANCE(skill) = practice_needed_to_advance(P_SKILL(skill));
        P_SKILL(skill)++;
        u.skill_record[u.skills_advanced++] = skill;
    }
}

/* Roles that start with a poor weapon, or none in hand, take up one that they find. */
static void improve_weapon(void)
{
    static const int found[] = {DAGGER, SHORT_SWORD, DWARVISH_SHORT_SWORD, MACE, SCIMITAR, AKLYS};

    if ((Role_if(PM_TOURIST) || Role_if(PM_HEALER)) && percent(15 * u.ulevel)) {
        struct obj *weapon = carry(mksobj(ANY_OF(found), TRUE, FALSE));

        if (weapon && !weapon->cursed && !P_RESTRICTED(weapon_type(weapon)))
            setuwep(weapon);
    }
    if (uwep && uwep->otyp == LONG_SWORD && u.ualign.type == A_LAWFUL && u.ulevel >= 5
        && percent(35)) {
        bless(oname(uwep, artiname(ART_EXCALIBUR)));
        uwep->oerodeproof = TRUE;
        set_artifact_intrinsic(uwep, TRUE, W_WEP);
    } else if (uwep && percent(3 * u.ulevel)) {
        uwep->spe++;
    }
    train(weapon_type(uwep));
}

void stock_pack(void)
{
    use_up_supplies();
    improve_weapon();
    for (int finds = rn2(2 * u.ulevel); finds > 0; finds--)
        find_armor();
    for (int finds = rn2(u.ulevel + 1) / 2; finds > 0; finds--)
        find_missiles();
    for (int finds = rn2(min(2 * u.ulevel, 14) + 1); finds > 0; finds--)
        find_magic();
    if (percent(40))
        find_food();
    find_ac();
}
