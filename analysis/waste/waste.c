#include "analysis/common/mix.h"
#include "analysis/waste/detectors.h"
#include "base/text/human.h"
#include "base/text/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_FINDINGS = 10000,
    MOST_BUILDS = 100000
};

struct scan {
    struct waste *waste;
    struct clc_moves *moves;
    struct transfers transfers;
    struct clc_dictionary recipes;
    struct leaks leaks;
    struct clc_dictionary builds; /* by all that a build's result depends on */
    struct clc_launch_view view;
};

bool waste_find(struct waste *waste, enum clc_kind kind, uint64_t id, void *record)
{
    return !clc_failed(clc_reader_find(waste->timeline->reader, kind, id, &waste->scratch, record));
}

static bool passes_filters(struct waste *waste, const struct finding *occurrence)
{
    const struct event_filter *filter = &waste->timeline->filter;
    struct clc_call call;
    if (!filter->name && !filter->thread && filter->from <= 0 && filter->to <= 0)
        return true;
    if (!waste_find(waste, CLC_RECORD_ENTRY, occurrence->call, &call))
        return false;
    struct event event = {.name = occurrence->kind == FINDING_NO_EFFECT ? occurrence->subject
                                                                        : call.function->name,
                          .start_ns = call.start_ns + waste->timeline->shift_ns,
                          .thread = call.thread};
    return event_passes(waste->timeline, &event);
}

void waste_report(struct waste *waste, struct finding occurrence)
{
    if (!passes_filters(waste, &occurrence))
        return;
    const char *place = paths_place_of_call(waste->paths, waste->timeline->reader, occurrence.call);
    if (waste->findings.count >= MOST_FINDINGS) {
        occurrence.subject = "others";
        place = NULL;
    }
    const char *key = clc_arena_printf(&waste->scratch, "%d %s\n%s", occurrence.kind,
                                       occurrence.subject, place ? place : "");
    waste->findings.value_size = sizeof(struct finding);
    struct finding *sum = key ? clc_dictionary_add(&waste->findings, key, strlen(key)) : NULL;
    if (!sum)
        return;
    if (sum->count++ == 0) {
        const char *subject = clc_arena_printf(&waste->arena, "%s", occurrence.subject);
        *sum = (struct finding){occurrence.kind,
                                subject ? subject : "",
                                place ? clc_arena_printf(&waste->arena, "%s", place) : NULL,
                                .count = 1,
                                .process = waste->timeline->info->number,
                                .call = occurrence.call,
                                .launch = occurrence.launch};
    }
    sum->bytes += occurrence.bytes;
    sum->ns += occurrence.ns;
}

static uint64_t recipe_of(const struct clc_build *build)
{
    uint64_t hash = clc_mix_text(build->compile_only, build->options);
    hash = CLC_MIX(CLC_MIX(hash, build->source), build->il.root.hash);
    for (size_t i = 0; i < build->include_count; i++)
        hash = CLC_MIX(hash, build->includes[i].text);
    for (size_t i = 0; i < build->constant_count; i++)
        hash = clc_mix(CLC_MIX(hash, build->constants[i].id), build->constants[i].value.data,
                       build->constants[i].value.size);
    for (size_t i = 0; i < build->result_count; i++)
        hash = CLC_MIX(hash, build->results[i].device);
    return hash;
}

static void check_build(struct scan *scan, const struct clc_build *build)
{
    struct waste *waste = scan->waste;
    if ((build->origin != CLC_ORIGIN_SOURCE && build->origin != CLC_ORIGIN_IL) ||
        scan->builds.count >= MOST_BUILDS)
        return;
    uint64_t hash = recipe_of(build);
    size_t before = scan->builds.count;
    uint64_t *first_call = clc_dictionary_add(&scan->builds, &hash, sizeof hash);
    if (!first_call)
        return;
    if (scan->builds.count > before) {
        *first_call = build->call;
        return;
    }
    struct clc_call call;
    char subject[64];
    snprintf(subject, sizeof subject, "the program that call %" PRIu64 " had built", *first_call);
    bool timed = waste_find(waste, CLC_RECORD_ENTRY, build->call, &call);
    waste_report(waste, (struct finding){FINDING_REPEATED_BUILD, subject, .call = build->call,
                                         .ns = timed ? call.end_ns - call.start_ns : 0});
}

