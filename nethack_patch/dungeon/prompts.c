/* Types the fighter's keys, and gives NetHack's prompts the answers that NLE would be given. */

#include "dungeon.h"

#define ESCAPE '\033'
#define MOST_ANSWERS 8 /* a prompt that keeps coming back is escaped after these */
#define MOST_PROMPTS 1000

static anything chosen_spell;

static boolean is_answered(const char *question)
{
    if (++fight.prompts > MOST_PROMPTS)
        arena_panic("NetHack keeps asking: %s", question);
    return fight.prompts <= MOST_ANSWERS;
}

/* A question with choices takes an escape as the terminal does. */
static char answer(const char *question, const char *choices, char fallback)
{
    char key = is_answered(question) ? fighter_answer(fight.keys, question) : ESCAPE;

    if (!choices || (key != ESCAPE && strchr(choices, key)))
        return key;
    return strchr(choices, 'q') ? 'q' : strchr(choices, 'n') ? 'n' : fallback;
}

static void answer_line(const char *question, char *line)
{
    static const char engraving[] = "What do you want to";
    boolean engraves = is_answered(question) && fight.keys.key == 'E'
                       && !strncmp(question, engraving, strlen(engraving));

    strcpy(line, engraves ? "Elbereth" : "\033");
}

static void start_choices(winid window)
{
    chosen_spell = zeroany;
}

static void add_choice(winid window, int glyph, const anything *choice, char letter, char group,
                       int attributes, const char *text, boolean selected)
{
    if (fight.keys.key == 'Z' && letter == fight.keys.letter)
        chosen_spell = *choice;
}

/* Every menu but that of the spells is escaped. */
static int choose(winid window, int how, menu_item **chosen)
{
    *chosen = NULL;
    if (!is_answered("a menu") || fight.prompts > 1 || !chosen_spell.a_void)
        return -1;
    *chosen = (menu_item *) alloc(sizeof **chosen);
    **chosen = (menu_item){chosen_spell, -1};
    return 1;
}

int arena_pick_position(coord *position)
{
    is_answered("a position");
    return -1;
}

void install_prompts(void)
{
    windowprocs.win_yn_function = (void *) answer;
    windowprocs.win_getlin = answer_line;
    windowprocs.win_start_menu = start_choices;
    windowprocs.win_add_menu = (void *) add_choice;
    windowprocs.win_select_menu = choose;
}

/* The move loop calls this where it would read a key. */
void arena_perform_command(void)
{
    char keys[] = {fight.keys.key, '\0'};

    context.nopick = FALSE;
    rhack(keys);
}

static void run_move_loop(const void *unused)
{
    moveloop(FALSE);
}

void play_command(struct command command)
{
    int health = u.uhp + u.mh, experience_level = u.ulevel;

    if (command.action < 0) {
        run_guarded(redraw_hidden_state, &command);
        return;
    }
    fight.keys = fighter_act(&fight.own->fighter, command.action);
    fight.prompts = 0;
    fight.has_news = TRUE;
    fight.command_turn = moves;
    run_guarded(run_move_loop, NULL);
    if (fight_status != RUNNING)
        return;
    fight.pack_changed |= u.ulevel != experience_level; /* which changes the spells' chances */
    fight.was_in_passage |= is_passage(u.ux, u.uy);
    judge_fight(u.uhp + u.mh < health);
}
