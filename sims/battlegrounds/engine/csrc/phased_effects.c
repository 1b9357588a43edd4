/* The effects that only a phased combat has. */
#include "recruit.h"

static void count(Context *context, const Effect *effect) {
    int amount = evaluate(context, &effect->a);
    bool adds = effect->op == OP_COUNT;
    if (effect->index == OWN_COUNTER) {
        int16_t *own = own_counter(context);
        *own = (int16_t)clamp(adds * *own + amount, 0, INT16_MAX);
    } else {
        int32_t *declared = &context->side->scratch.counters[effect->index];
        *declared = clamp(adds * *declared + amount, 0, MAX_STAT);
    }
}

/* The spell is its player's, so it has no minion of its own. */
static void cast(Context *context, const Effect *effect) {
    Game *game = context->game;
    int spell = game->patch->candidates[effect->draw.first_candidate];
    Context casting = context_for(game, context->side, NULL, NULL);
    for (int left = 1 + total_under(game, context->side, ON_EXTRA_CASTS); left > 0; left--) {
        run_card(&casting, game->patch->cards[spell].forms, ON_USE);
        announce(game, context->side, ON_SPELL_CAST, NULL);
    }
}

/* Each point goes to a random minion. One word of the generator places four. */
static void scatter(Rng *rng, int points, int *shares, int minions) {
    for (uint64_t bits = 0; points > 0; points--, bits >>= 16) {
        if (!bits) bits = rng_next(rng);
        shares[(bits & 0xFFFF) * (uint64_t)minions >> 16]++;
    }
}

static void split_stats(Context *context, Minion **minions, int count, int attack, int health) {
    int attacks[MAX_SELECTED] = {0}, healths[MAX_SELECTED] = {0};
    scatter(&context->game->rng, attack, attacks, count);
    scatter(&context->game->rng, health, healths, count);
    for (int i = 0; i < count; i++) buff_minion(context, minions[i], attacks[i], healths[i], 0);
}

static void play_blood_gems(Context *context, Minion *minion, int gems, int attack, int health) {
    minion->gems[0] = (uint16_t)min_int(minion->gems[0] + gems * attack, UINT16_MAX);
    minion->gems[1] = (uint16_t)min_int(minion->gems[1] + gems * health, UINT16_MAX);
    buff_minion(context, minion, gems * attack, gems * health, 0);
    for (; gems > 0; gems--) run_if_hooked(context->game, minion, ON_BLOOD_GEM, NULL, 0);
}

/* A stat of 0 or less stays as it is. */
static void set_stats(Context *context, Minion *minion, int attack, int health) {
    if (health > 0) minion->health = minion->max_health = health;
    buff_minion(context, minion, attack > 0 ? attack - minion->attack : 0, 0, 0);
}

static void destroy(Game *game, Minion *minion) {
    Side *side = side_of(game, minion);
    if (position_of(side, minion) < 0 || !is_alive(minion)) return;
    minion->keywords |= KW_POISONED;
    side->wounded |= slot_bit(side, minion);
    side->struck_by[minion - side->slots] = NULL;
}

static void act_on(Context *context, const Effect *effect, Minion *minion, int a, int b) {
    Game *game = context->game;
    Minion *target = context->target;
    int attack_before = minion->attack;
    switch (effect->op) {
    case OP_FOR_EACH:
        context->target = minion;
        run_effects(context, effect + 1, effect->length);
        context->target = target;
        break;
    case OP_BLOOD_GEMS: play_blood_gems(context, minion, effect->index, a, b); break;
    case OP_STRIP:
        if (!(minion->keywords & effect->keywords)) break;
        minion->keywords &= ~effect->keywords;
        note(game, EVENT_BUFF, minion, context->self, 0);
        break;
    case OP_SET_STATS: set_stats(context, minion, a, b); break;
    case OP_DESTROY: destroy(game, minion); break;
    case OP_KEEP: keep_card(context, minion); break;
    case OP_AWAKEN: run_if_hooked(game, minion, ON_AWAKEN, NULL, 0); break;
    case OP_GILD:
        gild(game->patch, minion);
        note(game, EVENT_BUFF, minion, context->self, 0);
        run_if_hooked(game, minion, ON_BUFFED, minion, attack_before);
        break;
    default: break; /* the tavern's effects have nothing to act on */
    }
}

static void act_on_selected(Context *context, const Effect *effect) {
    Minion *selected[MAX_SELECTED];
    int a = evaluate(context, &effect->a), b = evaluate(context, &effect->b);
    int found = select_minions(context, &effect->who, selected);
    if (effect->op == OP_SPLIT_STATS && found) split_stats(context, selected, found, a, b);
    else
        for (int i = 0; i < found; i++) act_on(context, effect, selected[i], a, b);
}

void run_phased_effect(Context *context, const Effect *effect) {
    switch (effect->op) {
    case OP_COUNT:
    case OP_RESET: count(context, effect); break;
    case OP_GET: gain_card(context, effect); break;
    case OP_CAST: cast(context, effect); break;
    case OP_WHEN_SPACE: wait_for_space(context, effect); break;
    case OP_FORGET: *own_kept(context) = 0; break;
    case OP_YIELD: context->side->scratch.yields = true; break;
    default: act_on_selected(context, effect);
    }
}
