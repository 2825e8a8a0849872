/* A worker is forked, so it has its libraries where this process has them. Where they are in the
 * way of recorded addresses, only a new program gets another layout. */
#include "replay/engine/backend.h"
#include "tools/clreplay/clreplay.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TRIES "CLCAPTURE_LAYOUTS_TRIED"

static bool has_addresses(struct clc_reader *reader)
{
    struct clc_arena arena = {0};
    struct clc_device device;
    const struct clc_backend *backend, *asked = NULL;
    bool has_all = true;
    for (uint64_t id = 0;
         has_all && clc_reader_next_id(reader, CLC_RECORD_DEVICE, id, &id) && id < UINT64_MAX; id++)
        if (!clc_failed(clc_reader_find(reader, CLC_RECORD_DEVICE, id, &arena, &device)) &&
            !clc_failed(clc_backend_of(device.domain, &backend)) && backend->has_addresses &&
            backend != asked)
            has_all = (asked = backend)->has_addresses(reader);
    clc_arena_free(&arena);
    return has_all;
}

void clreplay_find_layout(const struct clreplay *clreplay, char **argv)
{
    static const char *const marks[] = {"1", "11", "111"};
    const char *mark = getenv(TRIES);
    size_t tried = mark ? strlen(mark) : 0;
    unsigned first, end;
    struct clc_reader *reader;
    bool suits = true;
    if (tried >= CLC_COUNT(marks) || clreplay->session.relocate ||
        clc_failed(clc_select_processes(clreplay->capture, &clreplay->selection, &first, &end)))
        return;
    for (unsigned number = first; suits && number < end; number++) {
        suits = clc_failed(clc_capture_process(clreplay->capture, number, &reader)) ||
                has_addresses(reader);
        if (number > first)
            clc_capture_release(clreplay->capture, number);
    }
    char program[PATH_MAX];
    if (!suits && realpath("/proc/self/exe", program) && setenv(TRIES, marks[tried], true) == 0)
        execv(program, argv);
}
