/* Compares, in order, the saved transfers to the host that follow OpenMP kernels. */
#include "tools/cldiff/diff.h"
#include "tools/cldiff/lineup.h"

struct stream {
    struct clc_reader *reader;
    struct clc_cursor *cursor;
    struct clc_launch_view launch; /* the last OpenMP launch before `data` */
    bool offloaded, ended;
    uint64_t launch_id;
    unsigned number; /* of `data` since that launch, from 1 */
    struct clc_data data;
};

static bool made_by_openmp(struct clc_reader *reader, const struct clc_host_data *transfer)
{
    struct clc_arena arena = {0};
    struct clc_call call;
    bool found =
        !clc_failed(clc_reader_find(reader, CLC_RECORD_ENTRY, transfer->id, &arena, &call));
    bool made = found && CLC_FUNCTION_DOMAIN(call.function->id) == CLC_DOMAIN_OPENMP;
    clc_arena_free(&arena);
    return made;
}

static clc_status advance(struct stream *stream)
{
    for (struct clc_record record; clc_cursor_next(stream->cursor, &record);) {
        if (record.kind == CLC_RECORD_LAUNCH) {
            const struct clc_launch *launch = record.data;
            if (launch->domain != CLC_DOMAIN_OPENMP)
                continue;
            stream->offloaded = true;
            stream->launch_id = launch->id;
            stream->number = 0;
            continue;
        }
        const struct clc_host_data *transfer = record.data;
        if (!stream->offloaded || !transfer->read_back || transfer->content.size == 0 ||
            !made_by_openmp(stream->reader, transfer))
            continue;
        stream->number++;
        stream->data = (struct clc_data){stream->reader, transfer->content, NULL};
        return clc_launch_load_brief(stream->reader, stream->launch_id, &stream->launch);
    }
    stream->ended = true;
    return clc_ok();
}

static clc_status compare(struct diff *diff, const struct stream streams[2])
{
    const struct stream *own = &streams[streams[EXPECTED].ended ? ACTUAL : EXPECTED];
    if (!diff_selects(diff, &own->launch))
        return clc_ok();
    char name[32];
    snprintf(name, sizeof name, "read-back-%u", own->number - 1);
    struct finding finding = {.id = own->launch_id,
                              .actual_id = own->launch_id,
                              .kernel = own->launch.kernel.name,
                              .cause = CAUSE_UNKNOWN};
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        diff->with_memory[side] += !streams[side].ended;
    if (streams[EXPECTED].ended || streams[ACTUAL].ended) {
        finding.kind = streams[ACTUAL].ended ? FINDING_MISSING : FINDING_ADDED;
        finding.note = "this concerns a transfer to the host after it";
        return diff_report(diff, &finding);
    }
    finding.actual_id = streams[ACTUAL].launch_id;
    return diff_conclude(diff, &finding,
                         clc_compare_data(diff->comparison.comparer, finding.kernel, name, NULL,
                                          &streams[EXPECTED].data, &streams[ACTUAL].data,
                                          &diff->outputs));
}

clc_status diff_read_backs(struct diff *diff)
{
    struct stream streams[] = {{.reader = diff->readers[EXPECTED]},
                               {.reader = diff->readers[ACTUAL]}};
    uint64_t kinds = CLC_KIND_BIT(CLC_RECORD_LAUNCH) | CLC_KIND_BIT(CLC_RECORD_HOST_DATA);
    clc_status status = clc_ok();
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        CLC_TRY_CLEANUP(clc_cursor_open(streams[side].reader, kinds, &streams[side].cursor));
        CLC_TRY_CLEANUP(advance(&streams[side]));
        /* An excerpt keeps no transfers. */
        if (streams[side].ended && is_excerpt(streams[side].reader))
            goto cleanup;
    }
    while (!streams[EXPECTED].ended || !streams[ACTUAL].ended) {
        CLC_TRY_CLEANUP(compare(diff, streams));
        for (enum side side = EXPECTED; side <= ACTUAL; side++)
            if (!streams[side].ended)
                CLC_TRY_CLEANUP(advance(&streams[side]));
    }
cleanup:
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        clc_cursor_close(streams[side].cursor);
        clc_launch_free(&streams[side].launch);
    }
    return status;
}
