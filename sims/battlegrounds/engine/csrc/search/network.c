/* The value network's arithmetic. Sums run in one fixed order, so every processor agrees. */
#ifdef __clang__ /* GCC fuses no multiplication with an addition in standard C */
#pragma STDC FP_CONTRACT OFF
#endif
#include "evaluation.h"

#define INLINE static inline __attribute__((always_inline))

enum { LANES = 8, WIDE_LANES = 16, MAX_TERMS = SEAT_INPUTS + MAX_CARD_INPUTS };
typedef float Vector __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));
typedef float WideVector
    __attribute__((vector_size(WIDE_LANES * sizeof(float)), aligned(4), may_alias));

_Static_assert(SEAT_WIDTH == FIRST_WIDTH + MINION_WIDTH, "the seat's layer has two parts");
_Static_assert((int)FIRST_WIDTH < MAX_TERMS, "a layer's terms must fit");

/* Rows of weights to add up. Most inputs and units are 0, and add no row. */
typedef struct {
    const float *rows[MAX_TERMS + 1];
    float scales[MAX_TERMS + 1];
} Terms;

/* Returns the new count. It has no branch, as none could be predicted. */
INLINE int add_term(Terms *terms, int count, const float *row, float scale, bool wanted) {
    terms->rows[count] = row;
    terms->scales[count] = scale;
    return count + wanted;
}

INLINE int add_input(Terms *terms, int count, const float *row, int input) {
    return add_term(terms, count, row, (float)input * (1.0f / INPUT_UNIT), input != 0);
}

/* Adds up a block of at most `registers` vectors at a time, so that the sums stay in registers. */
#define SUM_IN_BLOCKS(Type, lanes, registers)                                                      \
    const int vectors = min_int(width / lanes, registers);                                         \
    for (int first = 0; first < width; first += registers * lanes) {                               \
        Type sums[registers];                                                                      \
        _Pragma("GCC unroll 12") for (int i = 0; i < vectors; i++) sums[i] =                       \
            ((const Type *)(start + first))[i];                                                    \
        for (int term = 0; term < count; term++) {                                                 \
            const Type *row = (const Type *)(terms->rows[term] + first);                           \
            float scale = terms->scales[term];                                                     \
            _Pragma("GCC unroll 12") for (int i = 0; i < vectors; i++) sums[i] += scale * row[i];  \
        }                                                                                          \
        _Pragma("GCC unroll 12") for (int i = 0; i < vectors; i++)((Type *)(to + first))[i] =      \
            sums[i];                                                                               \
    }

INLINE void sum_terms(float *to, const float *start, const Terms *terms, int count, int width,
                      bool wide) {
    if (wide) {
        SUM_IN_BLOCKS(WideVector, WIDE_LANES, 12)
    } else {
        SUM_IN_BLOCKS(Vector, LANES, 8)
    }
}

INLINE int add_changes(Terms *terms, const Network *network, const int16_t *before,
                       const int16_t *inputs) {
    int count = 0;
    for (int group = 0; group < SEAT_INPUTS; group += 4) {
        if (!memcmp(before + group, inputs + group, 4 * sizeof *inputs)) continue;
        for (int i = group; i < group + 4; i++)
            count = add_input(terms, count, network->seat[i], inputs[i] - before[i]);
    }
    return count;
}

INLINE void pool_minions(const Network *network, const Inputs *inputs, float *context,
                         float *restrict pooled, bool wide) {
    Terms terms;
    int size = 0;
    while (size < MAX_BOARD && inputs->board[size])
        size = add_term(&terms, size, network->minion_cards[ROLE_COMPANY][inputs->board[size]], 1,
                        true);
    sum_terms(context, context, &terms, size, MINION_WIDTH, wide);
    for (int m = 0; m < size; m++) {
        const int16_t *own = inputs->minions[m];
        int card = inputs->board[m];
        int count = add_input(&terms, 0, network->minion_cards[ROLE_ITSELF][card], INPUT_UNIT);
        count = add_input(&terms, count, network->minion_cards[ROLE_WITH_FRIENDS][card],
                          own[FRIENDS_INPUT]);
        for (int i = 0; i < MINION_INPUTS; i++)
            count = add_input(&terms, count, network->minion[i], own[i]);
        float units[MINION_WIDTH];
        sum_terms(units, context, &terms, count, MINION_WIDTH, wide);
        for (int i = 0; i < MINION_WIDTH; i++)
            pooled[i] += 0.5f / MAX_BOARD * (units[i] + __builtin_fabsf(units[i]));
    }
}

