/* The interpreter's loop, and the effects that act on the board in either phase. */
#include "game.h"

void buff_minion(Context *context, Minion *minion, int attack, int health, uint32_t keywords) {
    Game *game = context->game;
    int attack_before = minion->attack;
    add_stats(minion, attack, health);
    minion->keywords |= keywords;
    if (keywords) side_of(game, minion)->guards |= keywords;
    if (attack || health || keywords) note(game, EVENT_BUFF, minion, context->self, 0);
    run_if_hooked(game, minion, ON_BUFFED, minion, attack_before);
}

static void buff(Context *context, const Effect *effect) {
    Game *game = context->game;
    int attack = evaluate(context, &effect->a), health = evaluate(context, &effect->b);
    Minion *selected[MAX_SELECTED];
    int count = select_minions(context, &effect->who, selected);
    for (int i = 0; i < count; i++) {
        Minion *minion = selected[i];
        buff_minion(context, minion, attack, health, effect->keywords);
        if (effect->permanent && game->in_combat && minion->origin != NO_ORIGIN) {
            Seat *owner = side_of(game, minion)->owner;
            if (owner) add_stats(&owner->board[minion->origin], attack, health);
        }
    }
}

static void raise_stats(Context *context, const Effect *effect) {
    int attack = evaluate(context, &effect->a), health = evaluate(context, &effect->b);
    Minion *minion = select_one(context, &effect->who);
    if (minion)
        add_stats(minion, max_int(0, attack - minion->attack), max_int(0, health - minion->health));
}

static void damage(Context *context, const Effect *effect) {
    if (!context->game->in_combat) return;
    Minion *selected[MAX_SELECTED];
    int amount = evaluate(context, &effect->a);
    int count = select_minions(context, &effect->who, selected);
    deal_damage(context->game, context->self, selected, count, amount);
}

/* In a phased combat this attack is the minion's turn, unless a Rally sent it ahead at the target.
 */
static void charge(Context *context, const Effect *effect, Minion *minion) {
    Side *side = context->side;
    Minion *target = effect->index ? context->subject : NULL;
    attack_at_once(context->game, minion, target);
    if (context->game->phased && !target) side->scratch.attacked |= slot_bit(side, minion);
}

static void summon_drawn(Context *context, const Effect *effect) {
    Side *side = context->side;
    const Minion *beside = select_one(context, &effect->who);
    int wanted = evaluate(context, &effect->a);
    const Patch *patch = context->game->patch;
    const Draw *draw = &effect->draw;
    /* Most summons are of a token just as it is printed, which needs no draw and no copy. */
    const Minion *token =
        draw->source == FROM_CARD && !effect->keywords && !draw->sized
            ? printed(patch, patch->candidates[draw->first_candidate], draw->golden)
            : NULL;
    context->it = NULL;
    for (int nth = 0; nth < wanted; nth++) {
        if (side->count == MAX_BOARD) {
            if (!(side->hooks & HOOK(ON_NO_ROOM))) return;
            announce(context->game, side, ON_NO_ROOM, NULL);
            continue;
        }
        Minion drawn, *summoned[MAX_BOARD];
        const Minion *minion = token ? token : &drawn;
        if (!token) {
            if (!draw_card(context, effect, nth, &drawn)) return;
            drawn.keywords |= effect->keywords;
            if (draw->sized) {
                drawn.attack = max_int(0, evaluate(context, &draw->attack));
                drawn.health = drawn.max_health = max_int(1, evaluate(context, &draw->health));
            }
        }
        int count = summon(context->game, side, minion, beside, summoned);
        if (count == 0) return;
        context->it = summoned[0];
        for (int i = 0; effect->attacks_at_once && i < count; i++)
            charge(context, effect, summoned[i]);
    }
}

static void grant(Game *game, Minion *minion, int ability, int times) {
    game->overflowed |= !gain_ability(game->patch, minion, ability, times);
}

static void copy_deathrattles(Game *game, Minion *heir, const Minion *dead) {
    const Patch *patch = game->patch;
    const Form *form = form_of(patch, dead);
    for (int i = form->first_ability; i < form->first_ability + form->ability_count; i++)
        if (patch->abilities[i].trigger == ON_DEATHRATTLE) grant(game, heir, i, 1);
    for (int i = 0; i < MAX_GAINED && dead->gained[i].times; i++)
        if (patch->abilities[dead->gained[i].ability].trigger == ON_DEATHRATTLE)
            grant(game, heir, dead->gained[i].ability, dead->gained[i].times);
}

static void act_on_each(Context *context, const Effect *effect) {
    Game *game = context->game;
    Minion *selected[MAX_SELECTED];
    int count = select_minions(context, &effect->who, selected);
    for (int i = 0; i < count; i++) {
        switch (effect->op) {
        case OP_ATTACK: attack_at_once(game, selected[i], NULL); break;
        case OP_TRIGGER_DEATHRATTLE: run_deathrattles(game, selected[i]); break;
        case OP_COPY_DEATHRATTLES:
            copy_deathrattles(game, context->self, selected[i]);
            context->side->hooks |= context->self->hooks;
            break;
        default:
            grant(game, selected[i], effect->index, 1);
            context->side->hooks |= selected[i]->hooks;
        }
    }
}

void run_effects(Context *context, const Effect *effect, int count) {
    for (const Effect *end = effect + count; effect < end; effect += 1 + effect->length) {
        switch (effect->op) {
        case OP_REPEAT:
            for (int left = evaluate(context, &effect->a); left > 0; left--)
                run_effects(context, effect + 1, effect->length);
            break;
        case OP_IF:
            if (holds(context, effect)) run_effects(context, effect + 1, effect->length);
            break;
        case OP_ONE_OF:
            run_effects(context, effect + 1 + rng_below(&context->game->rng, effect->length), 1);
            break;
        case OP_BUFF: buff(context, effect); break;
        case OP_RAISE_STATS: raise_stats(context, effect); break;
        case OP_DAMAGE: damage(context, effect); break;
        case OP_SUMMON: summon_drawn(context, effect); break;
        case OP_ATTACK:
        case OP_TRIGGER_DEATHRATTLE:
        case OP_COPY_DEATHRATTLES:
        case OP_GRANT: act_on_each(context, effect); break;
        case OP_EXPIRE:
            if (context->ongoing != NOT_ONGOING) context->side->expired |= 1u << context->ongoing;
            break;
        case OP_VALUE: break;
        default:
            if (context->game->phased) run_phased_effect(context, effect);
            else if (context->side->owner) run_seat_effect(context, effect);
        }
    }
}
