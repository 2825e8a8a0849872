#include "analysis/timeline/tracks.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_LANES = 32,
    MOST_TRACKS = 100000
};

static struct track identify(const struct timeline *timeline, const struct event *event)
{
    struct track track = {.process = timeline->info->number, .owner = event->thread};
    if (event->kind == EVENT_KERNEL || event->kind == EVENT_COMMAND) {
        track.kind = TRACK_QUEUE;
        track.owner = event->launch ? event->launch->launch.queue : event->command->queue;
    } else if (event->kind == EVENT_MARKER) {
        track.kind = event->marker->kind == CLC_MARKER_SPAN ? TRACK_SPANS : TRACK_MARKERS;
        track.owner = track.kind == TRACK_SPANS ? 0 : event->thread;
    } else {
        track.kind = event->kind == EVENT_CALL     ? TRACK_CALLS
                     : event->kind == EVENT_SAMPLE ? TRACK_SAMPLES
                                                   : TRACK_OVERHEAD;
    }
    return track;
}

static const char *name_track(struct clc_arena *arena, struct clc_reader *reader,
                              const struct track *track)
{
    static const char *const prefixes[] = {
        [TRACK_MARKERS] = "Markers of thread",           [TRACK_CALLS] = "Thread",
        [TRACK_SAMPLES] = "Samples of thread",           [TRACK_QUEUE] = "Queue",
        [TRACK_OVERHEAD] = "Capture overhead on thread",
    };
    if (track->kind == TRACK_SPANS)
        return "Marker ranges";
    struct clc_arena scratch = {0};
    struct clc_queue queue;
    struct clc_device device;
    bool on_device =
        track->kind == TRACK_QUEUE &&
        !clc_failed(clc_reader_find(reader, CLC_RECORD_QUEUE, track->owner, &scratch, &queue)) &&
        !clc_failed(clc_reader_find(reader, CLC_RECORD_DEVICE, queue.device, &scratch, &device));
    const char *name =
        clc_arena_printf(arena, "%s %" PRIu64 "%s%s", prefixes[track->kind], track->owner,
                         on_device ? " on " : "", on_device ? device.name : "");
    clc_arena_free(&scratch);
    return name ? name : "";
}

struct track *tracks_place(struct tracks *tracks, const struct timeline *timeline,
                           const struct event *event)
{
    struct track wanted = identify(timeline, event);
    bool nests = wanted.kind != TRACK_QUEUE && wanted.kind != TRACK_SPANS;
    tracks->all.value_size = sizeof(struct track);
    for (;; wanted.lane++) {
        uint64_t key[] = {wanted.process, wanted.kind, wanted.owner, wanted.lane};
        if (tracks->all.count >= MOST_TRACKS && !clc_dictionary_find(&tracks->all, key, sizeof key))
            key[2] = wanted.owner = 0;
        struct track *track = clc_dictionary_add(&tracks->all, key, sizeof key);
        if (!track)
            return NULL;
        if (track->events == 0) {
            *track = wanted;
            track->name = name_track(&tracks->arena, timeline->reader, track);
        }
        if (nests || !event->timed || track->end_ns <= event->start_ns ||
            wanted.lane + 1 == MOST_LANES) {
            track->events++;
            track->end_ns = event->timed ? event->end_ns : track->end_ns;
            return track;
        }
    }
}

void tracks_free(struct tracks *tracks)
{
    clc_dictionary_free(&tracks->all);
    clc_arena_free(&tracks->arena);
}

void timeline_process_name(const struct timeline *timeline, struct clc_buffer *out)
{
    const struct clc_process *process = timeline->info->process;
    clc_buffer_printf(out, "%s (process %u",
                      process->argument_count ? basename(process->arguments[0]) : "",
                      timeline->info->number);
    if (*process->rank)
        clc_buffer_printf(out, ", rank %s", process->rank);
    clc_buffer_printf(out, ")");
}
