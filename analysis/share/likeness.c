#include "analysis/share/likeness.h"

#include "analysis/common/mix.h"
#include "analysis/data/operand.h"
#include "base/file.h"
#include "format/capture.h"
#include "format/launch.h"
#include "format/members.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>

#define MAX_LISTING ((size_t)256 << 20)

/* Sums of hashes, which no order changes. */
struct likeness {
    uint64_t run, programs;
    uint64_t binaries; /* how many launches have no other program */
    bool timed, pools;
};

static clc_status add_program(struct clc_reader *reader, struct clc_launch_view *view,
                              struct likeness *sum)
{
    struct clc_build build;
    CLC_TRY(clc_reader_find(reader, CLC_RECORD_BUILD, view->kernel.build, &view->arena, &build));
    uint64_t hash = CLC_MIX(clc_mix_text(0, build.options), build.source);
    for (size_t i = 0; i < build.include_count; i++)
        hash = CLC_MIX(hash, build.includes[i].text);
    for (size_t i = 0; i < build.result_count; i++)
        hash = CLC_MIX(hash, build.results[i].binary.root.hash);
    sum->programs += CLC_MIX(hash, build.il.root.hash);
    sum->binaries += build.origin == CLC_ORIGIN_BINARY;
    return build.input_count ? clc_fail(CLC_UNSUPPORTED, "it is linked") : clc_ok();
}

static clc_status add_launch(struct clc_reader *reader, struct clc_launch_view *view,
                             struct likeness *sum)
{
    const struct clc_launch *launch = &view->launch;
    struct clc_device device;
    CLC_TRY(clc_reader_find(reader, CLC_RECORD_DEVICE, launch->device, &view->arena, &device));
    uint64_t hash =
        clc_mix_text(clc_mix_text(clc_mix_text(0, view->kernel.name), device.name), device.driver);
    hash = CLC_MIX(CLC_MIX(hash, launch->global), launch->local);
    hash = CLC_MIX(hash, launch->offset);
    /* There, addresses and junk fill structs and memory, so the list of results must do. */
    bool pools = clc_launch_uses_pools(launch);
    sum->pools |= pools;
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct clc_argument *argument = &launch->arguments[i];
        if (pools && (argument->allocation || argument->value.size >= sizeof(uint64_t)))
            continue;
        const uint64_t span[] = {argument->offset, argument->size};
        hash = CLC_MIX(clc_mix(hash, argument->value.data, argument->value.size), span);
    }
    for (size_t i = 0; !pools && i < view->memory_count; i++) {
        const struct clc_launch_memory *memory = &view->memory[i];
        /* Where junk equalled what the launch then wrote, it stays in the inputs. */
        if (!memory->before.unwritten_count)
            hash = CLC_MIX(hash, memory->before.content.root.hash);
        hash = CLC_MIX(hash, memory->after.root.hash);
    }
    sum->run += hash;
    sum->timed |= view->execution.timed;
    return add_program(reader, view, sum);
}

static clc_status add_process(struct clc_reader *reader, struct likeness *sum)
{
    struct clc_launch_view view = {0};
    struct clc_result result;
    clc_status status = clc_ok();
    for (uint64_t id = 0; clc_reader_next_id(reader, CLC_RECORD_LAUNCH, id, &id); id++) {
        CLC_TRY_CLEANUP(clc_launch_load(reader, id, &view));
        CLC_TRY_CLEANUP(add_launch(reader, &view, sum));
    }
    uint64_t threads[64] = {0}; /* each gets its results in an order that counts */
    for (uint64_t id = 0; clc_reader_next_id(reader, CLC_RECORD_RESULT, id, &id); id++) {
        clc_arena_reset(&view.arena);
        CLC_TRY_CLEANUP(clc_reader_find(reader, CLC_RECORD_RESULT, id, &view.arena, &result));
        uint64_t *hash = &threads[result.thread % CLC_COUNT(threads)];
        sum->run += *hash = CLC_MIX(*hash, result.content.root.hash);
    }
cleanup:
    clc_launch_free(&view);
    return status;
}

static clc_status add_listing(const char *path, struct likeness *sum)
{
    char file[PATH_MAX];
    struct clc_buffer text = {0};
    snprintf(file, sizeof file, "%s/" CLC_RESULTS_FILE, path);
    clc_status status = clc_file_read(AT_FDCWD, file, file, MAX_LISTING, &text);
    sum->run += clc_mix(0, text.data, text.size);
    clc_buffer_free(&text);
    return status;
}

static clc_status measure(const char *path, struct likeness *sum)
{
    struct clc_capture *capture;
    CLC_TRY(clc_capture_open(path, &capture));
    sum->run = clc_mix_text(clc_capture_complete(capture), clc_capture_run(capture)->ending);
    clc_status status = clc_ok();
    for (unsigned i = 0; i < clc_capture_process_count(capture); i++) {
        struct clc_reader *reader;
        CLC_TRY_CLEANUP(clc_capture_process(capture, i, &reader));
        sum->run += clc_mix_text(0, clc_reader_info(reader)->process->derived);
        CLC_TRY_CLEANUP(add_process(reader, sum));
        CLC_TRY_CLEANUP(clc_reader_damage(reader));
        clc_capture_release(capture, i);
    }
    if (sum->pools)
        status = add_listing(path, sum);
cleanup:
    clc_capture_close(capture);
    return status;
}

bool clc_golden_adds_nothing(const char *older, const char *newer)
{
    struct likeness old = {0}, new = {0};
    return !clc_failed(measure(older, &old)) && !clc_failed(measure(newer, &new)) &&
           old.run == new.run && !old.timed && !new.timed &&
           (old.programs == new.programs || new.binaries > old.binaries);
}