static clc_status check_move(const struct clc_move *move, void *context)
{
    struct scan *scan = context;
    if (!move->launch) {
        transfers_move(&scan->transfers, move);
        return clc_ok();
    }
    struct clc_reader *reader = scan->waste->timeline->reader;
    bool loaded = !clc_failed(clc_launch_load(reader, move->launch->id, &scan->view));
    transfers_launch(&scan->transfers, loaded ? &scan->view : NULL);
    if (loaded)
        launches_check(&scan->recipes, scan->waste, &scan->view);
    return clc_ok();
}

static void check_record(struct scan *scan, const struct clc_record *record)
{
    clc_arena_reset(&scan->waste->scratch);
    if (record->kind == CLC_RECORD_BUILD)
        check_build(scan, record->data);
    else if (clc_failed(clc_moves_add(scan->moves, record)))
        scan->transfers.epoch++;
    if (record->kind == CLC_RECORD_ENTRY) {
        transfers_call(&scan->transfers, scan->waste, record->data);
        leaks_call(&scan->leaks, record->data);
    } else if (record->kind == CLC_RECORD_FREE) {
        transfers_release(&scan->transfers, ((const struct clc_free *)record->data)->id);
    }
}

clc_status waste_scan(struct waste *waste, struct timeline *timeline)
{
    const uint64_t kinds = CLC_MOVES_KINDS | CLC_KIND_BIT(CLC_RECORD_BUILD);
    struct scan scan = {.waste = waste, .builds.value_size = sizeof(uint64_t)};
    struct clc_progress progress = {"Looking for waste", "calls", .total = timeline->info->calls};
    struct clc_cursor *cursor;
    waste->timeline = timeline;
    CLC_TRY(clc_cursor_open(timeline->reader, kinds, &cursor));
    scan.moves = clc_moves_open(timeline->reader, check_move, &scan);
    for (struct clc_record record; scan.moves && clc_cursor_next(cursor, &record);) {
        check_record(&scan, &record);
        clc_progress_add(&progress, record.kind == CLC_RECORD_ENTRY);
    }
    /* Only a whole record of a process that came to its end shows what it never released. */
    if (timeline->info->ended && !*timeline->info->process->derived &&
        !clc_stream_is_cut(timeline->info) && !clc_failed(clc_reader_damage(timeline->reader)))
        leaks_report(&scan.leaks, waste);
    clc_progress_end(&progress);
    clc_cursor_close(cursor);
    clc_moves_close(scan.moves);
    transfers_free(&scan.transfers);
    clc_dictionary_free(&scan.recipes);
    leaks_free(&scan.leaks);
    clc_dictionary_free(&scan.builds);
    clc_launch_free(&scan.view);
    return waste->findings.failed || !scan.moves ? clc_no_memory() : clc_ok();
}

static int costliest_first(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    if (a->ns != b->ns)
        return a->ns < b->ns ? 1 : -1;
    return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

void waste_sort(struct waste *waste)
{
    clc_dictionary_sort(&waste->findings, costliest_first);
}

void waste_free(struct waste *waste)
{
    clc_dictionary_free(&waste->findings);
    clc_arena_free(&waste->scratch);
    clc_arena_free(&waste->arena);
}

static const struct {
    const char *name, *one, *many, *before, *after;
} wording[] = {
    [FINDING_REDUNDANT_UPLOAD] = {"redundant_upload", "redundant upload", "redundant uploads", "to",
                                  ": the device already held those bytes"},
    [FINDING_DUPLICATE_UPLOAD] = {"duplicate_upload", "duplicate upload", "duplicate uploads", "to",
                                  ": the same bytes had been sent before"},
    [FINDING_DUPLICATE_READ_BACK] = {"duplicate_read_back", "duplicate read", "duplicate reads",
                                     "of", ": the same bytes had been read before"},
    [FINDING_ROUND_TRIP] = {"round_trip", "round trip", "round trips", "of",
                            ": the bytes came back as they went"},
    [FINDING_REPEATED_BUILD] = {"repeated_build", "repeated build", "repeated builds", "of",
                                ", with the same options"},
    [FINDING_NO_EFFECT] = {"launch_without_effect", "launch", "launches", "of", " changed nothing"},
    [FINDING_LEAK] = {"leak", "leaked object", "leaked objects", "of type", ", never released"},
};

const char *finding_name(const struct finding *finding)
{
    return wording[finding->kind].name;
}

void finding_describe(const struct finding *finding, struct clc_buffer *out)
{
    clc_buffer_printf(
        out, "%s %s %s%s",
        clc_human_plural(finding->count, wording[finding->kind].one, wording[finding->kind].many)
            .text,
        wording[finding->kind].before, finding->subject, wording[finding->kind].after);
}
