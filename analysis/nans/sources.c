#include "analysis/nans/sources.h"

#include "analysis/common/mix.h"
#include "base/sort.h"

enum {
    MOST_TRACED = 1 << 18,
    MAX_COPIES = 1024, /* that an element is followed through */
    MOST_FATES = 256,
};

struct write {
    uint64_t launch, allocation;
    struct clc_span span;
    uint32_t tag;
    enum clc_special kind;
};

/* What an element's trail led to from a launch, so that no later one goes back further. Tag 0 is
 * junk. */
struct traced {
    uint64_t launch; /* plus 1 */
    uint64_t chunk, tag;
};

struct tracing {
    struct search *search;
    enum clc_special kind;
    struct clc_moment at;
    uint64_t offset;
    uint64_t pointer; /* of an array whose end is not known, else UINT64_MAX */
    struct traced known;
    bool copied, stale;
    uint64_t tag;
    struct clc_writer_of writer;
    struct clc_moment source;
    uint64_t source_offset;
};

clc_status add_origin(struct search *search, const struct clc_judged *array, enum clc_special kind,
                      struct clc_nan_origin origin, uint64_t *tag)
{
    const struct clc_launch_view *view = search->view;
    struct clc_buffer *origins = &search->nans->storage;
    struct clc_launch_operand operand = clc_operand(view, array->operand);
    origin.kind = kind;
    origin.process = search->process;
    origin.launch = view->launch.id;
    origin.site = clc_mix_text(clc_mix_text(0, view->kernel.name), view->launch.place);
    origin.time = view->execution.host_ns;
    origin.operand = array->operand;
    origin.allocation = operand.argument->allocation;
    struct clc_elements elements = clc_judge_elements(&search->judge, array->operand);
    origin.size = clc_element_at(&elements, origin.elements.first).member->size;
    for (size_t i = 0; origin.how == CLC_NAN_MADE && i < search->judge.count; i++)
        origin.blind |= search->judge.arrays[i].unchecked != NULL;
    origin.dropped = operand.label && operand.label->born;
    clc_buffer_append(origins, &origin, sizeof origin);
    *tag = origins->size / sizeof origin;
    return clc_buffer_status(origins);
}

clc_status note_written(struct search *search, const struct clc_judged *array,
                        enum clc_special kind, uint64_t tag)
{
    struct clc_launch_operand operand = clc_operand(search->view, array->operand);
    const struct write write = {search->view->launch.id, operand.argument->allocation,
                                operand.typed, (uint32_t)tag, kind};
    clc_buffer_append(&search->writes, &write, sizeof write);
    return clc_dictionary_add(&search->written, &write.allocation, sizeof write.allocation)
               ? clc_buffer_status(&search->writes)
               : clc_no_memory();
}

static const struct write *find_write(const struct tracing *tracing, uint64_t launch)
{
    const struct clc_buffer *writes = &tracing->search->writes;
    const struct write *first = (const struct write *)writes->data;
    size_t count = writes->size / sizeof *first;
    const struct write *write =
        count ? bsearch(&launch, first, count, sizeof *first, clc_by_first_number) : NULL;
    while (write && write > first && write[-1].launch == launch)
        write--;
    for (; write && write < first + count && write->launch == launch; write++)
        if (write->allocation == tracing->at.allocation && write->kind == tracing->kind &&
            tracing->offset - write->span.offset < write->span.size)
            return write;
    return NULL;
}

/* With no label, a pointer into a pool is followed by other arrays, which may be long dead. */
static bool lies_beside(const struct tracing *tracing, uint64_t start)
{
    return !tracing->copied && start > tracing->pointer &&
           clc_history_points_at(tracing->search->history, tracing->at.allocation, start);
}

/* A digest says only that something in an allocation changed, but the counts show that it was not
 * one of these. */
static bool was_counted(struct clc_reader *reader, const struct clc_launch_view *view, int operand)
{
    struct clc_arena arena = {0};
    struct clc_digests digests;
    if (!clc_has_digests(reader) || !view->has_outputs)
        return false;
    const struct clc_array_digest *array =
        operand < 0 || clc_failed(clc_digests_load(reader, view, &arena, &digests))
            ? NULL
            : clc_digests_array(&digests, view, (size_t)operand);
    bool counted = operand < 0 || (array && (array->floats || !array->delta));
    clc_arena_free(&arena);
    return counted;
}

