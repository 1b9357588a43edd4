/* The worker's entry points: a request for a batch of games in, their views out.

   A request is an 8-byte enum request and its records. The reply to START, ACT and REPLAY is a
   view of each game, then a C string with the cause of each that is over. */

#include "host.h"

#include <stdlib.h>
#include <sys/socket.h>

#define HEAD 8

struct slot {
    struct image image;
    struct transcript transcript;
    enum status status;
};

struct rules rules;
struct transcript *transcript;

static struct slot *slots;
static struct slot *resident; /* the game in NetHack's variables; its image may be out of date */

static void put_away(void)
{
    if (resident)
        unload_game(&resident->image);
    resident = NULL;
}

static void bring_out(struct slot *slot)
{
    if (slot != resident) {
        put_away();
        load_game(&slot->image);
        resident = slot;
    }
    transcript = &slot->transcript;
    fight_status = slot->status;
}

static size_t boot(const struct rules *wanted, char *reply)
{
    rules = *wanted;
    if (!(slots = calloc(rules.slots, sizeof *slots)))
        abort();
    transcript = &slots->transcript;
    run_guarded(boot_nethack, NULL);
    if (fight_status == FAILED)
        return sprintf(reply, "%s", transcript->cause);
    map_memory();
    for (int i = 0; i < rules.slots; i++) {
        slots[i].status = FAILED;
        strcpy(slots[i].transcript.cause, "No game is here: none began, or its worker stopped.");
    }
    return 0;
}

static struct slot *start(const struct opening *opening)
{
    struct slot *slot = &slots[opening->slot];

    put_away();
    load_game(NULL);
    resident = slot;
    transcript = &slot->transcript;
    transcript->length = transcript->cause[0] = 0;
    fight_status = RUNNING;
    run_guarded(open_fight, opening);
    slot->status = fight_status;
    return slot;
}

static struct slot *act(struct slot *slot, struct command command)
{
    if (slot->status == RUNNING) {
        bring_out(slot);
        transcript->length = 0;
        play_command(command);
        slot->status = fight_status;
    }
    return slot;
}

static void show(const void *view)
{
    fill_view((struct view *) view);
}

static void report(struct slot *slot, struct view *view)
{
    if (slot->status != FAILED) {
        bring_out(slot);
        run_guarded(show, view);
        slot->status = fight_status;
    }
}

static struct slot *replay(const char *records, size_t size, struct view *unseen)
{
    struct slot *slot = start((const void *) records);
    const struct command *commands = (const void *) (records + opening_size());

    /* Looking identifies things, so a faithful replay looks after every command too. */
    for (size_t i = 0; i < (size - opening_size()) / sizeof *commands; i++) {
        report(slot, unseen);
        act(slot, commands[i]);
    }
    return slot;
}

static size_t play(enum request request, const char *records, size_t size, char *reply)
{
    const struct order *orders = (const void *) records;
    int count = request == ACT ? size / sizeof *orders
                               : request == START ? size / opening_size() : 1;
    struct slot *played[count];

    for (int i = 0; i < count; i++) {
        if (request == ACT && i + 1 < count)
            prefetch_game(&slots[orders[i + 1].slot].image);
        if (request == ACT)
            played[i] = act(&slots[orders[i].slot], orders[i].command);
        else if (request == START)
            played[i] = start((const void *) (records + i * opening_size()));
        else
            played[i] = replay(records, size, (struct view *) reply);
        report(played[i], (struct view *) (reply + i * view_size()));
    }

    size_t tainted = restore_shared_memory();
    char *end = reply + count * view_size();

    for (int i = 0; i < count; i++) {
        struct view *view = (struct view *) (reply + i * view_size());

        if (tainted) {
            played[i]->status = FAILED;
            sprintf(played[i]->transcript.cause,
                    "A game of this batch wrote to memory that all games share, at %zx.", tainted);
        }
        if (played[i]->status == FAILED) {
            memset(view, 0, view_size());
            view->status = FAILED;
        }
        if (view->status != RUNNING)
            end = stpcpy(end, played[i]->transcript.cause) + 1;
    }
    return end - reply;
}

static size_t rendered;

static void draw(const void *text)
{
    rendered = render_game((char *) text);
}

static size_t render(struct slot *slot, char *reply)
{
    if (slot->status == FAILED)
        return sprintf(reply, "%s\n", slot->transcript.cause);
    struct transcript copy = slot->transcript;

    put_away();
    load_game(&slot->image);
    transcript = &copy;
    rendered = 0;
    run_guarded(draw, reply);
    unload_game(NULL);
    restore_shared_memory(); /* the status lines are built there */
    return rendered;
}

/* `reply` must hold 32 KB, and a view and a cause for each slot. Returns the bytes written. */
size_t arena_serve(const char *request, size_t size, char *reply)
{
    const void *records = request + HEAD;

    switch (*request) {
    case BOOT:
        return boot(records, reply);
    case RENDER:
        return render(&slots[*(const int16_t *) records], reply);
    default:
        return play(*request, records, size - HEAD, reply);
    }
}

/* Answers each packet of a socket with one packet, until its other end is closed. */
void arena_serve_socket(int socket, int longest_message)
{
    char *request = malloc(longest_message), *reply = malloc(longest_message);
    ssize_t size;

    if (!request || !reply)
        abort();
    while ((size = recv(socket, request, longest_message, 0)) > 0)
        if (send(socket, reply, arena_serve(request, size, reply), 0) < 0)
            break;
    free(request);
    free(reply);
}
