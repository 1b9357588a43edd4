/* From the network's outputs to places. Death and the places left are counted, never learned. */
#include "evaluation.h"

#include <math.h>

static const float DEALT_WEIGHT = 0.5f, DEATH_PENALTY = 10;
/* What a point of battle_score is worth beyond what the network expected. */
static const float LOGITS_PER_SCORE = 0.06f;
/* Of that, what is left once the damage has been taken: the warband's strength in later battles. */
static const float LASTING_SHARE = 0.5f;
/* The weight of the network's opinion after the next turn, beside its opinion now. */
static const float NEXT_TURN_WEIGHT = 0.65f;
/* What the others typically gain in a turn. */
static const float TIERS_PER_TURN = 0.4f, WORTH_PER_TURN = 1.25f;
/* However hopeless the network finds a game, living on is worth this share of the places left. */
static const float LEAST_HOPE = 0.01f;
/* Of those who die in one round, the one with more health places higher. In places. */
static const float MOST_FOR_DYING_WELL = 0.002f;

static void count_other(Standings *standings, float health, float tier) {
    int others = standings->players++;
    standings->mean_health += (health - standings->mean_health) / (float)others;
    standings->mean_tier += (tier - standings->mean_tier) / (float)others;
    if (others == 1 || health < standings->least_health) standings->least_health = health;
    if (health > standings->most_health) standings->most_health = health;
}

static Standings read_standings(const Lobby *lobby, int index) {
    const Seat *seat = &lobby->seats[index];
    Standings standings = {.players = 1};
    for (const Seat *other = lobby->seats; other < lobby->seats + lobby->seat_count; other++)
        if (other != seat && !other->place) count_other(&standings, other->health, other->tier);
    standings.seen_worth = warband_worth(lobby, seat->seen, seat->seen_count);
    standings.next_health = standings.mean_health;
    standings.next_tier = standings.mean_tier;
    if (seat->opponent == NO_SEAT) return standings;
    const Seat *next = &lobby->seats[seat->opponent];
    standings.next_is_ghost = next->place;
    standings.next_was_seen = seat->opponent == seat->last_opponent;
    standings.next_tier = next->tier;
    if (next->place) return standings;
    standings.next_health = next->health;
    standings.next_last_battle = (float)(next->last_result * next->last_damage);
    return standings;
}

/* For a seat with no others beside it: what the search was told, and for the rest what is typical.
 */
static Standings guess_standings(const Lobby *lobby, const Search *search) {
    const OpponentPool *pool = search->opponents;
    int row = bg_opponents_row(pool, lobby->turn);
    float count = pool->counts[row], health = 0, tier = 0;
    for (const Seat *other = pool->boards[row]; other < pool->boards[row] + (int)count; other++)
        health += other->health / count, tier += other->tier / count;
    int players = search->players ? search->players : (int)(pool->players[row] / count + 0.5f);
    Standings standings = {.players = 1};
    const Seat *known = search->opponent;
    for (int i = 0; i < clamp(players, 2, MAX_SEATS) - 1; i++) {
        float unstated = known && i == 0 ? known->health : health;
        count_other(&standings, search->healths[i] ? (float)search->healths[i] : unstated, tier);
    }
    standings.next_health = standings.mean_health;
    standings.next_tier = tier;
    return standings;
}

static float typical_worth(const Lobby *lobby, const OpponentPool *pool, int turn) {
    int row = bg_opponents_row(pool, turn);
    float worth = 0;
    for (const Seat *seat = pool->boards[row]; seat < pool->boards[row] + pool->counts[row]; seat++)
        worth += warband_worth(lobby, seat->board, seat->board_count);
    return worth / (float)max_int(1, pool->counts[row]);
}

/* In a lobby that was played from its start, the search needs no `opponents`. */
Evaluator evaluator_for(const Lobby *real, int seat, const Network *network, const Search *search) {
    Evaluator evaluator = {.network = network, .ratings = search->ratings};
    Standings *standings = &evaluator.standings;
    for (int i = 0; i < real->seat_count; i++) evaluator.healths[i] = real->seats[i].health;
    *standings = real->alive > 1 ? read_standings(real, seat) : guess_standings(real, search);
    if (search->opponent) {
        const Seat *known = search->opponent;
        standings->next_tier = known->tier;
        standings->seen_worth = warband_worth(real, known->board, known->board_count);
    } else if (search->opponents && real->seats[seat].last_opponent == NO_SEAT) {
        standings->seen_worth = typical_worth(real, search->opponents, real->turn - 1);
    }
    gather_lobby_inputs(standings, real, seat, evaluator.lobby_inputs);
    rebase_evaluator(&evaluator, real, seat);
    return evaluator;
}

/* Reads the standings again, in a lobby of self-play. The network is told how many of the others
 * are bots, so that it learns what to expect among peers. */
