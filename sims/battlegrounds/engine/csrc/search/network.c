/* The value network's arithmetic. Sums run in one fixed order, so every processor agrees. */
#include "evaluation.h"

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define WIDE_WHERE_POSSIBLE __attribute__((target_clones("avx2", "default")))
#else
#define WIDE_WHERE_POSSIBLE
#endif
#define INLINE static inline __attribute__((always_inline))

_Static_assert(MINION_ROWS == PLAIN_MINION_ROWS + MINION_ROLES * MAX_VALUED_CARDS, "minion rows");
_Static_assert(SEAT_ROWS == PLAIN_SEAT_ROWS + SEAT_ROLES * MAX_VALUED_CARDS, "seat rows");

typedef struct {
    float minions[MAX_BOARD][MINION_WIDTH], pooled[MINION_WIDTH];
    float first[FIRST_WIDTH], second[SECOND_WIDTH];
} Layers;

INLINE void add_scaled(float *restrict sum, const float *restrict row, float scale, int width) {
#pragma GCC unroll 16
    for (int i = 0; i < width; i++) sum[i] += scale * row[i];
}

INLINE void rectify(float *restrict to, const float *restrict from, int width) {
    for (int i = 0; i < width; i++) to[i] = from[i] > 0 ? from[i] : 0;
}

INLINE float dot(const float *restrict left, const float *restrict right, int width) {
    float lanes[8] = {0}, sum = 0;
    for (int i = 0; i < width; i += 8)
        for (int lane = 0; lane < 8; lane++) lanes[lane] += left[i + lane] * right[i + lane];
    for (int lane = 0; lane < 8; lane++) sum += lanes[lane];
    return sum;
}

INLINE float value_of(Input input) { return (float)input.value / INPUT_UNIT; }

INLINE void forward(const Network *network, const Inputs *inputs, Layers *layers, float *outputs) {
    memset(layers->pooled, 0, sizeof layers->pooled);
    for (int m = 0; m < inputs->board_count; m++) {
        float sum[MINION_WIDTH] = {0};
        for (int i = 0; i < inputs->minion_counts[m]; i++) {
            Input input = inputs->minions[m][i];
            add_scaled(sum, network->minion[input.row], value_of(input), MINION_WIDTH);
        }
        rectify(layers->minions[m], sum, MINION_WIDTH);
        add_scaled(layers->pooled, layers->minions[m], 1.0f / MAX_BOARD, MINION_WIDTH);
    }
    float first[FIRST_WIDTH] = {0}, second[SECOND_WIDTH];
    for (int i = 0; i < inputs->seat_count; i++)
        add_scaled(first, network->seat[inputs->seat[i].row], value_of(inputs->seat[i]),
                   FIRST_WIDTH);
    for (int i = 0; i < MINION_WIDTH; i++)
        add_scaled(first, network->first[i], layers->pooled[i], FIRST_WIDTH);
    rectify(layers->first, first, FIRST_WIDTH);
    memcpy(second, network->second_bias, sizeof second);
    for (int i = 0; i < FIRST_WIDTH; i++)
        add_scaled(second, network->second[i], layers->first[i], SECOND_WIDTH);
    rectify(layers->second, second, SECOND_WIDTH);
    for (int i = 0; i < OUTPUT_COUNT; i++)
        outputs[i] = dot(network->output[i], layers->second, SECOND_WIDTH);
}

WIDE_WHERE_POSSIBLE
static void predict(const Network *network, const Inputs *inputs, float *outputs) {
    Layers layers;
    forward(network, inputs, &layers, outputs);
}

void run_network(const Network *network, const Inputs *inputs, float *outputs) {
    predict(network, inputs, outputs);
}

WIDE_WHERE_POSSIBLE
static void learn(const Network *network, const Example *example, Network *gradient,
                  double *squared_errors) {
    const Inputs *inputs = &example->inputs;
    Layers layers;
    float outputs[OUTPUT_COUNT], second[SECOND_WIDTH] = {0}, first[FIRST_WIDTH] = {0};
    forward(network, inputs, &layers, outputs);
    for (int i = 0; i < (example->fought ? OUTPUT_COUNT : 1); i++) {
        float error = outputs[i] - example->targets[i];
        squared_errors[i] += error * error;
        add_scaled(gradient->output[i], layers.second, error, SECOND_WIDTH);
        add_scaled(second, network->output[i], error, SECOND_WIDTH);
    }
    for (int i = 0; i < SECOND_WIDTH; i++) second[i] = layers.second[i] > 0 ? second[i] : 0;
    add_scaled(gradient->second_bias, second, 1, SECOND_WIDTH);
    for (int i = 0; i < FIRST_WIDTH; i++) {
        if (layers.first[i] == 0) continue;
        add_scaled(gradient->second[i], second, layers.first[i], SECOND_WIDTH);
        first[i] = dot(network->second[i], second, SECOND_WIDTH);
    }
    for (int i = 0; i < inputs->seat_count; i++)
        add_scaled(gradient->seat[inputs->seat[i].row], first, value_of(inputs->seat[i]),
                   FIRST_WIDTH);
    float pooled[MINION_WIDTH], minion[MINION_WIDTH];
    for (int i = 0; i < MINION_WIDTH; i++) {
        add_scaled(gradient->first[i], first, layers.pooled[i], FIRST_WIDTH);
        pooled[i] = dot(network->first[i], first, FIRST_WIDTH) / MAX_BOARD;
    }
    for (int m = 0; m < inputs->board_count; m++) {
        for (int i = 0; i < MINION_WIDTH; i++) minion[i] = pooled[i] * (layers.minions[m][i] > 0);
        for (int i = 0; i < inputs->minion_counts[m]; i++) {
            Input input = inputs->minions[m][i];
            add_scaled(gradient->minion[input.row], minion, value_of(input), MINION_WIDTH);
        }
    }
}

void bg_add_gradient(const Network *network, const Example *examples, const int64_t *chosen,
                     int count, Network *gradient, double *squared_errors) {
    for (int i = 0; i < count; i++) learn(network, &examples[chosen[i]], gradient, squared_errors);
}
