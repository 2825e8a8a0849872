#include "format/capture.h"

#include "base/file.h"
#include "format/renumber.h"
#include "format/run/roster.h"
#include "format/stream/layout.h"
#include "format/stream/reader_state.h"
#include "format/stream/seal.h"
#include "format/summary.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

struct clc_capture {
    struct clc_arena arena;
    const char *path;
    struct clc_manifest manifest;
    const char *damage; /* of the manifest, or NULL */
    unsigned count;
    struct clc_reader **readers;
};

static clc_status check_directory(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0) {
        if (errno != ENOENT)
            return clc_fail_errno("cannot open the capture %s", path);
        return clc_fail(CLC_NOT_FOUND, "%s does not exist; 'clcapture -o DIR APP' makes a capture",
                        path);
    }
    if (!S_ISDIR(file.st_mode))
        return clc_fail(CLC_INVALID,
                        "%s is not a capture: a capture is a directory. If this is "
                        "an archive of one, unpack it first",
                        path);
    return clc_ok();
}

/* The manifest may be older than the streams, but it never lists one that was not there. */
static clc_status count_processes(struct clc_capture *capture)
{
    CLC_TRY(clc_count_streams(capture->path, &capture->count));
    if (capture->count > CLC_MAX_PROCESSES)
        return clc_fail(CLC_UNSUPPORTED, "%s: the limit is %d processes", capture->path,
                        CLC_MAX_PROCESSES);
    if (capture->count < capture->manifest.process_count)
        capture->count = capture->manifest.process_count;
    capture->readers =
        clc_arena_array(&capture->arena, capture->count + 1, sizeof(struct clc_reader *));
    return capture->readers ? clc_ok() : clc_no_memory();
}

static clc_status load(struct clc_capture *capture, const char *path)
{
    size_t size = strlen(path);
    while (size > 1 && path[size - 1] == '/')
        size--;
    capture->path = clc_arena_copy(&capture->arena, path, size);
    if (!capture->path)
        return clc_no_memory();
    CLC_TRY(check_directory(capture->path));
    clc_status status = clc_manifest_read(capture->path, &capture->arena, &capture->manifest);
    if (status.code != CLC_DAMAGED)
        return clc_failed(status) ? status : count_processes(capture);
    capture->manifest = (struct clc_manifest){.run.ending = ""};
    capture->damage = clc_arena_printf(&capture->arena, "%s", status.message);
    if (!capture->damage)
        return clc_no_memory();
    CLC_TRY(count_processes(capture));
    return capture->count ? clc_ok() : clc_fail(CLC_DAMAGED, "%s", capture->damage);
}

clc_status clc_capture_open(const char *path, struct clc_capture **capture)
{
    *capture = calloc(1, sizeof(**capture));
    if (!*capture)
        return clc_no_memory();
    clc_status status = load(*capture, path);
    if (clc_failed(status)) {
        clc_capture_close(*capture);
        *capture = NULL;
    }
    return status;
}

void clc_capture_close(struct clc_capture *capture)
{
    if (!capture)
        return;
    for (unsigned i = 0; capture->readers && i < capture->count; i++)
        clc_capture_release(capture, i);
    clc_arena_free(&capture->arena);
    free(capture);
}

const char *clc_capture_path(const struct clc_capture *capture)
{
    return capture->path;
}

const struct clc_run *clc_capture_run(const struct clc_capture *capture)
{
    return &capture->manifest.run;
}

unsigned clc_capture_process_count(const struct clc_capture *capture)
{
    return capture->count;
}