static void meet_launch(struct tracing *tracing, const struct clc_change *change, bool *done)
{
    const struct clc_launch_view *view = change->view;
    const struct write *write = find_write(tracing, view->launch.id);
    int operand = clc_operand_at(view, tracing->at.allocation, tracing->offset);
    if (write &&
        (change->changed || change->oldest || origin_at(tracing->search, write->tag)->over_same)) {
        bool asked_for = origin_at(tracing->search, write->tag)->how == CLC_NAN_CONSTANT;
        tracing->stale = asked_for && lies_beside(tracing, write->span.offset);
        tracing->tag = write->tag;
        *done = true;
    } else if (change->changed && !was_counted(tracing->search->judge.reader, view, operand)) {
        tracing->stale = operand >= 0 && !tracing->copied &&
                         view->launch.arguments[operand].offset > tracing->pointer;
        clc_change_writer(tracing->search->judge.reader, change, &tracing->writer);
        *done = true;
    } else if (!tracing->copied && view->launch.id + 1 == tracing->known.launch) {
        tracing->tag = tracing->known.tag;
        tracing->stale = !tracing->tag;
        *done = true;
    } else {
        /* A step that repeats the last one gets the same place in the pool, and changes nothing. */
        tracing->stale = *done = change->oldest && !clc_launch_changed_nothing(view);
    }
}

static clc_status meet_change(const struct clc_change *change, void *context, bool *done)
{
    struct tracing *tracing = context;
    if (change->view) {
        meet_launch(tracing, change, done);
        return clc_ok();
    }
    *done = true;
    tracing->stale = !change->unseen && lies_beside(tracing, change->offset);
    tracing->source = change->source;
    tracing->source_offset = change->source_offset;
    if (!change->source.allocation)
        clc_change_writer(tracing->search->judge.reader, change, &tracing->writer);
    return clc_ok();
}

static clc_status open_history(struct search *search)
{
    return search->history ? clc_ok() : clc_history_open(search->judge.reader, &search->history);
}

static clc_status follow(struct tracing *tracing, uint64_t size)
{
    CLC_TRY(open_history(tracing->search));
    for (size_t copies = 0; copies < MAX_COPIES; copies++) {
        tracing->source.allocation = 0;
        CLC_TRY(clc_history_trail(tracing->search->history, &tracing->at,
                                  (struct clc_span){tracing->offset, size}, NULL, meet_change,
                                  tracing));
        if (tracing->stale || !tracing->source.allocation)
            break;
        tracing->at = tracing->source;
        tracing->offset = tracing->source_offset;
        tracing->copied = true;
    }
    return clc_ok();
}

/* All that one command, or one launch that was not checked, put there have one origin. */
static clc_status tag_writer(struct tracing *tracing, const struct clc_judged *array,
                             struct clc_some elements)
{
    struct search *search = tracing->search;
    const struct clc_writer_of *writer = &tracing->writer;
    if (writer->unseen && !writer->certain)
        tracing->writer = (struct clc_writer_of){0};
    bool unchecked =
        writer->by ? writer->by == CLC_BY_LAUNCH : !clc_history_whole(search->judge.reader);
    const uint64_t key[] = {writer->by, writer->id, tracing->at.allocation, tracing->kind};
    search->commands.value_size = sizeof tracing->tag;
    uint64_t *tag = clc_dictionary_add(&search->commands, key, sizeof key);
    if (!tag)
        return clc_no_memory();
    if (!*tag) {
        struct clc_nan_origin origin = {
            unchecked ? CLC_NAN_UNTYPED : CLC_NAN_GIVEN, .before = true, .elements = elements,
            .writer = clc_arena_copy(&search->nans->arena, writer, sizeof *writer)};
        CLC_TRY(origin.writer ? add_origin(search, array, tracing->kind, origin, tag)
                              : clc_no_memory());
    }
    tracing->tag = *tag;
    return clc_ok();
}

static clc_status trace(struct search *search, const struct clc_judged *array,
                        const struct clc_elements *elements, enum clc_special kind, uint64_t *tag)
{
    const struct clc_special_census *census = &array->census.of[kind];
    const struct clc_launch_operand *operand = &elements->operand;
    const struct clc_launch_view *view = elements->view;
    struct clc_some some = census->held.count ? census->held : census->junk;
    bool endless = !operand->label && clc_launch_uses_pools(&view->launch);
    struct tracing tracing = {search,
                              kind,
                              {operand->argument->allocation, .view = view},
                              some.first,
                              .pointer = endless ? operand->argument->offset : UINT64_MAX};
    struct clc_chunk chunk = {.hash.low = array->digest};
    if (!clc_has_digests(search->judge.reader))
        CLC_TRY(clc_reader_chunks(search->judge.reader, &operand->memory->before.content,
                                  some.first / CLC_CHUNK_SIZE, 1, &chunk));
    const uint64_t key[] = {tracing.at.allocation, some.first, kind, tracing.pointer,
                            operand->label ? operand->label->born : 0};
    if (search->traced.count == MOST_TRACED)
        clc_dictionary_free(&search->traced);
    search->traced.value_size = sizeof(struct traced);
    struct traced *slot = clc_dictionary_add(&search->traced, key, sizeof key);
    if (!slot)
        return clc_no_memory();
    tracing.known = *slot;
    if (!slot->launch || slot->chunk != chunk.hash.low) {
        CLC_TRY(follow(&tracing, clc_element_at(elements, some.first).member->size));
        /* Memory may start out with values, as a module's variables do, or in an excerpt. Counts
         * that a device made include junk. */
        bool had_them = census->held.count && !tracing.copied &&
                        (!array->digest || *operand->memory->allocation.symbol);
        had_them |= census->held.count && !clc_history_whole(search->judge.reader);
        if (!tracing.stale && !tracing.tag && (tracing.writer.by || had_them))
            CLC_TRY(tag_writer(&tracing, array, some));
        *slot = (struct traced){.chunk = chunk.hash.low, .tag = tracing.stale ? 0 : tracing.tag};
    }
    slot->launch = view->launch.id + 1;
    *tag = slot->tag;
    return clc_ok();
}