INLINE void predict(const Network *network, const Baseline *baseline, const Inputs *inputs,
                    float *outputs, bool wide) {
    Terms terms;
    float first[SEAT_WIDTH], pooled[MINION_WIDTH] = {0}, second[SECOND_WIDTH];
    int count = add_changes(&terms, network, baseline->inputs, inputs->seat);
    for (int i = 0; i < inputs->card_count; i++) {
        int role = inputs->card_rows[i] / MAX_VALUED_CARDS;
        int card = inputs->card_rows[i] % MAX_VALUED_CARDS;
        count = add_input(&terms, count, network->seat_cards[role][card], inputs->card_values[i]);
    }
    sum_terms(first, baseline->sums, &terms, count, SEAT_WIDTH, wide);
    pool_minions(network, inputs, first + FIRST_WIDTH, pooled, wide);

    count = 0;
    for (int i = 0; i < MINION_WIDTH; i++)
        count = add_term(&terms, count, network->first[i], pooled[i], pooled[i] > 0);
    sum_terms(first, first, &terms, count, FIRST_WIDTH, wide);
    count = 0;
    for (int i = 0; i < FIRST_WIDTH; i++)
        count = add_term(&terms, count, network->second[i], first[i], first[i] > 0);
    sum_terms(second, network->second_bias, &terms, count, SECOND_WIDTH, wide);

    for (int i = 0; i < SECOND_WIDTH; i++)
        second[i] = 0.5f * (second[i] + __builtin_fabsf(second[i]));
    for (int output = 0; output < OUTPUT_COUNT; output++) {
        Vector lanes = {0};
        for (int i = 0; i < SECOND_WIDTH; i += LANES)
            lanes += *(const Vector *)(network->output[output] + i) * *(const Vector *)(second + i);
        outputs[output] = 0;
        for (int lane = 0; lane < LANES; lane++) outputs[output] += lanes[lane];
    }
}

#if defined(__x86_64__)
__attribute__((target("avx512f,avx512bw,avx512vl"))) static void
predict_with_avx512(const Network *network, const Baseline *baseline, const Inputs *inputs,
                    float *outputs) {
    predict(network, baseline, inputs, outputs, true);
}

__attribute__((target("avx2"))) static void predict_with_avx2(const Network *network,
                                                              const Baseline *baseline,
                                                              const Inputs *inputs,
                                                              float *outputs) {
    predict(network, baseline, inputs, outputs, false);
}
#endif

void run_network(const Network *network, const Baseline *baseline, const Inputs *inputs,
                 float *outputs) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
        predict_with_avx512(network, baseline, inputs, outputs);
    else if (__builtin_cpu_supports("avx2")) predict_with_avx2(network, baseline, inputs, outputs);
    else
#endif
        predict(network, baseline, inputs, outputs, false);
}

void move_baseline(const Network *network, Baseline *baseline, const Inputs *inputs) {
    Terms terms;
    int count = add_changes(&terms, network, baseline->inputs, inputs->seat);
    sum_terms(baseline->sums, baseline->sums, &terms, count, SEAT_WIDTH, false);
    memcpy(baseline->inputs, inputs->seat, sizeof inputs->seat);
}

void bg_run_network(const Network *network, const char *inputs, int64_t count, int64_t stride,
                    float *outputs) {
    const Baseline empty = {0};
    for (int64_t i = 0; i < count; i++)
        run_network(network, &empty, (const Inputs *)(inputs + i * stride),
                    outputs + i * OUTPUT_COUNT);
}