void follow_lobby(Evaluator *evaluator, const Lobby *lobby, int seat, int scripts) {
    Standings *standings = &evaluator->standings;
    *standings = read_standings(lobby, seat);
    standings->scripts = (float)scripts / (float)(standings->players - 1);
    memset(evaluator->lobby_inputs, 0, sizeof evaluator->lobby_inputs);
    gather_lobby_inputs(standings, lobby, seat, evaluator->lobby_inputs);
}

/* For an imagined lobby that has begun its next turn, among the same players. */
void advance_evaluator(Evaluator *evaluator, const Lobby *imagined) {
    Standings *standings = &evaluator->standings;
    standings->mean_tier = fminf(standings->mean_tier + TIERS_PER_TURN, MAX_TIER);
    standings->next_tier = standings->mean_tier;
    standings->next_health = standings->mean_health;
    standings->seen_worth *= WORTH_PER_TURN;
    standings->next_last_battle = standings->next_is_ghost = 0;
    memset(evaluator->lobby_inputs, 0, sizeof evaluator->lobby_inputs);
    gather_lobby_inputs(standings, imagined, 0, evaluator->lobby_inputs);
    rebase_evaluator(evaluator, imagined, 0);
}

/* Makes states near this one the cheapest to value. */
void rebase_evaluator(Evaluator *evaluator, const Lobby *lobby, int seat) {
    Inputs inputs;
    gather_inputs(evaluator, lobby, seat, PHASE_SHOPPING, &inputs);
    move_baseline(evaluator->network, &evaluator->baseline, &inputs);
}

/* The logistic function, by arithmetic that is the same on every machine. */
float logistic(float logit) {
    double small = -(logit < -20 ? -20 : logit > 20 ? 20 : logit) / 64;
    double power = 1 + small * (1 + small * (0.5 + small / 6));
    for (int i = 0; i < 6; i++) power *= power;
    return (float)(1 / (1 + power));
}

/* Minus the place of one who outlasts this share of the others. */
static float value_of_share(const Evaluator *evaluator, float share) {
    float players = (float)evaluator->standings.players;
    return (players - 1) * share - players;
}

static void predict(const Evaluator *evaluator, const Lobby *lobby, int seat, int phase,
                    float *outputs) {
    Inputs inputs;
    gather_inputs(evaluator, lobby, seat, phase, &inputs);
    run_network(evaluator->network, &evaluator->baseline, &inputs, outputs);
}

/* Minus the expected place, which lies between first and the number of players left. */
float evaluate_seat(const Evaluator *evaluator, const Lobby *lobby, int seat, int phase) {
    if (lobby->seats[seat].health <= 0) return value_of_share(evaluator, 0);
    float outputs[OUTPUT_COUNT];
    predict(evaluator, lobby, seat, phase, outputs);
    return value_of_share(evaluator, logistic(outputs[OUTPUT_PLACE]));
}

float evaluate_state(const Evaluator *evaluator, const Lobby *imagined, int phase) {
    return evaluate_seat(evaluator, imagined, 0, phase);
}

float logit_of_end(const Evaluator *evaluator, const Lobby *ended) {
    float outputs[OUTPUT_COUNT];
    predict(evaluator, ended, 0, PHASE_ENDED, outputs);
    return outputs[OUTPUT_PLACE];
}

/* The value of an ended turn whose battles went as tallied. A death takes the last place left, and
 * killing the last opponent the first. The network judges only the games that go on. Unless it
 * is NULL, `next_turn` is logit_of_end for the turn after. */
float evaluate_battles(const Evaluator *evaluator, const Lobby *ended, const Tally *tally,
                       const float *next_turn) {
    if (ended->seats[0].health <= 0) return value_of_share(evaluator, 0);
    float outputs[OUTPUT_COUNT], score = battle_score(tally), battles = (float)tally->battles;
    predict(evaluator, ended, 0, PHASE_ENDED, outputs);
    float surprise = score - SCORE_PER_UNIT * outputs[OUTPUT_BATTLE];
    float later = logistic(outputs[OUTPUT_LATER_PLACE] + LOGITS_PER_SCORE * surprise);
    if (next_turn)
        later += NEXT_TURN_WEIGHT *
                 (logistic(*next_turn + LASTING_SHARE * LOGITS_PER_SCORE * surprise) - later);
    float death = (float)tally->lethal_losses / battles;
    float victory = evaluator->standings.players == 2 ? (float)tally->lethal_wins / battles : 0;
    float share = victory + (1 - death - victory) * (LEAST_HOPE + (1 - LEAST_HOPE) * later);
    return value_of_share(evaluator, share) + death * MOST_FOR_DYING_WELL * logistic(score / 30);
}

/* How well battles went, in points of the player's own health for each. */
float battle_score(const Tally *tally) {
    return (DEALT_WEIGHT * (float)tally->damage_dealt - (float)tally->damage_taken -
            DEATH_PENALTY * (float)tally->lethal_losses) /
           (float)tally->battles;
}