clc_status trace_sources(struct clc_judge *judge, struct clc_judged *array,
                         const struct clc_elements *elements, enum clc_special kind)
{
    struct search *search = (struct search *)judge;
    struct clc_special_census *census = &array->census.of[kind];
    const struct clc_launch_operand *operand = &elements->operand;
    uint64_t allocation = operand->argument->allocation, *tag = &array->of[kind].tag;
    /* What looks like junk is none if a launch has written the same bits there since. */
    if (elements->fresh || (!census->held.count &&
                            !clc_dictionary_find(&search->written, &allocation, sizeof allocation)))
        return clc_ok();
    CLC_TRY(trace(search, array, elements, kind, tag));
    if (*tag && !census->held.count) {
        census->held = census->junk;
        census->junk = (struct clc_some){0};
    } else if (!*tag && census->held.count) {
        census->junk = census->held;
        census->held = (struct clc_some){0};
    }
    return clc_ok();
}

/* The origins that no later launch had, up to the first that one did. */
struct reading {
    struct search *search;
    uint64_t tags[MOST_FATES];
    bool freed[MOST_FATES];
    size_t count;
};

static clc_status meet_read_back(const struct clc_move *move, void *context)
{
    struct reading *reading = context;
    const struct clc_box *box = &move->source;
    for (size_t i = 0; i < reading->count && move->kind != CLC_COMMAND_COPY && box->size; i++) {
        struct clc_nan_origin *origin = origin_at(reading->search, reading->tags[i]);
        uint64_t offset = origin->elements.first, byte = clc_box_byte(box, offset);
        if (origin->read_back || origin->kind != CLC_NAN || origin->allocation != box->allocation ||
            byte == box->size || clc_box_offset(box, byte) != offset)
            continue;
        struct tracing tracing = {reading->search,
                                  origin->kind,
                                  {box->allocation, .call = move->call, .step = move->step},
                                  offset,
                                  .pointer = UINT64_MAX};
        CLC_TRY(follow(&tracing, origin->size));
        origin->read_back = !tracing.stale && tracing.tag == reading->tags[i];
    }
    return clc_ok();
}

static void meet_record(struct reading *reading, const struct clc_record *record)
{
    for (size_t i = 0; i < reading->count; i++) {
        struct clc_nan_origin *origin = origin_at(reading->search, reading->tags[i]);
        if (record->kind == CLC_RECORD_FREE)
            reading->freed[i] |= ((const struct clc_free *)record->data)->id == origin->allocation;
        origin->dropped |= reading->freed[i] && record->kind == CLC_RECORD_LAUNCH;
    }
}

clc_status find_fates(struct search *search)
{
    struct reading reading = {.search = search};
    size_t count = search->nans->storage.size / sizeof(struct clc_nan_origin);
    for (uint64_t tag = 1; tag <= count && reading.count < MOST_FATES; tag++) {
        const struct clc_nan_origin *origin = origin_at(search, tag);
        if (origin->process == search->process && origin->how == CLC_NAN_MADE && origin->used)
            break;
        if (origin->process == search->process && origin->how == CLC_NAN_MADE)
            reading.tags[reading.count++] = tag;
    }
    if (!reading.count)
        return clc_ok();
    struct clc_cursor *cursor;
    CLC_TRY(clc_cursor_open(search->judge.reader, CLC_MOVES_KINDS, &cursor));
    struct clc_moves *moves = clc_moves_open(search->judge.reader, meet_read_back, &reading);
    clc_status status = moves ? clc_ok() : clc_no_memory();
    for (struct clc_record record; !clc_failed(status) && clc_cursor_next(cursor, &record);) {
        if (record.kind == CLC_RECORD_FREE || record.kind == CLC_RECORD_LAUNCH)
            meet_record(&reading, &record);
        status = clc_moves_add(moves, &record);
    }
    clc_moves_close(moves);
    clc_cursor_close(cursor);
    return status;
}

void forget_sources(struct search *search)
{
    clc_history_close(search->history);
    clc_buffer_free(&search->writes);
    clc_dictionary_free(&search->written);
    clc_dictionary_free(&search->commands);
    clc_dictionary_free(&search->harmless);
    clc_dictionary_free(&search->elementwise);
    clc_dictionary_free(&search->traced);
    search->history = NULL;
}
