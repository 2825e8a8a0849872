/* The oldest expected launch goes with the oldest actual launch of its kernel, unless hashes show
 * that one of them belongs elsewhere. A launch is spare where its side has more launches like it
 * than the other. Counting keeps a launch that went wrong from being paired with a later, correct
 * repeat of itself. */
#include "analysis/diff/window.h"

#include <stdlib.h>
#include <sys/param.h>
#include <uthash.h>
#include <utlist.h>

#define MAX_CANDIDATES 1024

struct link {
    struct waiting *launch;
    struct likes *likes;
    struct link *prev, *next;
};

struct waiting {
    uint64_t id;
    enum side side;
    enum likeness best;
    struct link links[LIKENESS_COUNT];
    struct waiting *prev, *next;
};

/* The waiting launches that share one hash, oldest first. */
struct likes {
    uint64_t hash;
    struct link *lists[2];
    size_t counts[2];
    UT_hash_handle hh;
};

static uint64_t drop(struct window *window, struct waiting *launch)
{
    uint64_t id = launch->id;
    enum side side = launch->side;
    for (struct link *link = launch->links; link < launch->links + LIKENESS_COUNT; link++) {
        struct likes *likes = link->likes;
        if (!likes)
            continue;
        DL_DELETE(likes->lists[side], link);
        if (--likes->counts[side] == 0 && likes->counts[!side] == 0) {
            HASH_DEL(window->likes, likes);
            free(likes);
        }
    }
    if (launch == window->queues[ACTUAL])
        window->passed = 0;
    DL_DELETE(window->queues[side], launch);
    window->counts[side]--;
    free(launch);
    return id;
}

clc_status window_add(struct window *window, enum side side, uint64_t id,
                      const struct signature *signature)
{
    struct waiting *launch = malloc(sizeof *launch);
    if (!launch)
        return clc_no_memory();
    *launch = (struct waiting){.id = id, .side = side, .best = signature->best};
    DL_APPEND(window->queues[side], launch);
    window->counts[side]++;
    for (enum likeness likeness = launch->best; likeness < LIKENESS_COUNT; likeness++) {
        struct likes *likes;
        HASH_FIND(hh, window->likes, &signature->hashes[likeness], sizeof likes->hash, likes);
        if (!likes) {
            if (!(likes = calloc(1, sizeof *likes)))
                return clc_no_memory();
            likes->hash = signature->hashes[likeness];
            HASH_ADD(hh, window->likes, hash, sizeof likes->hash, likes);
            if (!likes->hh.tbl) {
                free(likes);
                return clc_no_memory();
            }
        }
        struct link *link = &launch->links[likeness];
        *link = (struct link){.launch = launch, .likes = likes};
        DL_APPEND(likes->lists[side], link);
        likes->counts[side]++;
    }
    return clc_ok();
}

static bool is_spare(const struct waiting *launch, enum likeness likeness)
{
    const struct likes *likes = launch->links[likeness].likes;
    return likes->counts[launch->side] > likes->counts[!launch->side];
}

static struct waiting *oldest_like(const struct waiting *launch, enum likeness likeness)
{
    const struct link *link = launch->links[likeness].likes->lists[!launch->side];
    return link ? link->launch : NULL;
}

static struct match alone(struct window *window, struct waiting *launch)
{
    struct match match = {0};
    enum side side = launch->side;
    match.has[side] = true;
    match.ids[side] = drop(window, launch);
    return match;
}

static struct match pair(struct window *window, struct waiting *expected, struct waiting *actual)
{
    window->passed++;
    return (struct match){{true, true}, {drop(window, expected), drop(window, actual)}};
}

/* The next launch of the same kernel that no expected launch is waiting for. */
static struct waiting *next_spare(struct waiting *actual, enum likeness likeness)
{
    const struct link *link = &actual->links[BY_NAME];
    for (size_t i = 0; link && i < MAX_CANDIDATES; link = link->next, i++)
        if (likeness < link->launch->best || is_spare(link->launch, likeness))
            return link->launch;
    return actual;
}

static struct match choose(struct window *window, struct waiting *expected, struct waiting *actual)
{
    for (enum likeness likeness = expected->best; likeness < BY_NAME; likeness++) {
        if (likeness < actual->best)
            continue;
        if (expected->links[likeness].likes == actual->links[likeness].likes)
            break;
        if (!is_spare(expected, likeness))
            return is_spare(actual, likeness) && is_spare(actual, BY_NAME)
                       ? alone(window, actual)
                       : pair(window, expected, oldest_like(expected, likeness));
        if (is_spare(actual, likeness))
            continue;
        if (is_spare(expected, BY_NAME))
            return alone(window, expected);
        actual = next_spare(actual, likeness);
    }
    return pair(window, expected, actual);
}

/* After a launch is dropped, the next gets other inputs, and a later one may get this one's. */
static bool was_dropped(const struct waiting *expected, const struct waiting *actual)
{
    const struct waiting *next = expected->next;
    return next && is_spare(expected, BY_NAME) &&
           expected->links[BY_NAME].likes != actual->links[BY_NAME].likes &&
           next->links[BY_NAME].likes == actual->links[BY_NAME].likes &&
           is_spare(next, MAX(next->best, BY_SAMPLES));
}

struct match window_take(struct window *window, enum side longer)
{
    struct waiting *expected = window->queues[EXPECTED], *actual = window->queues[ACTUAL];
    if (!expected || !actual)
        return alone(window, expected ? expected : actual);
    struct waiting *candidate = oldest_like(expected, BY_NAME);
    bool stranded = !oldest_like(actual, BY_NAME) || window->passed >= WINDOW_SIZE;
    if (stranded && (candidate || longer == ACTUAL))
        return alone(window, actual);
    return candidate && !was_dropped(expected, actual) ? choose(window, expected, candidate)
                                                       : alone(window, expected);
}

void window_free(struct window *window)
{
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        while (window->queues[side])
            drop(window, window->queues[side]); // NOLINT(clang-analyzer-unix.Malloc)
}
