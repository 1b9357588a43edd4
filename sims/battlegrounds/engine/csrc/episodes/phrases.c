/* Engine actions as phrases of words. No phrase is the start of another. */
#include <string.h>

#include "players/players.h"

static void add(Phrase *phrase, int verb, int index) {
    phrase->words[phrase->length++] = verb * FAMILY_SIZE + index;
}

/* Names a card, and then which copy if there are several. Off the board, equal copies are one. */
static void add_card(Phrase *phrase, int verb, const Minion *cards, int count, int index,
                     bool on_board) {
    const Minion *card = &cards[index];
    add(phrase, verb, card->card);
    int copies = 0, smaller = 0;
    for (int i = 0; i < count; i++) {
        if (cards[i].card != card->card || (!on_board && is_repeat(cards, i))) continue;
        int excess = stats_of(card) - stats_of(&cards[i]);
        copies++;
        smaller += excess > 0 || (excess == 0 && i < index);
    }
    if (copies > 1) add(phrase, VERB_COPY, smaller);
}

static void add_target(Phrase *phrase, const Seat *seat, int target) {
    if (target >= TAVERN_TARGET)
        add_card(phrase, VERB_TARGET_OFFER, seat->tavern, seat->tavern_count,
                 target - TAVERN_TARGET, true);
    else if (target != NO_TARGET)
        add_card(phrase, VERB_TARGET, seat->board, seat->board_count, target, true);
}

Phrase spell_action(const Lobby *lobby, int index, Action action) {
    const Seat *seat = &lobby->seats[index];
    int source = action.source;
    Phrase phrase = {0};
    switch (action.kind) {
    case ACT_BUY:
        add_card(&phrase, VERB_BUY + min_int(2, copies_held(seat, seat->tavern[source].card)),
                 seat->tavern, seat->tavern_count, source, false);
        break;
    case ACT_SELL:
        if (source == smallest_minion(seat))
            add(&phrase, VERB_SELL_SMALLEST, seat->board[source].card);
        else add_card(&phrase, VERB_SELL, seat->board, seat->board_count, source, true);
        break;
    case ACT_PLAY:
        add_card(&phrase, VERB_PLAY, seat->hand, seat->hand_count, source, false);
        if (position_matters(lobby->patch, seat->hand[source].card))
            add(&phrase, VERB_POSITION, action.position);
        break;
    case ACT_MAGNETISE:
        add_card(&phrase, VERB_MAGNETISE, seat->hand, seat->hand_count, source, false);
        break;
    case ACT_MOVE:
        add(&phrase, VERB_REORDER, 0);
        add_card(&phrase, VERB_MOVE, seat->board, seat->board_count, source, true);
        add(&phrase, VERB_POSITION, action.position);
        break;
    case ACT_CHOOSE:
        add_card(&phrase, VERB_CHOOSE, seat->choices, seat->choice_count, source, false);
        break;
    case ACT_REFRESH: add(&phrase, VERB_REFRESH, 0); break;
    case ACT_FREEZE: add(&phrase, VERB_FREEZE, is_tavern_frozen(seat)); break;
    case ACT_UPGRADE: add(&phrase, VERB_UPGRADE, seat->tier + 1); break;
    case ACT_POWER: add(&phrase, VERB_POWER, seat->power); break;
    default: add(&phrase, VERB_END_TURN, 0);
    }
    add_target(&phrase, seat, action.target);
    return phrase;
}

/* Leaves out actions past a limit for the turn, and duplicates of other actions. */
static bool is_offered(const Lobby *lobby, const Seat *seat, const UnfinishedMove *unfinished,
                       Action action) {
    if (action.kind == ACT_CHOOSE) return !is_repeat(seat->choices, action.source);
    if (seat->actions >= MAX_TURN_ACTIONS) return action.kind == ACT_END_TURN;
    switch (action.kind) {
    case ACT_BUY: return !is_repeat(seat->tavern, action.source);
    case ACT_MAGNETISE: return !is_repeat(seat->hand, action.source);
    case ACT_PLAY: {
        const Minion *card = &seat->hand[action.source];
        return (action.position == seat->board_count || !is_minion(lobby->patch, card) ||
                position_matters(lobby->patch, card->card)) &&
               !is_repeat(seat->hand, action.source);
    }
    case ACT_MOVE:
        /* All moves begin with the same word, so one of them stands for the rest at first. */
        return unfinished->moves < MAX_TURN_MOVES &&
               (unfinished->phrase.length || action.source + action.position == 1);
    case ACT_FREEZE: return unfinished->freezes < MAX_TURN_FREEZES;
    default: return true;
    }
}

static bool begins_with(const Phrase *phrase, const Phrase *start) {
    return !memcmp(phrase->words, start->words, (size_t)start->length * sizeof(int32_t));
}

/* Writes at most MAX_LEGAL words, each once. */
int next_words(const Lobby *lobby, int index, const UnfinishedMove *unfinished, int32_t *words) {
    Action actions[MAX_ACTIONS];
    int action_count = bg_legal_actions(lobby, index, actions), count = 0;
    for (int i = 0; i < action_count && count < MAX_LEGAL; i++) {
        if (!is_offered(lobby, &lobby->seats[index], unfinished, actions[i])) continue;
        Phrase phrase = spell_action(lobby, index, actions[i]);
        if (!begins_with(&phrase, &unfinished->phrase)) continue;
        int known = 0;
        words[count] = phrase.words[unfinished->phrase.length];
        while (words[known] != words[count]) known++;
        count += known == count;
    }
    return count;
}

/* Takes one of next_words, and applies the action if that completes its phrase. */
void say_word(Lobby *lobby, int index, UnfinishedMove *unfinished, int32_t word) {
    Action actions[MAX_ACTIONS];
    int count = bg_legal_actions(lobby, index, actions);
    unfinished->phrase.words[unfinished->phrase.length++] = word;
    for (int i = 0; i < count; i++) {
        if (!is_offered(lobby, &lobby->seats[index], unfinished, actions[i])) continue;
        Phrase phrase = spell_action(lobby, index, actions[i]);
        if (!begins_with(&phrase, &unfinished->phrase)) continue;
        if (phrase.length > unfinished->phrase.length) return;
        bg_apply(lobby, index, actions[i]);
        unfinished->phrase = (Phrase){0};
        unfinished->moves += actions[i].kind == ACT_MOVE;
        unfinished->freezes += actions[i].kind == ACT_FREEZE;
        return;
    }
}
