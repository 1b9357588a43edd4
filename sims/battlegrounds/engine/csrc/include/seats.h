/* The environment's words and features at any seat, for a lobby whose seats all have players. */
#pragma once
#include "episode.h"
#pragma GCC visibility push(default)

/* `features` and `values` must come zeroed, and `legal` filled with -1. */
void bg_observe_seat(const Setup *setup, const Lobby *lobby, int seat,
                     const UnfinishedMove *unfinished, int32_t *features, float *values,
                     int32_t *legal);
/* An action that is not legal changes nothing. */
void bg_step_seat(const Setup *setup, Lobby *lobby, int seat, UnfinishedMove *unfinished,
                  int64_t action);

#pragma GCC visibility pop
