/* Turns a command into NetHack's keys, and plays until the hero can act again. */

#include "arena.h"

static void press(char first, char second)
{
    char keys[] = {first, second, '\0'};

    rhack(keys);
}

static void move(enum verb verb, int direction)
{
    if (direction == NO_DIRECTION) {
        context.move = FALSE;
        return;
    }
    if (verb == ATTACK || u.uswallow || MON_AT(u.ux + xdir[direction], u.uy + ydir[direction]))
        count_attack(wielded_kind());
    if (verb == ATTACK)
        press('F', Cmd.dirchars[direction]);
    else
        press(Cmd.dirchars[direction], '\0');
}

/* Of objects that look alike, one that is not equipped, and for a wand one that has charges. */
static struct obj *find_item(struct command command)
{
    struct obj *found = NULL;

    for (struct obj *item = invent; item; item = item->nobj)
        if (item->otyp == command.kind && variant_of(item) == command.variant
            && (!found || is_equipped(found) || (!is_equipped(item) && item->spe > found->spe)))
            found = item;
    return found;
}

/* Judged from what the player knows before trying. */
static boolean has_effect(const struct obj *item, enum verb verb)
{
    boolean in_line = is_lined_up()
                      && distmin(u.ux, u.uy, fight.target.x, fight.target.y) <= BOLT_LIM;

    if (verb == ZAP)
        return item->spe > 0 && (in_line || objects[item->otyp].oc_dir == NODIR);
    return verb != THROW || in_line;
}

static void use_item(struct command command)
{
    static const char keys[] = {
        [EQUIP] = 'w', [FIRE] = 't', [READ] = 'r', [ZAP] = 'z', [QUAFF] = 'q', [THROW] = 't',
    };
    struct obj *item = find_item(command);

    if (!item) {
        context.move = FALSE;
        return;
    }
    if (command.verb == FIRE)
        count_attack(ammo_and_launcher(item, uwep) ? uwep->otyp : item->otyp);
    else if (command.verb != EQUIP && has_effect(item, command.verb))
        count_item_use(command.verb, item->otyp);
    queue_answers(item->invlet, Cmd.dirchars[aim()]);
    press(item->oclass == ARMOR_CLASS ? 'W' : keys[command.verb], '\0');
}

/* The move loop calls this where it would read a key. */
void arena_perform_command(void)
{
    enum verb verb = fight.command.verb;

    context.nopick = FALSE;
    if (verb >= EQUIP) {
        use_item(fight.command);
    } else if (verb == UNEQUIP) {
        queue_answers('-', 0);
        press('w', '\0');
    } else if (verb == PICK_UP_PROJECTILE) {
        struct obj *projectile = nearest_projectile();

        context.move = can_pick_up(projectile)
                       && pickup_object(projectile, projectile->quan, FALSE) > 0;
    } else if (verb == WAIT) {
        press('.', '\0');
    } else {
        move(verb, verb == MOVE_RANDOMLY ? random_direction() : direction_for(verb));
    }
    queue_answers(0, 0);
    if (!context.move)
        fight.events |= BIT(TOOK_NO_TIME);
}

int legal_primitives(void)
{
    static const enum verb directed[] = {APPROACH, LINE_UP_CLOSER, ATTACK, APPROACH_PROJECTILE};
    int legal = BIT(MOVE_RANDOMLY) | BIT(WAIT);

    for (int i = 0; i < SIZE(directed); i++)
        if (direction_for(directed[i]) != NO_DIRECTION)
            legal |= BIT(directed[i]);
    if (legal & BIT(LINE_UP_CLOSER))
        legal |= BIT(LINE_UP_FARTHER);
    if (can_unequip())
        legal |= BIT(UNEQUIP);
    if (can_pick_up(nearest_projectile()))
        legal |= BIT(PICK_UP_PROJECTILE);
    return legal;
}

static uint32_t movement(coord from, coord to, coord other, enum fact moved, enum fact approached)
{
    if (from.x == to.x && from.y == to.y)
        return 0;
    boolean nearer = dist2(to.x, to.y, other.x, other.y) < dist2(from.x, from.y, other.x, other.y);

    return BIT(moved) | (nearer ? BIT(approached) : 0);
}

static void run_move_loop(const void *unused)
{
    moveloop(FALSE);
}

void play_command(struct command command)
{
    coord hero = {u.ux, u.uy}, monster = fight.target;
    boolean was_located = fight.located;
    int health = u.uhp + u.mh;

    fight.command = command;
    fight.command_turn = moves;
    fight.events = 0;
    run_guarded(run_move_loop, NULL);
    if (fight_status == FAILED)
        return;

    reveal_pack();
    locate_monster();
    coord now = {u.ux, u.uy};

    fight.events |= movement(hero, now, monster, HERO_MOVED, HERO_APPROACHED);
    if (was_located && fight.located)
        fight.events |= movement(monster, fight.target, now, MONSTER_MOVED, MONSTER_APPROACHED);
    if (moves == fight.command_turn)
        fight.events |= BIT(SAME_TURN);
    boolean was_struck = u.uhp + u.mh < health;

    fight.hurt |= was_struck || u.uhp < u.uhpmax;
    fight.still = was_struck || fight.events & BIT(MONSTER_MOVED) ? 0 : fight.still + 1;
}
