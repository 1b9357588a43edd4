/* The interpreter's loop, and the effects that act on the board in either phase. */
#include "game.h"

static void buff(Context *context, const Effect *effect) {
    Game *game = context->game;
    int attack = evaluate(context, &effect->a), health = evaluate(context, &effect->b);
    Minion *selected[MAX_SELECTED];
    int count = select_minions(context, &effect->who, selected);
    for (int i = 0; i < count; i++) {
        Minion *minion = selected[i];
        add_stats(minion, attack, health);
        minion->keywords |= effect->keywords;
        if (effect->keywords & KW_TAUNT) side_of(game, minion)->may_have_taunt = true;
        note(game, EVENT_BUFF, minion, context->self, 0);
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

static void summon_drawn(Context *context, const Effect *effect) {
    Side *side = context->side;
    const Minion *beside = select_one(context, &effect->who);
    int wanted = evaluate(context, &effect->a);
    const Patch *patch = context->game->patch;
    const Draw *draw = &effect->draw;
    /* Most summons are of a token just as it is printed, which needs no draw and no copy. */
    const Minion *token =
        draw->source == FROM_CARD && !effect->keywords
            ? printed(patch, patch->candidates[draw->first_candidate], draw->golden)
            : NULL;
    context->it = NULL;
    for (int nth = 0; nth < wanted && side->count < MAX_BOARD; nth++) {
        Minion drawn, *summoned[MAX_BOARD];
        const Minion *minion = token ? token : &drawn;
        if (!token) {
            if (!draw_card(context, effect, nth, &drawn)) return;
            drawn.keywords |= effect->keywords;
        }
        int count = summon(context->game, side, minion, beside, summoned);
        if (count == 0) return;
        context->it = summoned[0];
        for (int i = 0; effect->attacks_at_once && i < count; i++)
            attack_at_once(context->game, summoned[i]);
    }
}

static void copy_deathrattles(const Patch *patch, Minion *heir, const Minion *dead) {
    const Form *form = form_of(patch, dead);
    for (int i = form->first_ability; i < form->first_ability + form->ability_count; i++)
        if (patch->abilities[i].trigger == ON_DEATHRATTLE) gain_ability(patch, heir, i, 1);
    for (int i = 0; i < MAX_GAINED && dead->gained[i].times; i++)
        if (patch->abilities[dead->gained[i].ability].trigger == ON_DEATHRATTLE)
            gain_ability(patch, heir, dead->gained[i].ability, dead->gained[i].times);
}

static void act_on_each(Context *context, const Effect *effect) {
    Game *game = context->game;
    Minion *selected[MAX_SELECTED];
    int count = select_minions(context, &effect->who, selected);
    for (int i = 0; i < count; i++) {
        switch (effect->op) {
        case OP_ATTACK: attack_at_once(game, selected[i]); break;
        case OP_TRIGGER_DEATHRATTLE: run_deathrattles(game, selected[i]); break;
        case OP_COPY_DEATHRATTLES:
            copy_deathrattles(game->patch, context->self, selected[i]);
            context->side->hooks |= context->self->hooks;
            break;
        default:
            gain_ability(game->patch, selected[i], effect->index, 1);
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
            if (context->side->owner) run_seat_effect(context, effect);
        }
    }
}