clc_status clc_capture_process(struct clc_capture *capture, unsigned number,
                               struct clc_reader **reader)
{
    if (number >= capture->count)
        return clc_fail(CLC_NOT_FOUND, "%s has no process %u", capture->path, number);
    if (!capture->readers[number]) {
        struct clc_reader *opened = NULL;
        clc_status status = clc_reader_open(capture->path, number, &opened);
        if (status.code == CLC_NOT_FOUND)
            return clc_fail(CLC_DAMAGED, "process %u is missing from the capture: %s", number,
                            status.message);
        CLC_TRY(status);
        if (capture->damage)
            catalog_note_damage(&opened->catalog, (clc_status){CLC_DAMAGED, capture->damage});
        capture->readers[number] = opened;
    }
    *reader = capture->readers[number];
    return clc_ok();
}

void clc_capture_release(struct clc_capture *capture, unsigned number)
{
    if (number >= capture->count)
        return;
    clc_reader_close(capture->readers[number]);
    capture->readers[number] = NULL;
}

bool clc_capture_missed_process(const struct clc_capture *capture)
{
    char path[PATH_MAX];
    struct stat file;
    return snprintf(path, sizeof path, "%s/" MISSED_FILE, capture->path) < (int)sizeof path &&
           lstat(path, &file) == 0;
}

struct clc_totals clc_capture_totals(struct clc_capture *capture)
{
    struct clc_totals totals = {.processes = capture->count,
                                .version = 1,
                                .complete = !clc_capture_missed_process(capture)};
    for (unsigned i = 0; i < capture->count; i++) {
        bool was_open = capture->readers[i];
        struct clc_reader *reader;
        if (clc_failed(clc_capture_process(capture, i, &reader))) {
            totals.complete = false;
            continue;
        }
        const struct clc_stream_info *info = clc_reader_info(reader);
        totals.version = MAX(totals.version, info->version);
        totals.cut |= clc_stream_is_cut(info);
        totals.calls += info->calls;
        totals.launches += info->launches;
        totals.bytes += info->record_bytes + info->pack_bytes;
        totals.running += info->running && !info->ended;
        /* Helpers that were only sampled, such as a linker, often end by exec or _exit. */
        totals.complete &= (info->ended || !info->calls) && !*info->incomplete &&
                           !clc_failed(clc_reader_damage(reader));
        if (!was_open)
            clc_capture_release(capture, i);
    }
    return totals;
}

bool clc_capture_complete(struct clc_capture *capture)
{
    return clc_capture_totals(capture).complete;
}

clc_status clc_capture_create(const char *path, const struct clc_run *run)
{
    bool occupied;
    if ((mkdir(path, 0700) != 0 && errno != EEXIST) || !clc_folder_holds(path, "", &occupied))
        return clc_fail_errno("cannot create %s", path);
    if (occupied)
        return clc_fail(CLC_INVALID, "%s is not empty; choose another directory", path);
    return clc_summary_write(path, NULL, run);
}

/* A stream that cannot be sealed still reads, so the others and the manifest go ahead. */
static clc_status seal_and_describe(struct clc_capture *capture, const struct clc_run *run)
{
    const char *problem = NULL;
    for (unsigned i = 0; i < capture->count; i++) {
        clc_status status = clc_seal(capture->path, i);
        if (clc_failed(status) && !problem)
            problem = clc_arena_printf(&capture->arena, "%s", status.message);
    }
    clc_renumber(capture);
    /* Where each rank has a launcher, the one that saw a crash has the story to tell. */
    if (!run || (capture->manifest.run.signalled && !run->signalled))
        run = &capture->manifest.run;
    CLC_TRY(clc_summary_write(capture->path, capture, run));
    return problem ? clc_fail(CLC_SYSTEM, "%s", problem) : clc_ok();
}

clc_status clc_capture_finish(const char *path, const struct clc_run *run)
{
    struct clc_roster roster;
    struct clc_capture *capture = NULL;
    /* A capture that a tool makes has one writer, and no roster to wait for. */
    clc_ignore(clc_roster_open(path, false, &roster));
    clc_status status = clc_capture_open(path, &capture);
    if (!clc_failed(status))
        status = seal_and_describe(capture, run);
    clc_capture_close(capture);
    clc_roster_close(&roster);
    return status;
}
