/* Lobbies in which networks play without search, each taking the step that it values most. */
#include "include/self_play.h"

#include <math.h>

#include "evaluation.h"

enum { SELLERS = 2, REPLAYS = 8, PLAY_STREAM = MAX_SEATS + 1, LUCK_STEPS = 1024 };
enum { FIRST_CARD_STREAM = 1024 }; /* clear of the streams of a seat's turns */

typedef struct {
    SelfPlay *play;
    Lobby *lobby;
    Rng rng;
} Table;

/* A learner's turn that has ended, until its battle is known. */
typedef struct {
    Evaluator evaluator; /* for the next turn */
    Lobby next;          /* the seat alone, roughly as that turn will find it */
    int health;
    float expected; /* the mean of value_after over the replays */
} Forecast;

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
    /* A hero is dealt, not chosen, so that every one is learned. */
    if (table->lobby->turn == 0 || uniform(&table->rng) < table->play->random_steps)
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

static bool is_scripted(const Table *table, int index) {
    return !table->play->entrants[index].network;
}

static Evaluator evaluator_at(const Table *table, int index) {
    const Lobby *lobby = table->lobby;
    Evaluator evaluator = evaluator_for(lobby, index, table->play->entrants[index].network,
                                        &(Search){.ratings = table->play->ratings});
    int scripts = 0;
    for (int other = 0; other < lobby->seat_count; other++)
        scripts += !lobby->seats[other].place && is_scripted(table, other);
    count_scripts(&evaluator, lobby, index, scripts);
    return evaluator;
}

static float value_now(const Table *table, const Evaluator *evaluator, int index) {
    Lobby imagined;
    imagine(&imagined, table->lobby, index, 0);
    return evaluate_state(evaluator, &imagined, PHASE_REFRESHED);
}

/* The turns before must neither gain nor lose by it. */
static void change_build(Table *table, const Evaluator *evaluator, int index) {
    SelfPlay *play = table->play;
    float before = value_now(table, evaluator, index);
    rebuild_warband(table->lobby, index, play->ratings, play->entrants[index].tribe, &table->rng);
    if (play->counts[index])
        last_example(play, index)->adjustment += before - value_now(table, evaluator, index);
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
    Evaluator evaluator = evaluator_at(table, index);
    if (entrant->build_turn && lobby->turn == entrant->build_turn)
        change_build(table, &evaluator, index);
    while (!seat->ready) {
        Lobby imagined;
        Step steps[MAX_STEPS];
        imagine(&imagined, lobby, index, rng_next(&table->rng));
        rebase_evaluator(&evaluator, &imagined, 0);
        int count = list_steps(&evaluator, &imagined, SELLERS, steps);
        const Step *best = best_step(steps, count);
        const Step *step = entrant->learning ? explore(table, index, steps, count, best) : best;
        take_moves(lobby, index, ratings, step->moves, step->count);
        if (entrant->learning)
            add_example(table, &evaluator, index, step->phase, best->value - step->value);
    }
}

/* What the seat's game is worth after a battle with this result, which is as of bg_battle. */
static float value_after(Forecast *forecast, int result) {
    const Standings *standings = &forecast->evaluator.standings;
    if (standings->players == 2 && result >= standings->next_health) return -1;
    Seat *seat = forecast->next.seats;
    seat->health = (int16_t)(forecast->health + (seat->immune ? 0 : min_int(result, 0)));
    return evaluate_state(&forecast->evaluator, &forecast->next, PHASE_REFRESHED);
}

static const Seat *any_opponent(Table *table, int index) {
    for (;;) {
        int other = rng_below(&table->rng, table->lobby->seat_count);
        if (other != index && !table->lobby->seats[other].place) return &table->lobby->seats[other];
    }
}

static void look_ahead(Table *table, int index, Forecast *forecast) {
    Lobby *lobby = table->lobby, *next = &forecast->next;
    lobby->turn++;
    forecast->evaluator = evaluator_at(table, index);
    memcpy(next, lobby, offsetof(Lobby, seats));
    lobby->turn--;
    next->seats[0] = lobby->seats[index];
    next->seats[0].gold = (int16_t)min_int(next->seats[0].turn_gold + 1, lobby->patch->max_gold);
    next->seats[0].power_used = 0;
    forecast->health = next->seats[0].health;
}

/* Fights the coming battle several times, half of them against other players who might have been
 * drawn. The mean result is a far less noisy target than the one battle that counts. */
static void replay_battle(Table *table, int index, Forecast *forecast) {
    const Lobby *lobby = table->lobby;
    const Seat *seat = &lobby->seats[index], *drawn = &lobby->seats[seat->opponent];
    look_ahead(table, index, forecast);
    float unhurt = value_after(forecast, 0);
    Tally tally = {0};
    forecast->expected = 0;
    for (int i = 0; i < REPLAYS; i++) {
        const Seat *opponent = i % 2 || drawn->place ? drawn : any_opponent(table, index);
        int64_t before = tally.damage_dealt - tally.damage_taken;
        bg_simulate(lobby->patch, seat, opponent, lobby->tribes, 1, &table->rng, &tally);
        int result = (int)(tally.damage_dealt - tally.damage_taken - before);
        bool decides = result < 0 || lobby->alive == 2;
        forecast->expected += (decides ? value_after(forecast, result) : unhurt) / REPLAYS;
    }
    Example *examples = examples_of(table->play, index);
    for (int i = table->play->counts[index] - 1; i >= 0 && examples[i].turn == lobby->turn; i--) {
        examples[i].score = battle_score(&tally) / SCORE_PER_UNIT;
        examples[i].death = (float)tally.lethal_losses / REPLAYS;
        examples[i].victory = lobby->alive == 2 ? (float)tally.lethal_wins / REPLAYS : 0;
    }
}

static void play_round(Table *table) {
    Lobby *lobby = table->lobby;
    SelfPlay *play = table->play;
    Forecast forecasts[MAX_SEATS];
    bool replayed[MAX_SEATS];
    int seats = lobby->seat_count;
    for (int i = 0; i < seats; i++) play_turn(table, i);
    if (play->warbands && lobby->turn > 0 && lobby->turn <= OPPONENT_TURNS)
        add_opponents(play->warbands, lobby);
    for (int i = 0; i < seats; i++) {
        const Seat *seat = &lobby->seats[i];
        replayed[i] = play->counts[i] && !seat->place && seat->opponent != NO_SEAT;
        if (replayed[i]) replay_battle(table, i, &forecasts[i]);
    }
    bg_fight_round(lobby);
    for (int i = 0; i < seats; i++) {
        if (!replayed[i]) continue;
        int result = lobby->seats[i].last_result * lobby->seats[i].last_damage;
        last_example(play, i)->adjustment +=
            forecasts[i].expected - value_after(&forecasts[i], result);
    }
    bg_begin_turn(lobby);
}

void bg_self_play(Lobby *lobby, SelfPlay *play, uint64_t seed) {
    Table table = {play, lobby, rng_stream(seed, PLAY_STREAM)};
    memset(play->counts, 0, sizeof play->counts);
    while (!lobby->over) play_round(&table);
}
