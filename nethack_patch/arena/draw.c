/* How each seed's fight begins: the monster, the hero's level and the sampled inventory. */

#include "client.h"

/* As `mix` in sims/seeds.py. */
static uint64_t mix(uint64_t seed, uint64_t salt)
{
    uint64_t bits = seed + (salt + 1) * 0x9E3779B97F4A7C15;

    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

/* Gives each entry of a pool a random rank, and draws the `count` lowest, in rising order. */
static void draw_from_pool(uint64_t seed, const int16_t *kinds, const uint64_t *salts, int size,
                           int count, int16_t *drawn)
{
    uint64_t ranks[size];

    for (int i = 0; i < size; i++)
        ranks[i] = mix(seed, salts[i]) >> 8;
    for (int draw = 0; draw < count; draw++) {
        int lowest = 0;

        for (int i = 1; i < size; i++)
            if (ranks[i] < ranks[lowest])
                lowest = i;
        drawn[draw] = kinds[lowest];
        ranks[lowest] = UINT64_MAX;
    }
}

/* The pools' draws, then a projectile for each launcher among them, the highest kind first. */
static void draw_kit(const struct opening_tables *tables, uint64_t seed, struct kit_entry *kit)
{
    int16_t kinds[MAX_PACK] = {0};
    int drawn = 0;

    for (int pool = 0, first = 0; pool < tables->pool_count; first += tables->pool_sizes[pool++]) {
        draw_from_pool(seed, tables->kinds + first, tables->salts + first, tables->pool_sizes[pool],
                       tables->draw_counts[pool], kinds + drawn);
        drawn += tables->draw_counts[pool];
    }
    for (int i = 0, length = drawn; i < drawn; i++) {
        int choices = tables->fitting_counts[kinds[i]];

        if (!choices)
            continue;
        const int16_t *fitting = tables->fitting + kinds[i] * tables->most_fitting;
        int16_t projectile = fitting[mix(seed, tables->projectile_salt) % choices];
        int place = length++;

        for (; place > drawn && kinds[place - 1] < projectile; place--)
            kinds[place] = kinds[place - 1];
        kinds[place] = projectile;
    }
    for (int i = 0; i < tables->kit_size; i++)
        kit[i] = (struct kit_entry){kinds[i], tables->stack_sizes[kinds[i]]};
}

void arena_draw(const struct opening_tables *tables, const int64_t *slots, const int64_t *seeds,
                int count, char *openings)
{
    for (int i = 0; i < count; i++) {
        struct opening *opening = (struct opening *) openings;
        struct kit_entry *kit = (struct kit_entry *) (opening + 1);
        int opponents = tables->opponent_count;
        int turn = (seeds[i] % opponents + opponents) % opponents; /* a seed can be negative */

        *opening = (struct opening){mix(seeds[i], tables->game_salt), slots[i],
                                    tables->species[turn], tables->levels[turn]};
        draw_kit(tables, seeds[i], kit);
        openings = (char *) (kit + tables->kit_size);
    }
}
