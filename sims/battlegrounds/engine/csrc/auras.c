/* Auras are part of the displayed stats. Each update works out what every minion is owed, and
 * applies the difference from what it has. */
#include "game.h"

typedef struct {
    int attack[2][MAX_BOARD], health[2][MAX_BOARD];
} Owed;

static void add_auras_of(Game *game, Side *side, Minion *self, const Form *form, Owed *owed) {
    Context context = context_for(game, side, self, NULL);
    const Ability *ability = &game->patch->abilities[form->first_ability];
    for (int left = form->ability_count; left > 0; left--, ability++) {
        if (ability->trigger != ON_AURA) continue;
        const Effect *effect = &game->patch->effects[ability->first_effect];
        int attack = evaluate(&context, &effect->a), health = evaluate(&context, &effect->b);
        Minion *selected[MAX_SELECTED];
        int count = select_minions(&context, &effect->who, selected);
        for (int i = 0; i < count; i++) {
            int position = position_of(side_of(game, selected[i]), selected[i]);
            owed->attack[selected[i]->side][position] += attack;
            owed->health[selected[i]->side][position] += health;
        }
    }
}

static void gather_auras(Game *game, Side *side, Owed *owed) {
    bool any = side->hero_hooks & HOOK(ON_AURA);
    if (any) add_auras_of(game, side, NULL, game->patch->cards[side->seat->power].forms, owed);
    for (int position = 0; position < side->count; position++) {
        Minion *minion = minion_at(side, position);
        if (!(minion->hooks & HOOK(ON_AURA))) continue;
        add_auras_of(game, side, minion, form_of(game->patch, minion), owed);
        any = true;
    }
    if (!any) side->hooks &= ~HOOK(ON_AURA);
}

/* Losing a health aura lowers the maximum, and the health only where it is then above that. */
static void change_stats(Minion *minion, int attack, int health) {
    minion->attack = max_int(0, minion->attack + attack);
    minion->max_health = max_int(1, minion->max_health + health);
    minion->health = min_int(minion->health + max_int(0, health), minion->max_health);
}

void apply_auras(Game *game, bool already_displayed) {
    Owed owed = {0};
    gather_auras(game, &game->sides[0], &owed);
    gather_auras(game, &game->sides[1], &owed);
    for (int index = 0; index < 2; index++) {
        Side *side = &game->sides[index];
        for (int position = 0; position < side->count; position++) {
            Minion *minion = minion_at(side, position);
            int attack = owed.attack[index][position], health = owed.health[index][position];
            if (!already_displayed)
                change_stats(minion, attack - minion->aura_attack, health - minion->aura_health);
            minion->aura_attack = (int16_t)attack;
            minion->aura_health = (int16_t)health;
        }
    }
}
