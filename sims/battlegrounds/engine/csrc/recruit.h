/* The recruit phase. Here a Game's first side is the acting seat, and its second side is empty. */
#pragma once
#include "game.h"

/* pool.c */
void fill_pool(Lobby *lobby);
bool draw_offer(Lobby *lobby, Rng *rng, int tier, Minion *offer);

/* seat.c */
Side *open_seat(Game *game, Lobby *lobby, Seat *seat);
void close_seat(Game *game);
void drop_expired(Side *side);
void remove_at(Minion *minions, uint8_t *count, int index);
Minion *add_to_hand(Lobby *lobby, Seat *seat, Minion *card);
Minion *receive(Game *game, Side *side, Minion *card);
void install(Game *game, Side *side, int card);
void gain_gold(const Patch *patch, Seat *seat, int gold);
void damage_hero(Game *game, Side *side, int damage);

/* tavern.c */
void welcome_offer(Game *game, Minion *offer);
Minion *add_offer(Game *game, Minion *offer);
void clear_tavern(Lobby *lobby, Seat *seat, uint32_t kept_keywords);
int tavern_size(const Patch *patch, const Seat *seat);
void fill_tavern(Game *game);
void wake_dormant(Lobby *lobby, Seat *seat);

/* choices.c */
void queue_discovery(Seat *seat, Pending plan);
void show_next_discovery(Game *game);
void show_wager(Game *game);
void choose(Game *game, int index);

/* triples.c */
void strip_auras(Minion *minion);
void absorb(const Patch *patch, Minion *host, const Minion *part);
void gild(const Patch *patch, Minion *minion);
void combine_triples(Game *game);

/* pairing.c */
void pair_seats(Lobby *lobby);
