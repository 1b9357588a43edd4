/* The scripted players. Both are functions of the situation alone, and choose a legal action. */

#include "situation.h"

#define NONE (-1)
#define ANY_OF(effect) (1 << (effect))

/* Returns the action from the calling function, if there is one and it is legal. */
#define TRY(choice) \
    do { \
        int action_ = (choice); \
        if (action_ != NONE && now->legal[action_]) \
            return action_; \
    } while (0)

/* Approach and hit: the nearest hostile, whatever it is. */
int baseline_action(const struct situation *now)
{
    for (int row = 0; row < monster_rows(now); row++)
        TRY(ACT_ATTACK + row);
    for (int row = 0; row < monster_rows(now); row++)
        TRY(ACT_APPROACH + row);
    return ACT_WAIT;
}

/* The first usable item with one of these effects. The rows are in order of merit. */
static int use(const struct situation *now, int effects)
{
    for (int row = 0; row < now->memory->item_count; row++)
        if (effects >> now->memory->items[row].effect & 1)
            TRY(ACT_USE + row);
    return NONE;
}

/* An item with one of these effects, at the greatest threat in line. */
static int zap(const struct situation *now, int effects)
{
    int best = NONE;
    float most = 0;

    for (int row = 0; row < now->memory->item_count; row++) {
        const struct item *item = &now->memory->items[row];

        if (!(effects >> item->effect & 1)
            || (item->effect == UNKNOWN_WAND && now->memory->zaps[letter_index(item->letter)]))
            continue;
        for (int target = 0; target < monster_rows(now); target++) {
            const struct monster *monster = &now->monsters[target];
            bool returns = item->bounces && monster->ray_room < 6;

            if (now->legal[aim(row, target)] && !monster->harmless && monster->threat > most
                && !(returns && (item->effect == SLEEPS || 2 * item->amount[0] > now->health)))
                best = aim(row, target), most = monster->threat;
        }
    }
    return best;
}

/* The blow, missile or spell that takes away the most threat. Wands are kept for danger. */
static int strike(const struct situation *now)
{
    int best = NONE;
    float most = 0;

    for (int target = 0; target < monster_rows(now); target++) {
        const struct monster *monster = &now->monsters[target];
        float worth = (monster->harmless ? 0.01f : monster->threat) / monster->health
                      * (monster->adjacent ? 4 : 1) * (monster->asleep ? 0.1f : 1);
        bool would_burst = monster->species->traits & EXPLODES && monster->untouchable;

        if (monster->harmless && now->hostiles)
            continue;
        if (now->legal[ACT_ATTACK + target] && !monster->untouchable
            && worth * monster->damage_taken > most)
            best = ACT_ATTACK + target, most = worth * monster->damage_taken;
        for (int row = 0; row < now->memory->item_count; row++) {
            const struct item *item = &now->memory->items[row];
            float damage;

            if (!now->legal[aim(row, target)] || !(item->skill || item->power)
                || (monster->adjacent && would_burst) || (item->bounces && monster->ray_room < 6))
                continue;
            damage = item_damage(now, item, monster->species, true) * 0.8f;
            if (worth * damage > most)
                best = aim(row, target), most = worth * damage;
        }
    }
    return best;
}

static bool outruns_all(const struct situation *now)
{
    for (int i = 0; i < now->monster_count; i++)
        if (!now->monsters[i].harmless && 1.3f * now->monsters[i].species->speed > now->speed)
            return false;
    return true;
}

static bool can_run(const struct situation *now)
{
    return !now->held && !(now->conditions & (STUNNED | CONFUSED));
}

/* A step to a place, if the way there costs less than this share of the hero's health. */
static int retreat(const struct situation *now, enum place_kind kind, float share)
{
    const struct place *place = &now->places[kind];

    return can_run(now) && place->threat * place->steps < share * now->health
               ? ACT_RETREAT + kind : NONE;
}

static bool is_sheltered(const struct situation *now)
{
    return now->on_elbereth && !now->fearless_threat
           && now->turn - now->memory->hit_on_elbereth > 3;
}

static int calm_turns(const struct situation *now)
{
    return now->turn - now->memory->last_blow;
}

static int fight_turns(const struct situation *now)
{
    return now->turn - now->memory->began;
}

static int mend_trouble(const struct situation *now)
{
    /* A prayer takes three turns, so mere weakness waits until no hostile is near. */
    bool is_time = now->critical ? now->health < now->max_health && now->near
                                 : now->stats[STAT_HUNGER] >= FAINTING || !now->near;

    if (now->conditions & DYING) {
        TRY(use(now, ANY_OF(CURES)));
        TRY(ACT_PRAY);
    }
    if (now->prayer_odds > 0.8f && is_time)
        TRY(ACT_PRAY);
    if (!now->near)
        TRY(use(now, ANY_OF(FEEDS) | ANY_OF(CURES)));
    return NONE;
}

