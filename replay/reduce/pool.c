/* Rids a specimen of the other arrays in its pools. A trial on a GPU takes a second, so this starts
 * from what the capture says of each array, and tries that out. */
#include "replay/reduce/reducer.h"

#include "analysis/compare/anchors.h"
#include "analysis/history/history.h"

#include <string.h>
#include <sys/param.h>

/* An array's end is found to within so many bytes. */
#define GRAIN 4

/* From one pointer to the next. The specimen has the first `kept` bytes. */
struct stretch {
    uint64_t start, size, kept;
    uint64_t given, changed; /* so many seem to be the array; the launch changed none after these */
    size_t memory;
    bool labelled;
};

static void add_stretches(const struct clc_launch_view *view, size_t index,
                          const struct clc_buffer *anchors, struct clc_history *history,
                          struct clc_buffer *list)
{
    const struct clc_allocation *allocation = &view->memory[index].allocation;
    const struct clc_anchor *all = (const void *)anchors->data;
    for (uint64_t start = 0, end, labelled = 0; start < allocation->size; start = end) {
        bool pointed = *allocation->symbol;
        end = allocation->size;
        for (const struct clc_anchor *at = all; at < all + anchors->size / sizeof *all; at++) {
            if (at->memory[0] != &view->memory[index])
                continue;
            if (at->place[0] > start)
                end = MIN(end, at->place[0]);
            if (at->place[0] == start && !at->fresh)
                labelled = MAX(labelled, start + at->extent[0]);
            pointed |= at->place[0] == start && !at->fresh;
        }
        struct stretch stretch = {start, end - start, .memory = index,
                                  .labelled = labelled > start};
        if (stretch.labelled)
            stretch.given = labelled - start;
        else if (pointed)
            stretch.given =
                clc_allocation_host_visible(allocation) || *allocation->symbol
                    ? stretch.size
                    : clc_history_written_from(history, &view->launch, allocation->id, start);
        stretch.given = MIN(stretch.given, stretch.size);
        clc_buffer_append(list, &stretch, sizeof stretch);
    }
}

static clc_status list_stretches(const struct clc_specimen *specimen, struct clc_buffer *list)
{
    const struct clc_side side = {.reader = specimen->reader, .view = specimen->view};
    struct clc_buffer anchors = {0};
    struct clc_history *history = NULL;
    clc_status status;
    CLC_TRY_CLEANUP(clc_anchors_find((const struct clc_side *[]){&side, &side}, &anchors));
    CLC_TRY_CLEANUP(clc_history_open(specimen->reader, &history));
    for (size_t i = 0; i < specimen->view->memory_count; i++)
        add_stretches(specimen->view, i, &anchors, history, list);
    status = clc_buffer_status(list);
cleanup:
    clc_history_close(history);
    clc_buffer_free(&anchors);
    return status;
}

struct isolation {
    struct clc_reducer *reducer;
    struct clc_mirror whole; /* the inputs as they were */
    struct stretch *stretches;
    size_t count;
};

static void set_kept(struct isolation *isolation, struct stretch *stretch, uint64_t kept)
{
    uint8_t *bytes = isolation->reducer->specimen.before.bytes[stretch->memory] + stretch->start;
    memcpy(bytes, isolation->whole.bytes[stretch->memory] + stretch->start, kept);
    memset(bytes + kept, 0, stretch->size - kept);
    stretch->kept = kept;
}

/* Ends it after its last byte that is not zero. */
static void tighten(const struct isolation *isolation, struct stretch *stretch)
{
    const uint8_t *bytes = isolation->whole.bytes[stretch->memory] + stretch->start;
    while (stretch->kept && !bytes[stretch->kept - 1])
        stretch->kept--;
}

/* Finds how few of its first bytes will do. Most guesses are right, or else wholly wrong. */
static clc_status shorten(struct isolation *isolation, struct stretch *stretch)
{
    uint64_t enough = 0;
    tighten(isolation, stretch);
    for (unsigned round = 0; enough < stretch->kept; round++) {
        uint64_t old = stretch->kept, last = (old - 1) / GRAIN * GRAIN;
        uint64_t size = round == 0 ? 0 : round == 1 ? last : (enough + last) / 2 / GRAIN * GRAIN;
        bool kept;
        set_kept(isolation, stretch, size);
        CLC_TRY(clc_reducer_try(isolation->reducer, &kept));
        if (kept) {
            tighten(isolation, stretch);
        } else {
            set_kept(isolation, stretch, old);
            enough = size + GRAIN;
        }
    }
    return clc_ok();
}

enum guess {
    OUTPUTS_ARE_NOT_READ,
    OUTPUTS_ARE_READ,
    MORE_IS_READ_THAN_WRITTEN,
    GUESS_COUNT,
};

static uint64_t size_under(const struct stretch *stretch, enum guess guess)
{
    if (guess == GUESS_COUNT)
        return stretch->size;
    if (guess == MORE_IS_READ_THAN_WRITTEN || !stretch->changed)
        return MAX(stretch->given, stretch->changed);
    return guess == OUTPUTS_ARE_NOT_READ ? 0
           : stretch->labelled           ? stretch->given
                                         : stretch->changed;
}

static void find_changed(const struct isolation *isolation, struct stretch *stretch)
{
    const struct clc_probe *probe = &isolation->reducer->probe;
    const uint8_t *before = isolation->whole.bytes[stretch->memory] + stretch->start;
    const uint8_t *after = probe->after[0].bytes[stretch->memory] + stretch->start;
    uint64_t size = probe->finished && memcmp(before, after, stretch->size) ? stretch->size : 0;
    while (size && before[size - 1] == after[size - 1])
        size--;
    stretch->changed = MIN(roundup(size, GRAIN), stretch->size);
}

static clc_status isolate(struct isolation *isolation)
{
    struct stretch *stretches = isolation->stretches, *end = stretches + isolation->count;
    bool guessed = false;
    for (struct stretch *stretch = stretches; stretch < end; stretch++)
        find_changed(isolation, stretch);
    for (enum guess guess = 0; !guessed && guess <= GUESS_COUNT; guess++) {
        bool other = guess == 0;
        for (struct stretch *stretch = stretches; stretch < end; stretch++) {
            other |= size_under(stretch, guess) != stretch->kept;
            set_kept(isolation, stretch, size_under(stretch, guess));
        }
        if (other && guess < GUESS_COUNT)
            CLC_TRY(clc_reducer_try(isolation->reducer, &guessed));
    }
    for (struct stretch *stretch = stretches; stretch < end; stretch++)
        if (!guessed || !stretch->labelled)
            CLC_TRY(shorten(isolation, stretch));
    /* Where the launch reads past an array or before it, others may lie in between. */
    isolation->reducer->reduction->pools_in_doubt = !guessed;
    return clc_ok();
}

clc_status clc_isolate_arrays(struct clc_reducer *reducer)
{
    struct isolation isolation = {.reducer = reducer};
    struct clc_buffer list = {0};
    clc_status status;
    CLC_TRY_CLEANUP(list_stretches(&reducer->specimen, &list));
    CLC_TRY_CLEANUP(clc_mirror_open(&isolation.whole, reducer->specimen.view, false));
    clc_mirror_copy(&isolation.whole, &reducer->specimen.before);
    isolation.stretches = (struct stretch *)list.data;
    isolation.count = list.size / sizeof *isolation.stretches;
    status = isolate(&isolation);
cleanup:
    clc_mirror_close(&isolation.whole);
    clc_buffer_free(&list);
    return status;
}
