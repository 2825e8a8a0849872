#include "capture/host/stacks/paths.h"

#include "capture/core/recorder.h"
#include "capture/host/stacks/modules.h"
#include "format/call_path.h"

#include <stdatomic.h>
#include <string.h>
#include <uthash.h>

/* Past this the tables start again, and what is seen a second time is written a second time. */
#define MAX_TABLE_BYTES ((size_t)32 << 20)

struct site {
    uintptr_t address;
    enum module_role role;
    uint64_t first_frame; /* its frames have consecutive ids */
    size_t frame_count;
    const char *place;
    const char *file; /* with `line`, a correction; else NULL */
    uint32_t line;
    UT_hash_handle hh;
};

struct stack {
    struct path path;
    UT_hash_handle hh;
    uintptr_t addresses[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct clc_arena arena;
static struct site *sites;
static struct stack *stacks[PATH_OF_SAMPLE + 1];
static uint64_t last_frame, last_path, own_frame;

static void forget_addresses(void)
{
    HASH_CLEAR(hh, sites);
    for (size_t i = 0; i < CLC_COUNT(stacks); i++)
        HASH_CLEAR(hh, stacks[i]);
    clc_arena_free(&arena);
    own_frame = 0;
}

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
}

static void after_fork_in_child(void)
{
    forget_addresses();
    paths_unlock();
}

AT_MOMENT(MOMENT_BEFORE_FORK, 3, before_fork)
AT_MOMENT(MOMENT_IN_PARENT, 3, paths_unlock)
AT_MOMENT(MOMENT_IN_CHILD, 3, after_fork_in_child)

/* Threads may race to load the library. Making them wait for each other could deadlock, because
 * one of them may be a constructor that holds the dynamic loader's lock. */
bool paths_open(void)
{
    static _Atomic enum {
        UNTRIED,
        OPEN,
        MISSING
    } state;
    if (state != UNTRIED)
        return state == OPEN;

    struct libdw functions;
    clc_status status = libdw_load(&functions);
    pthread_mutex_lock(&lock);
    bool first = state == UNTRIED;
    if (first && !clc_failed(status))
        dw = functions;
    if (first)
        state = clc_failed(status) ? MISSING : OPEN;
    pthread_mutex_unlock(&lock);

    if (first && clc_failed(status)) {
        recorder_say("%s", status.message);
        recorder_note(CLC_NOTE_INCOMPLETE, "%s", status.message);
    }
    return state == OPEN;
}

void paths_lock(void)
{
    pthread_mutex_lock(&lock);
    if (modules_refresh())
        forget_addresses();
}

void paths_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

static struct site *site_at(uintptr_t address)
{
    struct site *site;
    HASH_FIND(hh, sites, &address, sizeof address, site);
    if (!site && (site = clc_arena_array(&arena, 1, sizeof *site))) {
        site->address = address;
        const struct module *module = modules_find(address);
        site->role = module ? module->role : MODULE_OTHER;
        HASH_ADD(hh, sites, address, sizeof address, site);
    }
    return site;
}

void paths_correct_line(uintptr_t address, const char *file, size_t file_size, uint32_t line)
{
    struct site *site = site_at(address);
    if (!site || site->file)
        return;
    site->file = clc_arena_copy(&arena, file, file_size);
    site->line = line;
    site->frame_count = 0;
}

static void write_frames(struct site *site)
{
    struct clc_frame frames[MAX_INLINE_DEPTH];
    site->frame_count = symbols_resolve(modules_find(site->address), site->address, &arena, frames);
    if (site->file) {
        frames[0].file = site->file;
        frames[0].line = site->line;
    }
    site->first_frame = last_frame + 1;
    site->place = clc_frame_place(&frames[0], &arena);
    for (size_t i = 0; i < site->frame_count; i++) {
        frames[i].id = ++last_frame;
        recorder_write(CLC_RECORD_FRAME, &frames[i]);
    }
}

/* How many of a sample's innermost addresses are capture's own work, or the C library's for it. */
static size_t count_own_work(const uintptr_t *addresses, size_t count)
{
    size_t own = 0;
    for (size_t i = 0; i < count; i++) {
        const struct site *site = site_at(addresses[i]);
        if (!site || site->role == MODULE_OTHER || site->role == MODULE_API)
            break;
        if (site->role == MODULE_CAPTURE)
            own = i + 1;
    }
    return own;
}

static uint64_t own_work_frame(void)
{
    if (!own_frame) {
        own_frame = ++last_frame;
        recorder_write(CLC_RECORD_FRAME,
                       &(struct clc_frame){own_frame, "[capture overhead]", "", 0, "", 0});
    }
    return own_frame;
}

static bool write_path(enum path_use use, const uintptr_t *addresses, size_t count,
                       struct path *path)
{
    uint64_t frames[CLC_MAX_PATH_DEPTH];
    struct clc_call_path record = {.frames = frames};
    size_t own_work = use == PATH_OF_SAMPLE ? count_own_work(addresses, count) : 0;
    if (own_work)
        frames[record.frame_count++] = own_work_frame();
    for (size_t i = own_work; i < count; i++) {
        struct site *site = site_at(addresses[i]);
        if (!site)
            return false;
        bool leading = record.frame_count == 0;
        if (site->role == MODULE_CAPTURE ||
            (site->role == MODULE_API && leading && use == PATH_OF_CALL))
            continue;
        if (!site->frame_count)
            write_frames(site);
        if (leading && !(path->place = site->place))
            return false;
        for (size_t j = 0; j < site->frame_count && record.frame_count < CLC_COUNT(frames); j++)
            frames[record.frame_count++] = site->first_frame + j;
    }
    if (record.frame_count) {
        path->id = record.id = ++last_path;
        recorder_write(CLC_RECORD_CALL_PATH, &record);
    }
    return true;
}

const struct path *paths_intern(enum path_use use, const uintptr_t *addresses, size_t count)
{
    size_t size = count * sizeof *addresses;
    struct stack *stack;
    HASH_FIND(hh, stacks[use], addresses, size, stack);
    if (stack)
        return &stack->path;

    if (arena.total > MAX_TABLE_BYTES)
        forget_addresses();
    stack = clc_arena_array(&arena, 1, sizeof *stack + size);
    if (!stack || !write_path(use, addresses, count, &stack->path)) {
        recorder_fail(clc_no_memory());
        return NULL;
    }
    memcpy(stack->addresses, addresses, size);
    HASH_ADD_KEYPTR(hh, stacks[use], stack->addresses, size, stack);
    return &stack->path;
}
