/* Lobbies in which the network plays by itself, one step at a time, to make examples. */
#include <math.h>
#include <stdlib.h>

#include "judgement.h"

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
} Notebook;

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

static float test_in_battle(Notebook *notebook, const Lobby *lobby, const Seat *seat) {
    Search search = {.gallery = notebook->practice->gallery};
    Tally tally = {0};
    for (int i = 0; i < TEST_BATTLES; i++)
        bg_simulate(lobby->patch, seat, sample_opponent(&search, lobby->turn, &notebook->rng),
                    lobby->tribes, 1, &notebook->rng, &tally);
    return battle_score(&tally) / SCORE_PER_UNIT;
}

static void note_state(Notebook *notebook, const Judge *judge, const Lobby *lobby, int phase,
                       Decision decision) {
    const Seat *seat = &lobby->seats[decision.seat];
    if (notebook->count == notebook->capacity) return;
    Example *example = &notebook->examples[notebook->count];
    gather_inputs(judge, lobby, decision.seat, seat->ready ? PHASE_ENDED : phase, &example->inputs);
    example->fought = seat->ready && lobby->turn > 0;
    if (example->fought) example->targets[OUTPUT_BATTLE] = test_in_battle(notebook, lobby, seat);
    notebook->decisions[notebook->count++] = decision;
}

static void play_turn(Notebook *notebook, Lobby *lobby, int seat) {
    const Practice *practice = notebook->practice;
    Judge judge = judge_for(lobby, seat, practice->network, practice->lore, practice->gallery);
    bool delegated = happens(&notebook->rng, practice->expert_turns);
    while (!lobby->seats[seat].ready) {
        Lobby imagined;
        Step steps[MAX_STEPS];
        imagine(&imagined, lobby, seat, rng_next(&notebook->rng));
        int count = list_steps(&judge, &imagined, SELLERS, steps);
        /* Heroes are taken at random, so that it learns to play them all. */
        bool wild = lobby->turn == 0 || happens(&notebook->rng, WILD_STEPS);
        const Step *step = wild ? &steps[rng_below(&notebook->rng, count)]
                                : nearly_best_step(steps, count, practice->noise, &notebook->rng);
        if (delegated) bg_play_bot_turn(lobby, seat, practice->lore, BOT_EXPERT, NULL);
        else take_moves(lobby, seat, practice->lore, step->moves, step->count);
        note_state(notebook, &judge, lobby, step->phase,
                   (Decision){seat, best_step(steps, count)->value, step->value, delegated});
    }
}

/* Lambda-returns, corrected by what the seat gave up where it did not take its best step. */
static void write_targets(const Notebook *notebook, const Lobby *lobby) {
    float returns[MAX_SEATS];
    for (int seat = 0; seat < MAX_SEATS; seat++) returns[seat] = -(float)lobby->seats[seat].place;
    for (int i = notebook->count - 1; i >= 0; i--) {
        Decision decision = notebook->decisions[i];
        float *later = &returns[decision.seat];
        float trace = decision.delegated ? 0 : notebook->practice->trace;
        notebook->examples[i].targets[OUTPUT_PLACE] = (*later + MIDDLE_PLACE) / PLACES_PER_UNIT;
        *later = fminf(-0.5f,
                       fmaxf(-MAX_SEATS - 0.5f, decision.best + trace * (*later - decision.taken)));
    }
}

int bg_practise(const Patch *patch, const Practice *practice, uint64_t seed, Example *examples,
                int capacity, double *places) {
    Notebook notebook = {practice, examples, malloc((size_t)capacity * sizeof(Decision)),
                         0,        capacity, rng_stream(seed, MAX_SEATS + 1)};
    if (!notebook.decisions) return -1;
    Lobby lobby;
    /* Some lobbies have no heroes, as typed positions and six-turn games may have none. */
    int heroes = rng_below(&notebook.rng, 10) ? MAX_CHOICES : 0;
    bg_start_lobby(&lobby, patch, (LobbyOptions){MAX_SEATS, (uint8_t)heroes, 0, 30}, seed);
    for (; !lobby.over; bg_finish_round(&lobby)) {
        for (int seat = 0; seat < MAX_SEATS; seat++) {
            if (seat < practice->learners) play_turn(&notebook, &lobby, seat);
            else bg_play_bot_turn(&lobby, seat, practice->lore, BOT_EXPERT, NULL);
        }
    }
    write_targets(&notebook, &lobby);
    for (int seat = 0; seat < practice->learners; seat++) *places += lobby.seats[seat].place;
    free(notebook.decisions);
    return notebook.count;
}
