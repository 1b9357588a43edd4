/* Lobbies in which networks play without search, each taking the step that it values most. */
#include "include/self_play.h"

#include <math.h>

#include "evaluation.h"

enum { SELLERS = 2, REPLAYS = 12, PLAY_STREAM = MAX_SEATS + 1, LUCK_STEPS = 1024 };
enum { REPLAYS_PER_REAL_PAIRING = 4 };
enum { FIRST_CARD_STREAM = 1024 }; /* clear of the streams of a seat's turns */

typedef struct {
    SelfPlay *play;
    Lobby *lobby;
    Rng rng;
    Evaluator evaluators[MAX_SEATS]; /* of the networks' seats, from their last turn */
} Table;

static float uniform(Rng *rng) { return (float)rng_below(rng, LUCK_STEPS) / LUCK_STEPS; }

static Example *examples_of(const SelfPlay *play, int seat) {
    return play->examples + seat * MAX_GAME_EXAMPLES;
}

static Example *last_example(const SelfPlay *play, int seat) {
    return examples_of(play, seat) + play->counts[seat] - 1;
}

/* What a learner's biases add to a step, in logits. They last the game, since the worth of a tier
 * or of a card shows only to a player who keeps to it for several turns. */
static float bias(const Table *table, int index, const Step *step) {
    const Entrant *entrant = &table->play->entrants[index];
    uint64_t seed = table->lobby->seats[index].seed;
    float logits = entrant->tier_bias * (step->moves[0].kind == ACT_UPGRADE);
    if (step->moves[0].kind == ACT_POWER) logits += entrant->power_bias;
    for (int i = 0; i < MAX_BOARD && step->board[i]; i++) {
        const Card *card = &table->lobby->patch->cards[step->board[i]];
        if (card->lobby_tribes & entrant->tribe) logits += entrant->tribe_bias;
        Rng of_card = rng_stream(seed, FIRST_CARD_STREAM + step->board[i]);
        float luck = uniform(&of_card);
        logits += entrant->card_bias * luck * luck * luck * luck;
    }
    return logits;
}

static const Step *explore(Table *table, int index, const Step *steps, int count,
                           const Step *best) {
    bool is_dealt = table->lobby->turn == 0 && table->play->entrants[index].is_dealt;
    if (is_dealt || uniform(&table->rng) < table->play->random_steps)
        return &steps[rng_below(&table->rng, count)];
    float players = table->lobby->alive, highest = -INFINITY;
    float places_per_logit = (players + best->value) * (-1 - best->value) / (players - 1);
    const Step *chosen = best;
    for (const Step *step = steps; step < steps + count; step++) {
        float luck = uniform(&table->rng);
        float logits = table->play->noise * luck * luck * luck + bias(table, index, step);
        float value = step->value + places_per_logit * logits;
        if (value > highest) chosen = step, highest = value;
    }
    return chosen;
}

static void add_example(Table *table, const Evaluator *evaluator, int index, int phase,
                        float regret) {
    SelfPlay *play = table->play;
    const Lobby *lobby = table->lobby;
    const Seat *seat = &lobby->seats[index];
    if (play->counts[index]) last_example(play, index)->adjustment += regret;
    play->counts[index] = min_int(play->counts[index] + 1, MAX_GAME_EXAMPLES);
    Example *example = last_example(play, index);
    *example = (Example){
        .players = lobby->alive, .turn = lobby->turn, .health = seat->health, .ended = seat->ready};
    gather_inputs(evaluator, lobby, index, seat->ready ? PHASE_ENDED : phase, &example->inputs);
}

static Evaluator *evaluator_in(Table *table, const Lobby *lobby, int index) {
    int scripts = 0;
    for (int other = 0; other < lobby->seat_count; other++)
        scripts += !lobby->seats[other].place && !table->play->entrants[other].network;
    follow_lobby(&table->evaluators[index], lobby, index, scripts);
    return &table->evaluators[index];
}

/* Of a seat whose turn is about to start, or whose game is over. */
static float value_at_start(Table *table, const Lobby *lobby, int index) {
    const Seat *seat = &lobby->seats[index];
    if (seat->place) return -(float)seat->place;
    return evaluate_seat(evaluator_in(table, lobby, index), lobby, index,
                         seat->choice_count ? PHASE_DISCOVERING : PHASE_SHOPPING);
}

/* The turns before must neither gain nor lose by it. */
static void change_build(Table *table, int index) {
    SelfPlay *play = table->play;
    float before = value_at_start(table, table->lobby, index);
    rebuild_warband(table->lobby, index, play->ratings, play->entrants[index].tribe, &table->rng);
    if (play->counts[index])
        last_example(play, index)->adjustment +=
            before - value_at_start(table, table->lobby, index);
}

