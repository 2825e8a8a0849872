#include "capture/stacks/paths.h"

#include "capture/core/recorder.h"
#include "capture/stacks/symbols.h"
#include "format/record/profile_path.h"

#include <stdatomic.h>
#include <string.h>
#include <uthash.h>

/* Past this the tables start again, and what is seen a second time is written a second time. */
#define MAX_TABLE_BYTES ((size_t)32 << 20)

enum owner {
    OWNER_APP,
    OWNER_API,
    OWNER_CAPTURE
};

struct site {
    uintptr_t address;
    enum owner owner;
    uint64_t first_frame; /* its frames have consecutive ids */
    size_t frame_count;
    const char *place;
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
static uint64_t last_frame, last_path;

static void forget_addresses(void)
{
    HASH_CLEAR(hh, sites);
    for (size_t i = 0; i < CLC_COUNT(stacks); i++)
        HASH_CLEAR(hh, stacks[i]);
    clc_arena_free(&arena);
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
    } else if (first) {
        pthread_atfork(before_fork, paths_unlock, after_fork_in_child);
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

static enum owner owner_of(const struct module *module)
{
    static const struct {
        const char *prefix;
        enum owner owner;
    } libraries[] = {
        {"libclcapture", OWNER_CAPTURE}, {"libOpenCL.so", OWNER_API}, {"libomp.so", OWNER_API},
        {"libomptarget", OWNER_API},     {"libze_", OWNER_API},       {"libasan.so", OWNER_API},
        {"libtsan.so", OWNER_API},
    };
    const char *name = module ? basename(module->path) : "";
    for (size_t i = 0; i < CLC_COUNT(libraries); i++)
        if (strncmp(name, libraries[i].prefix, strlen(libraries[i].prefix)) == 0)
            return libraries[i].owner;
    return OWNER_APP;
}

static struct site *site_at(uintptr_t address)
{
    struct site *site;
    HASH_FIND(hh, sites, &address, sizeof address, site);
    if (!site && (site = clc_arena_array(&arena, 1, sizeof *site))) {
        site->address = address;
        site->owner = owner_of(modules_find(address));
        HASH_ADD(hh, sites, address, sizeof address, site);
    }
    return site;
}

/* "memcpy@@GLIBC_2.14" and the compiler's copy "solve.constprop.0" go by their plain names. */
static const char *without_suffix(const char *symbol)
{
    static const char *const suffixes[] = {"@",      ".constprop.", ".isra.",
                                           ".part.", ".cold",       ".llvm."};
    size_t size = strlen(symbol);
    for (size_t i = 0; i < CLC_COUNT(suffixes); i++) {
        const char *suffix = strstr(symbol, suffixes[i]);
        if (suffix && (size_t)(suffix - symbol) < size)
            size = (size_t)(suffix - symbol);
    }
    const char *plain = symbol[size] ? clc_arena_copy(&arena, symbol, size) : NULL;
    return plain ? plain : symbol;
}

static void write_frames(struct site *site)
{
    struct clc_frame frames[MAX_INLINE_DEPTH];
    site->frame_count = symbols_resolve(modules_find(site->address), site->address, frames);
    site->first_frame = last_frame + 1;
    site->place = clc_frame_place(&frames[0], &arena);
    for (size_t i = 0; i < site->frame_count; i++) {
        frames[i].id = ++last_frame;
        frames[i].function = without_suffix(frames[i].function);
        recorder_write(CLC_RECORD_FRAME, &frames[i]);
    }
}

static bool write_path(enum path_use use, const uintptr_t *addresses, size_t count,
                       struct path *path)
{
    uint64_t frames[CLC_MAX_PATH_DEPTH];
    struct clc_call_path record = {.frames = frames};
    for (size_t i = 0; i < count; i++) {
        struct site *site = site_at(addresses[i]);
        if (!site)
            return false;
        bool leading = record.frame_count == 0;
        if (site->owner == OWNER_CAPTURE ||
            (site->owner == OWNER_API && leading && use == PATH_OF_CALL))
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
