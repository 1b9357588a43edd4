/* Finding the abilities that hear an event, and running them. */
#include "game.h"

static void run_ability(Context *context, const Ability *ability) {
    if (context->subject && !passes(&ability->subject, context->subject, context->self)) return;
    if (context->self) note(context->game, EVENT_TRIGGER, context->self, NULL, ability->trigger);
    run_effects(context, &context->game->patch->effects[ability->first_effect],
                ability->effect_count);
}

void run_card(Context *context, const Form *form, int trigger) {
    const Ability *ability = &context->game->patch->abilities[form->first_ability];
    for (int left = form->ability_count; left > 0; left--, ability++)
        if (ability->trigger == trigger) run_ability(context, ability);
}

/* Runs the printed abilities of the context's minion, then those that it gained. */
void run_own(Context *context, int trigger) {
    const Patch *patch = context->game->patch;
    const Minion *self = context->self;
    run_card(context, form_of(patch, self), trigger);
    for (int i = 0; i < MAX_GAINED && self->gained[i].times; i++) {
        const Ability *ability = &patch->abilities[self->gained[i].ability];
        if (ability->trigger != trigger) continue;
        for (int left = self->gained[i].times; left > 0; left--) run_ability(context, ability);
    }
}

static void run_counted(Context *context, const Ability *ability, int times) {
    Game *game = context->game;
    for (; ability->trigger == ON_DEATHRATTLE && times > 0; times--) {
        run_ability(context, ability);
        context->side->scratch.counters[game->patch->deathrattle_counter]++;
        announce(game, context->side, ON_DEATHRATTLE_TRIGGERED, context->self);
    }
}

/* In a phased combat each of a minion's deathrattles is repeated, counted and heard by itself. */
static void run_each_deathrattle(Context *context) {
    const Ability *abilities = context->game->patch->abilities;
    const Minion *self = context->self;
    const Form *form = form_of(context->game->patch, self);
    int times = 1 + total_under(context->game, context->side, ON_EXTRA_DEATHRATTLES);
    for (int i = 0; i < form->ability_count; i++)
        run_counted(context, &abilities[form->first_ability + i], times);
    for (int i = 0; i < MAX_GAINED && self->gained[i].times; i++)
        run_counted(context, &abilities[self->gained[i].ability], times * self->gained[i].times);
}

void run_deathrattles(Game *game, Minion *minion) {
    Side *side = side_of(game, minion);
    Context context = context_for(game, side, minion, NULL);
    if (game->phased) run_each_deathrattle(&context);
    else
        for (int left = times_under(game, side, ON_DEATHRATTLE_TIMES); left > 0; left--)
            run_own(&context, ON_DEATHRATTLE);
}

/* Those in the line when the event happens hear it, from left to right. */
void tell_minions(Game *game, Side *side, int trigger, Minion *subject) {
    uint64_t line = side->line;
    bool heard = false;
    for (int left = side->count; left > 0; left--, line >>= 8) {
        Minion *minion = &side->slots[line & 0xFF];
        if (!(minion->hooks & HOOK(trigger))) continue;
        heard = true;
        if (minion->keywords & KW_GONE) continue;
        Context context = context_for(game, side, minion, subject);
        run_own(&context, trigger);
    }
    if (!heard) side->hooks &= ~HOOK(trigger) | side->hero_hooks;
}

/* Tells the context's ongoing card, or the power where it has none. */
void tell_hero_card(Context context, int trigger) {
    const Seat *seat = context.side->seat;
    int card = context.ongoing == NOT_ONGOING ? seat->power : seat->ongoing[context.ongoing];
    const Form *form = context.game->patch->cards[card].forms;
    if (!(form->hooks & HOOK(trigger))) return;
    if (UNLIKELY(context.game->trace)) {
        Minion speaker = {.card = (uint16_t)card, .side = context.side->index};
        record_event(context.game, EVENT_TRIGGER, &speaker, NULL, trigger);
    }
    run_card(&context, form, trigger);
}

void tell_hero(Game *game, Side *side, int trigger, Minion *subject, int detail) {
    Context context = context_for(game, side, NULL, subject);
    context.detail = detail;
    tell_hero_card(context, trigger);
    for (int i = 0, count = side->seat->ongoing_count; i < count; i++) {
        context.ongoing = i;
        if (!(side->expired >> i & 1)) tell_hero_card(context, trigger);
    }
}

/* Multipliers of summons compound, and extras add up. Of any other rule, the strongest holds. */
static int combine_rule(Context *context, const Form *form, int trigger, int value) {
    const Patch *patch = context->game->patch;
    const Ability *ability = &patch->abilities[form->first_ability];
    for (int left = form->ability_count; left > 0; left--, ability++) {
        if (ability->trigger != trigger) continue;
        int own = evaluate(context, &patch->effects[ability->first_effect].a);
        if (trigger >= ON_EXTRA_DEATHRATTLES) value += own;
        else value = trigger == ON_SUMMON_TIMES ? max_int(value, 1) * own : max_int(value, own);
    }
    return value;
}

/* The value of a standing rule on this side, or 0 if nothing sets it. */
int ask_rule(Game *game, Side *side, int trigger) {
    const Patch *patch = game->patch;
    Context context = context_for(game, side, NULL, NULL);
    int value = 0;
    if (side->hero_hooks & HOOK(trigger)) {
        const Seat *seat = side->seat;
        value = combine_rule(&context, patch->cards[seat->power].forms, trigger, value);
        for (int i = 0; i < seat->ongoing_count; i++) {
            context.ongoing = i;
            value = combine_rule(&context, patch->cards[seat->ongoing[i]].forms, trigger, value);
        }
    }
    for (int position = 0; position < side->count; position++) {
        context.self = minion_at(side, position);
        if (context.self->hooks & HOOK(trigger))
            value = combine_rule(&context, form_of(patch, context.self), trigger, value);
    }
    if (value == 0) side->hooks &= ~HOOK(trigger) | side->hero_hooks;
    return value;
}