/* Slips away: to the stairs unless the hostiles are much nearer to them, or else out of reach. */
static int leave(const struct situation *now)
{
    TRY(ACT_TAKE_STAIRS);
    if (now->places[STAIRS].lead > -3)
        TRY(retreat(now, STAIRS, 0.1f));
    return retreat(now, AWAY, 0.1f);
}

/* Elbereth holds the hostiles off, and any attack would wipe it out. */
static int bide_time(const struct situation *now)
{
    TRY(use(now, ANY_OF(HEALS)));
    if (!now->near)
        TRY(leave(now));
    if (fight_turns(now) > 30)
        TRY(use(now, ANY_OF(TELEPORTS) | ANY_OF(DIGS) | ANY_OF(UNKNOWN_SCROLL)));
    return ACT_WAIT;
}

static int survive(const struct situation *now)
{
    bool could_die_now = now->burst >= now->health;
    bool has_only_corridor = has(&now->chokepoints, now->hero) && !now->legal[ACT_ELBERETH];

    TRY(ACT_TAKE_STAIRS);
    if (is_sheltered(now))
        return bide_time(now);
    if (could_die_now)
        TRY(use(now, ANY_OF(TELEPORTS) | ANY_OF(DIGS)));
    if (now->places[STAIRS].lead > 0)
        TRY(retreat(now, STAIRS, 0.2f));
    if (!now->near && !has_only_corridor)
        TRY(leave(now));
    if (!now->fearless_threat && !(now->conditions & (STUNNED | CONFUSED | BLIND)))
        TRY(ACT_ELBERETH);
    TRY(zap(now, ANY_OF(SLEEPS) | ANY_OF(STRIKES)));
    TRY(use(now, ANY_OF(HEALS) | ANY_OF(TELEPORTS) | ANY_OF(DIGS) | ANY_OF(SCARES)));
    if (outruns_all(now))
        TRY(retreat(now, AWAY, 0.3f));
    if (could_die_now) {
        TRY(ACT_PRAY);
        TRY(zap(now, ANY_OF(TELEPORTS) | ANY_OF(SCARES) | ANY_OF(UNKNOWN_WAND)));
    }
    return NONE;
}

/* Trading blows would probably lose, though there is health to spare for now. */
static int even_the_odds(const struct situation *now)
{
    TRY(zap(now, ANY_OF(SLEEPS) | ANY_OF(STRIKES)));
    TRY(ACT_TAKE_STAIRS);
    if (now->places[STAIRS].lead > 0)
        TRY(retreat(now, STAIRS, 0.3f));
    if (!now->adjacent)
        TRY(zap(now, ANY_OF(UNKNOWN_WAND) | ANY_OF(HINDERS)));
    return NONE;
}

static int close_in(const struct situation *now)
{
    const struct monster *first = &now->monsters[0];
    bool holds_ground = now->hostiles > 1 && has(&now->chokepoints, now->hero);

    /* Whoever steps up to the other takes the first blow. */
    if (now->hostiles && !first->idle && !first->fleeing && now->turn - now->memory->was_shot > 3
        && (calm_turns(now) < 10 || first->track->came_closer)
        && (holds_ground || (first->track->shown && first->steps == 2)))
        return ACT_WAIT;
    for (int row = 0; row < monster_rows(now); row++)
        TRY((now->monsters[row].untouchable ? ACT_LINE_UP : ACT_APPROACH) + row);
    TRY(leave(now));
    return ACT_WAIT;
}

/* Whether the next few turns could kill. */
static bool is_in_peril(const struct situation *now)
{
    bool is_close_call = 1.5f * now->burst >= now->health;
    bool is_worn_down = now->health < (is_close_call ? 0.8f : 0.45f) * now->max_health;

    /* Hiding has not ended this fight, so only the worst danger is a reason to go on with it. */
    if (fight_turns(now) > 120 && now->burst < now->health)
        return false;
    return (is_worn_down && now->expected_loss > 0.4f * now->health)
           || (is_close_call && now->expected_loss > now->health);
}

/* The thresholds come from a search over a few thousand fights. The script is a yardstick, and a
   test keeps its play from changing. */
int expert_action(const struct situation *now)
{
    TRY(mend_trouble(now));
    if (is_in_peril(now))
        TRY(survive(now));
    if (now->expected_loss > now->health)
        TRY(even_the_odds(now));
    if (now->hostiles > 1 && now->expected_loss > 0.25f * now->health && now->adjacent < 3
        && now->places[CORRIDOR].steps <= 8)
        TRY(retreat(now, CORRIDOR, 0.15f));
    if (now->near)
        TRY(use(now, ANY_OF(MELEE_WEAPON)));
    TRY(strike(now));
    if (now->hostiles && now->monsters[0].track->shown && now->monsters[0].steps > 4)
        TRY(use(now, ANY_OF(LAUNCHER)));
    if (calm_turns(now) > 30) /* The chase leads nowhere. */
        TRY(leave(now));
    return close_in(now);
}
