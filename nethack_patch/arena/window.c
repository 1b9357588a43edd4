/* Answers to NetHack's prompts, so that it never waits for a key. */

#include "arena.h"

static char answers[3];

/* The keys for the prompts that the next command is known to raise. */
void queue_answers(char first, char second)
{
    answers[0] = first;
    answers[1] = second;
}

/* Whether the prompt for an item should offer this one. While the answer is known, which it is
   when a direction follows it or it means bare hands, no other item needs to be listed. */
boolean arena_offers(struct obj *item)
{
    return item->invlet == answers[0] || !(answers[1] || answers[0] == '-');
}

static char answer(const char *question, const char *choices, char fallback)
{
    char key = answers[0];

    if (!choices && key) {
        queue_answers(answers[1], 0);
        return key;
    }
    fight.events |= BIT(PROMPT_DECLINED);
    keep_message(MESSAGE_WINDOW, 0, question);
    return choices && strchr(choices, 'n') ? 'n' : fallback ? fallback : '\033';
}

static void decline_line(const char *question, char *line)
{
    line[0] = answer(question, "", 0);
    line[1] = '\0';
}

/* Whatever asks for a square, be it a fireball or a detected map, is given the monster's. */
int arena_pick_position(coord *position)
{
    *position = fight.target;
    return 0;
}

void install_prompts(void)
{
    windowprocs.win_yn_function = (void *) answer;
    windowprocs.win_getlin = decline_line;
}
