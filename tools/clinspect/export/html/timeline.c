/* A browser cannot hold ten million events. Once a kind has had its share of single events, the
 * short ones that follow each other closely on a track become one block. */
#include "analysis/timeline/paths.h"
#include "analysis/timeline/tracks.h"
#include "base/text/human.h"
#include "tools/clinspect/export/html/report.h"

enum {
    SINGLE_EVENTS = 200000, /* of each kind */
    BLOCKS = 20000,         /* across the whole run, on one track */
    MOST_WRITTEN = 1500000,
};

struct block {
    uint64_t start_ns, end_ns, count;
};

struct drawing {
    struct clc_page *page;
    struct tracks tracks;
    struct paths paths;
    struct clc_dictionary blocks; /* the open one of each track, by its number */
    uint64_t singles[EVENT_KIND_COUNT], written;
};

static void write_event(struct timeline *timeline, size_t track, const char *name,
                        const struct block *span, int64_t launch)
{
    struct drawing *drawing = timeline->context;
    struct clc_json *json = &drawing->page->json;
    if (drawing->written++ >= MOST_WRITTEN)
        return;
    clc_json_unsigned(json, NULL, track);
    clc_page_kernel(drawing->page, NULL, name);
    clc_json_signed(json, NULL, (int64_t)(span->start_ns - timeline->first_ns));
    clc_json_unsigned(json, NULL, span->end_ns - span->start_ns);
    clc_json_signed(json, NULL, launch);
}

static void close_block(struct timeline *timeline, struct block *block)
{
    const size_t *track = clc_dictionary_key(block);
    if (block->count)
        write_event(timeline, *track, clc_human_plural(block->count, "event", "events").text, block,
                    -1);
    block->count = 0;
}

static clc_status add_to_block(struct timeline *timeline, size_t track, const struct block *span,
                               uint64_t length_ns)
{
    struct drawing *drawing = timeline->context;
    struct block *block = clc_dictionary_add(&drawing->blocks, &track, sizeof track);
    if (!block)
        return clc_no_memory();
    if (span->start_ns > block->start_ns + length_ns)
        close_block(timeline, block);
    if (block->count++ == 0)
        *block = *span;
    if (span->end_ns > block->end_ns)
        block->end_ns = span->end_ns;
    return clc_ok();
}

static clc_status add_event(struct timeline *timeline, const struct event *event)
{
    struct drawing *drawing = timeline->context;
    const struct track *track = tracks_place(&drawing->tracks, timeline, event);
    if (!track)
        return clc_no_memory();
    struct block span = {event->start_ns, event->end_ns, 1};
    uint64_t block_ns = (timeline->last_ns - timeline->first_ns) / BLOCKS;
    if (drawing->singles[event->kind]++ >= SINGLE_EVENTS && span.end_ns - span.start_ns < block_ns)
        return add_to_block(timeline, clc_dictionary_index(track), &span, block_ns);
    const char *name = event->sample
                           ? paths_innermost(&drawing->paths, timeline->reader, event->sample->path)
                           : event->name;
    write_event(timeline, clc_dictionary_index(track), name, &span,
                event->launch ? (int64_t)event->launch->launch.id : -1);
    return clc_ok();
}

static clc_status end_process(struct timeline *timeline)
{
    struct drawing *drawing = timeline->context;
    for (size_t i = 0; i < drawing->blocks.count; i++)
        close_block(timeline, clc_dictionary_at(&drawing->blocks, i));
    clc_dictionary_free(&drawing->blocks);
    return clc_ok();
}

static void write_tracks(struct clc_json *json, const struct tracks *tracks)
{
    clc_json_begin_array(json, "tracks");
    for (size_t i = 0; i < tracks->all.count; i++) {
        const struct track *track = clc_dictionary_at(&tracks->all, i);
        clc_json_begin_object(json, NULL);
        clc_json_string(json, "name", track->name);
        clc_json_unsigned(json, "process", track->process);
        clc_json_unsigned(json, "order", track->kind);
        clc_json_bool(json, "device", track->kind == TRACK_QUEUE);
        clc_json_bool(json, "overhead", track->kind == TRACK_OVERHEAD);
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
}

clc_status report_write_timeline(struct clc_page *page, const struct clc_export *request)
{
    struct drawing drawing = {page, .paths.names = request->names,
                              .blocks.value_size = sizeof(struct block)};
    struct timeline timeline = {
        CLC_EXPORTED(request), .kinds = ALL_EVENTS & ~EVENT_BIT(EVENT_MEMORY),
        .visit = add_event,    .end_process = end_process,
        .context = &drawing,   .quiet = true};
    clc_json_begin_array(&page->json, "events");
    clc_status status = timeline_walk(&timeline);
    clc_json_end_array(&page->json);
    clc_json_unsigned(&page->json, "events_left_out",
                      drawing.written > MOST_WRITTEN ? drawing.written - MOST_WRITTEN : 0);
    write_tracks(&page->json, &drawing.tracks);
    clc_dictionary_free(&drawing.blocks);
    tracks_free(&drawing.tracks);
    paths_free(&drawing.paths);
    return status;
}
