/* Determinization: an imagined lobby of one seat, without the real game's hidden information. */
#pragma once
#include <string.h>

#include "include/search.h"
#include "players/players.h"

enum { SOLO_SIZE = offsetof(Lobby, seats) + sizeof(Seat) };

/* An imagined lobby at rest, without its seven unused seats. */
typedef struct {
    unsigned char bytes[SOLO_SIZE];
} SoloLobby;

static inline void save_solo(SoloLobby *solo, const Lobby *lobby) {
    memcpy(solo, lobby, SOLO_SIZE);
}
static inline void load_solo(Lobby *lobby, const SoloLobby *solo) {
    memcpy(lobby, solo, SOLO_SIZE);
}

void imagine(Lobby *imagined, const Lobby *real, int seat, uint64_t seed);
const Seat *sample_opponent(const Search *search, int turn, Rng *rng);
uint64_t unordered_key(const Seat *seat, bool with_tavern);
uint64_t battle_key(const Seat *seat);
double read_clock(void);
