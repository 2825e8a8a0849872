/* --watch. It polls by name, which also sees an editor that saves by renaming, and a file that is
 * edited from another machine. */
#include "base/text/terminal.h"
#include "tools/clreplay/report.h"
#include "tools/clreplay/workbench.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>

#define POLL_NS 100000000L

/* Appends what a save changes. False: the file is not there now. */
static bool stamp_file(const char *path, struct clc_buffer *stamps)
{
    struct stat facts = {0};
    bool exists = stat(path, &facts) == 0;
    int64_t stamp[] = {(int64_t)facts.st_ino, facts.st_size, facts.st_ctim.tv_sec,
                       facts.st_ctim.tv_nsec};
    clc_buffer_append(stamps, stamp, sizeof stamp);
    return exists;
}

struct watched {
    const struct clc_edits *edits;
    struct clc_buffer headers;
};

static bool stamp_files(const struct watched *watched, struct clc_buffer *stamps)
{
    const struct clc_edits *edits = watched->edits;
    const char *headers = (const char *)watched->headers.data;
    clc_buffer_clear(stamps);
    /* One that is gone may no longer be wanted. */
    for (size_t at = 0; at < watched->headers.size; at += strlen(headers + at) + 1)
        stamp_file(headers + at, stamps);
    bool complete = !edits->program.source_path || stamp_file(edits->program.source_path, stamps);
    for (size_t i = 0; i < edits->arguments.count; i++) {
        const char *file = strstr(edits->arguments.items[i], "=@");
        if (file)
            complete &= stamp_file(file + 2, stamps);
    }
    return complete;
}

static bool same(const struct clc_buffer *a, const struct clc_buffer *b)
{
    return a->size == b->size && memcmp(a->data, b->data, a->size) == 0;
}

/* Returns once the files are other than `seen`, and have been left alone for a moment. */
static void await_save(const struct watched *watched, struct clc_buffer *seen)
{
    struct clc_buffer now = {0};
    bool changed = false;
    for (bool settled = false; !settled;) {
        nanosleep(&(struct timespec){.tv_nsec = POLL_NS}, NULL);
        bool complete = stamp_files(watched, &now);
        settled = changed && complete && same(&now, seen);
        changed |= !same(&now, seen);
        struct clc_buffer older = *seen;
        *seen = now;
        now = older;
    }
    clc_buffer_free(&now);
}

/* Before a run, so that a save during it counts. A header that a build once read stays watched, in
 * case it comes back. */
static bool look_again(const struct workbench *workbench, struct watched *watched,
                       struct clc_buffer *seen)
{
    struct clc_buffer found = {0};
    workbench_list_headers(workbench, &found);
    for (size_t at = 0, size; at < found.size; at += size) {
        size = strlen((const char *)found.data + at) + 1;
        const char *known = (const char *)watched->headers.data;
        size_t place = 0;
        while (place < watched->headers.size &&
               strcmp(known + place, (const char *)found.data + at) != 0)
            place += strlen(known + place) + 1;
        if (place == watched->headers.size)
            clc_buffer_append(&watched->headers, found.data + at, size);
    }
    clc_buffer_free(&found);
    return stamp_files(watched, seen);
}

clc_status workbench_watch(struct workbench *workbench,
                           clc_status (*run)(struct workbench *workbench))
{
    if (workbench->clreplay->worker.in_process)
        return clc_fail(CLC_INVALID, "--watch cannot go with --in-process");
    struct clc_buffer seen = {0};
    struct watched watched = {.edits = &workbench->edits};
    bool complete = look_again(workbench, &watched, &seen);
    clc_status status =
        seen.size ? run(workbench)
                  : clc_fail(CLC_INVALID, "--watch needs a file to watch: add --source FILE");
    /* What stops the first run, such as a wrong path or selection, no save will mend. */
    while (complete && !clc_failed(status) && fflush(stdout) == 0) {
        clc_print_note("waiting for the next save; Ctrl-C ends it");
        await_save(&watched, &seen);
        look_again(workbench, &watched, &seen);
        report_begin_again();
        clc_status again = run(workbench);
        if (clc_failed(again)) {
            clc_print_error("%s", again.message);
            report_failure(again.message);
        }
    }
    clc_buffer_free(&seen);
    clc_buffer_free(&watched.headers);
    return status;
}