static void play_turn(Table *table, int index) {
    Lobby *lobby = table->lobby;
    Seat *seat = &lobby->seats[index];
    const Entrant *entrant = &table->play->entrants[index];
    const CardRating *ratings = table->play->ratings;
    if (seat->ready) return;
    if (!entrant->network || lobby->turn < entrant->first_turn) {
        bg_play_bot_turn(lobby, index, ratings, entrant->bot, &table->rng);
        return;
    }
    if (entrant->health && lobby->turn == entrant->first_turn)
        seat->health = (int16_t)min_int(seat->health, entrant->health);
    table->evaluators[index] =
        evaluator_for(lobby, index, entrant->network, &(Search){.ratings = ratings});
    if (entrant->build_turn && lobby->turn == entrant->build_turn) change_build(table, index);
    Evaluator *evaluator = evaluator_in(table, lobby, index);
    while (!seat->ready) {
        Lobby imagined;
        Step steps[MAX_STEPS];
        imagine(&imagined, lobby, index, rng_next(&table->rng));
        int count = list_steps(evaluator, &imagined, SELLERS, steps);
        const Step *best = best_step(steps, count);
        const Step *step = entrant->learning ? explore(table, index, steps, count, best) : best;
        take_moves(lobby, index, ratings, step->moves, step->count);
        if (entrant->learning)
            add_example(table, evaluator, index, step->phase, best->value - step->value);
    }
}

/* Whoever meets the ghost still does. */
static void pair_at_random(Lobby *lobby, Rng *rng) {
    int paired[MAX_SEATS], count = 0;
    for (int i = 0; i < lobby->seat_count; i++) {
        const Seat *seat = &lobby->seats[i];
        if (!seat->place && seat->opponent != NO_SEAT && !lobby->seats[seat->opponent].place)
            paired[count++] = i;
    }
    rng_shuffle(rng, paired, count);
    for (int i = 0; i < count; i++) lobby->seats[paired[i]].opponent = (int8_t)paired[i ^ 1];
}

static void add_battle(Tally *tally, const Seat *seat, int players) {
    tally->battles++;
    tally->damage_dealt += (seat->last_result > 0) * seat->last_damage;
    tally->damage_taken += (seat->last_result < 0) * seat->last_damage;
    tally->lethal_losses += seat->health <= 0;
    tally->lethal_wins += players == 2 && seat->place == 1 && seat->health > 0;
}

/* Fights the whole round several times, mostly with other pairings. The mean of what each learner's
 * game is then worth is a far less noisy target than what the one real round leaves it. */
static void replay_round(Table *table, const bool *learning, float *expected) {
    const Lobby *lobby = table->lobby;
    Tally tallies[MAX_SEATS] = {0};
    for (int replay = 0; replay < REPLAYS; replay++) {
        Lobby next = *lobby;
        bg_reseed(&next, rng_next(&table->rng));
        if (replay % REPLAYS_PER_REAL_PAIRING) pair_at_random(&next, &table->rng);
        bg_finish_round(&next);
        for (int i = 0; i < lobby->seat_count; i++) {
            if (!learning[i]) continue;
            add_battle(&tallies[i], &next.seats[i], lobby->alive);
            expected[i] += value_at_start(table, &next, i) / REPLAYS;
        }
    }
    for (int i = 0; i < lobby->seat_count; i++) {
        if (!learning[i]) continue;
        Example *examples = examples_of(table->play, i);
        for (int at = table->play->counts[i] - 1; at >= 0 && examples[at].turn == lobby->turn;
             at--) {
            examples[at].score = battle_score(&tallies[i]) / SCORE_PER_UNIT;
            examples[at].death = (float)tallies[i].lethal_losses / REPLAYS;
            examples[at].victory = (float)tallies[i].lethal_wins / REPLAYS;
        }
    }
}

static void play_round(Table *table) {
    Lobby *lobby = table->lobby;
    SelfPlay *play = table->play;
    bool learning[MAX_SEATS], is_replayed = false;
    float expected[MAX_SEATS] = {0};
    int seats = lobby->seat_count;
    for (int i = 0; i < seats; i++) play_turn(table, i);
    if (play->warbands && lobby->turn > 0 && lobby->turn <= OPPONENT_TURNS)
        add_opponents(play->warbands, lobby, MAX_SEATS);
    for (int i = 0; i < seats; i++)
        is_replayed |= learning[i] = play->counts[i] && !lobby->seats[i].place && lobby->turn > 0;
    if (is_replayed) replay_round(table, learning, expected);
    bg_finish_round(lobby);
    for (int i = 0; i < seats; i++)
        if (learning[i])
            last_example(play, i)->adjustment += expected[i] - value_at_start(table, lobby, i);
}

void bg_self_play(Lobby *lobby, SelfPlay *play, uint64_t seed) {
    Table table = {.play = play, .lobby = lobby, .rng = rng_stream(seed, PLAY_STREAM)};
    memset(play->counts, 0, sizeof play->counts);
    while (!lobby->over) play_round(&table);
}
