/* Lobbies in which the network plays by itself, one step at a time, to make examples. */
#include <math.h>
#include <stdlib.h>

#include "evaluation.h"

enum { SELLERS = 2, TEST_BATTLES = 6 };
static const float WILD_STEPS = 0.004f;

/* What turns an example's successor into its target. */
typedef struct {
    int seat;
    float best, taken; /* the values of the best step that the seat had, and of the one it took */
    bool delegated;    /* the expert played instead */
} Decision;

typedef struct {
    const Practice *practice;
    Example *examples;
    Decision *decisions;
    int count, capacity;
    Rng rng;
} ExampleBuffer;

static bool happens(Rng *rng, float probability) {
    return (float)rng_below(rng, 1 << 20) < probability * (1 << 20);
}

static const Step *nearly_best_step(const Step *steps, int count, float noise, Rng *rng) {
    const Step *chosen = steps;
    float highest = -INFINITY;
    for (const Step *step = steps; step < steps + count; step++) {
        float luck = (float)rng_below(rng, 1024) / 1024;
        float value = step->value + noise * luck * luck * luck;
        if (value > highest) chosen = step, highest = value;
    }
    return chosen;
}

static float test_in_battle(ExampleBuffer *buffer, const Lobby *lobby, const Seat *seat) {
    Search search = {.opponents = buffer->practice->opponents};
    Tally tally = {0};
    for (int i = 0; i < TEST_BATTLES; i++)
        bg_simulate(lobby->patch, seat, sample_opponent(&search, lobby->turn, &buffer->rng),
                    lobby->tribes, 1, &buffer->rng, &tally);
    return battle_score(&tally) / SCORE_PER_UNIT;
}

static void note_state(ExampleBuffer *buffer, const Evaluator *evaluator, const Lobby *lobby,
                       int phase, Decision decision) {
    const Seat *seat = &lobby->seats[decision.seat];
    if (buffer->count == buffer->capacity) return;
    Example *example = &buffer->examples[buffer->count];
    gather_inputs(evaluator, lobby, decision.seat, seat->ready ? PHASE_ENDED : phase,
                  &example->inputs);
    example->fought = seat->ready && lobby->turn > 0;
    if (example->fought) example->targets[OUTPUT_BATTLE] = test_in_battle(buffer, lobby, seat);
    buffer->decisions[buffer->count++] = decision;
}

static void play_turn(ExampleBuffer *buffer, Lobby *lobby, int seat) {
    const Practice *practice = buffer->practice;
    Evaluator evaluator =
        evaluator_for(lobby, seat, practice->network, practice->ratings, practice->opponents);
    bool delegated = happens(&buffer->rng, practice->expert_turns);
    while (!lobby->seats[seat].ready) {
        Lobby imagined;
        Step steps[MAX_STEPS];
        imagine(&imagined, lobby, seat, rng_next(&buffer->rng));
        int count = list_steps(&evaluator, &imagined, SELLERS, steps);
        /* Heroes are taken at random, so that it learns to play them all. */
        bool wild = lobby->turn == 0 || happens(&buffer->rng, WILD_STEPS);
        const Step *step = wild ? &steps[rng_below(&buffer->rng, count)]
                                : nearly_best_step(steps, count, practice->noise, &buffer->rng);
        if (delegated) bg_play_bot_turn(lobby, seat, practice->ratings, BOT_EXPERT, NULL);
        else take_moves(lobby, seat, practice->ratings, step->moves, step->count);
        note_state(buffer, &evaluator, lobby, step->phase,
                   (Decision){seat, best_step(steps, count)->value, step->value, delegated});
    }
}

/* Lambda-returns, corrected by what the seat gave up where it did not take its best step. */
static void write_targets(const ExampleBuffer *buffer, const Lobby *lobby) {
    float returns[MAX_SEATS];
    for (int seat = 0; seat < MAX_SEATS; seat++) returns[seat] = -(float)lobby->seats[seat].place;
    for (int i = buffer->count - 1; i >= 0; i--) {
        Decision decision = buffer->decisions[i];
        float *later = &returns[decision.seat];
        float trace = decision.delegated ? 0 : buffer->practice->trace;
        buffer->examples[i].targets[OUTPUT_PLACE] = (*later + MIDDLE_PLACE) / PLACES_PER_UNIT;
        *later = fminf(-0.5f,
                       fmaxf(-MAX_SEATS - 0.5f, decision.best + trace * (*later - decision.taken)));
    }
}

int bg_practise(const Patch *patch, const Practice *practice, uint64_t seed, Example *examples,
                int capacity, double *places) {
    ExampleBuffer buffer = {practice, examples, malloc((size_t)capacity * sizeof(Decision)),
                            0,        capacity, rng_stream(seed, MAX_SEATS + 1)};
    if (!buffer.decisions) return -1;
    Lobby lobby;
    /* Some lobbies have no heroes, as typed positions and six-turn games may have none. */
    int heroes = rng_below(&buffer.rng, 10) ? MAX_CHOICES : 0;
    bg_start_lobby(&lobby, patch, (LobbyOptions){MAX_SEATS, (uint8_t)heroes, 0, 30}, seed);
    for (; !lobby.over; bg_finish_round(&lobby)) {
        for (int seat = 0; seat < MAX_SEATS; seat++) {
            if (seat < practice->learners) play_turn(&buffer, &lobby, seat);
            else bg_play_bot_turn(&lobby, seat, practice->ratings, BOT_EXPERT, NULL);
        }
    }
    write_targets(&buffer, &lobby);
    for (int seat = 0; seat < practice->learners; seat++) *places += lobby.seats[seat].place;
    free(buffer.decisions);
    return buffer.count;
}
