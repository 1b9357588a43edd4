/* Minions that merge: triples, golden upgrades and magnetic attachments. */
#include "recruit.h"

static const uint32_t KEPT_KEYWORDS = KW_TAUNT | KW_DIVINE_SHIELD | KW_POISONOUS | KW_REBORN |
                                      KW_WINDFURY | KW_MEGA_WINDFURY | KW_BORROWED_REBORN;

void strip_auras(Minion *minion) {
    minion->attack = max_int(0, minion->attack - minion->aura_attack);
    minion->max_health = max_int(1, minion->max_health - minion->aura_health);
    minion->health = min_int(minion->health, minion->max_health);
    minion->aura_attack = minion->aura_health = 0;
}

/* The host takes a part's keywords, gained abilities and attached cards, but not its stats. */
void absorb(const Patch *patch, Minion *host, const Minion *part) {
    host->keywords |= part->keywords & KEPT_KEYWORDS;
    for (int i = 0; i < MAX_GAINED && part->gained[i].times; i++)
        gain_ability(patch, host, part->gained[i].ability, part->gained[i].times);
    for (int i = 0; i < MAX_MAGNETIC_CARDS; i++) host->attached[i] += part->attached[i];
}

void gild(const Patch *patch, Minion *minion) {
    const Minion *before = &form_of(patch, minion)->printed;
    const Minion *golden = printed(patch, minion->card, true);
    add_stats(minion, golden->attack - before->attack, golden->health - before->health);
    minion->keywords |= golden->keywords;
    minion->hooks |= golden->hooks;
}

static void merge_into(const Patch *patch, Minion *golden, Minion part) {
    const Minion *plain = printed(patch, part.card, false);
    strip_auras(&part);
    add_stats(golden, max_int(0, part.attack - plain->attack),
              max_int(0, part.health - plain->health));
    absorb(patch, golden, &part);
    golden->copies += part.copies;
}

static bool is_plain(const Minion *minion, int card) {
    return minion->card == card && !is_golden(minion);
}

static void combine(Game *game, int card) {
    Side *side = &game->sides[0];
    Seat *seat = side->owner;
    Minion golden = *printed(game->patch, card, true);
    int needed = 3;
    for (int i = seat->hand_count - 1; i >= 0 && needed; i--) {
        if (!is_plain(&seat->hand[i], card)) continue;
        merge_into(game->patch, &golden, seat->hand[i]);
        remove_at(seat->hand, &seat->hand_count, i);
        needed--;
    }
    for (int i = 0; i < side->count && needed; i++) {
        if (!is_plain(minion_at(side, i), card)) continue;
        merge_into(game->patch, &golden, *minion_at(side, i));
        remove_minion(side, i--);
        needed--;
    }
    add_to_hand(game->lobby, seat, &golden);
    seat->triples++;
}

/* Three copies on the board wait while the hand has no room for the golden one. */
static int find_triple(Game *game) {
    Side *side = &game->sides[0];
    const Seat *seat = side->seat;
    uint16_t cards[MAX_BOARD + MAX_HAND];
    int count = 0;
    for (int i = 0; i < side->count; i++)
        if (!is_golden(minion_at(side, i))) cards[count++] = minion_at(side, i)->card;
    int first_with_room = seat->hand_count == MAX_HAND ? count : 0;
    for (const Minion *held = seat->hand; held < seat->hand + seat->hand_count; held++)
        if (!is_golden(held) && game->patch->cards[held->card].type == CARD_MINION)
            cards[count++] = held->card;
    for (int i = max_int(2, first_with_room); i < count; i++) {
        int earlier = 0;
        for (int j = 0; j < i; j++) earlier += cards[j] == cards[i];
        if (earlier >= 2) return cards[i];
    }
    return NO_CARD;
}

void combine_triples(Game *game) {
    for (int card; (card = find_triple(game)) != NO_CARD;) combine(game, card);
}
