#include "analysis/history/trail.h"

#include "analysis/history/recall.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* The span's part of one chunk, at the point that the trail has reached. */
struct part {
    struct clc_hash chunk; /* that the bytes were taken from, or 0 */
    struct clc_hash bytes;
    struct clc_holding holding;
};

struct trail {
    struct clc_history *history;
    const struct memory *memory;
    const struct clc_elements *elements;
    struct clc_span span;
    size_t first, count; /* of chunks */
    struct part *parts;
    struct clc_chunk *names;
    struct clc_content content; /* that all parts were taken from, if one */
    /* Since compare_from_here(): some bytes differ, and some were not known on both sides. */
    bool differs, doubtful;
    uint64_t first_change;
    uint64_t call; /* of the event that was passed last */
    bool host_visible, done;
    struct clc_launch_view view;
    clc_change_visitor visit;
    void *context;
    uint8_t bytes[CLC_CHUNK_SIZE + sizeof(uint64_t)];
};

static double value_of(struct clc_number number)
{
    return clc_member_number(number.member, number.bits);
}

static void add_holding(struct clc_holding *sum, const struct clc_holding *part)
{
    if (!sum->first.member)
        sum->first = part->first;
    if (part->finite && (!sum->finite || value_of(part->min) < value_of(sum->min)))
        sum->min = part->min;
    if (part->finite && (!sum->finite || value_of(part->max) > value_of(sum->max)))
        sum->max = part->max;
    sum->finite += part->finite;
    sum->nan += part->nan;
    sum->infinite += part->infinite;
}

struct tally {
    const uint8_t *bytes;
    uint64_t offset;
    struct clc_holding holding;
    double min, max;
};

static void tally_element(const struct clc_member *member, uint64_t offset, void *context)
{
    struct tally *tally = context;
    struct clc_holding *holding = &tally->holding;
    struct clc_number number = {member,
                                clc_element_bits(member, tally->bytes + (offset - tally->offset))};
    double value = value_of(number);
    if (!holding->first.member)
        holding->first = number;
    if (!isfinite(value)) {
        ++*(isnan(value) ? &holding->nan : &holding->infinite);
        return;
    }
    if (value < tally->min) {
        tally->min = value;
        holding->min = number;
    }
    if (value > tally->max) {
        tally->max = value;
        holding->max = number;
    }
    holding->finite++;
}

static struct clc_holding total(const struct trail *trail)
{
    struct clc_holding sum = {.known = trail->elements};
    for (size_t i = 0; sum.known && i < trail->count; i++) {
        sum.known = trail->parts[i].holding.known;
        add_holding(&sum, &trail->parts[i].holding);
    }
    return sum;
}

/* A part's bytes, and those of a packed struct's member that starts in it and ends after it. */
static struct clc_span to_read(const struct trail *trail, size_t index)
{
    struct clc_span part = clc_span_in_chunk(trail->span, trail->first + index);
    if (trail->elements && index + 1 < trail->count) {
        uint64_t end = part.offset + part.size;
        struct clc_element last = clc_element_at(trail->elements, end - 1);
        part.size += MAX(last.offset + last.member->size, end) - end;
    }
    return part;
}

/* True where the part's figures are to be found anew. */
static bool take_hash(struct trail *trail, size_t index, struct clc_hash hash)
{
    struct part *part = &trail->parts[index];
    bool known = part->holding.known, same = known && clc_hash_equal(part->bytes, hash);
    if (known && !same && !trail->differs) {
        trail->differs = true;
        trail->first_change = clc_span_in_chunk(trail->span, trail->first + index).offset;
    }
    trail->doubtful |= !known;
    part->bytes = hash;
    part->holding.known = true;
    return !same;
}

static void take_bytes(struct trail *trail, size_t index)
{
    const struct clc_elements *elements = trail->elements;
    struct clc_span span = to_read(trail, index);
    for (uint64_t i = 0; elements && elements->gaps && i < span.size; i++)
        trail->bytes[i] *= trail->count == 1 && span.size <= sizeof(uint64_t)
                               ? 1
                               : clc_elements_hold(elements, span.offset + i);
    if (!take_hash(trail, index, clc_hash_bytes(trail->bytes, span.size)) || !elements)
        return;
    struct tally tally = {trail->bytes, span.offset, {.known = true}, INFINITY, -INFINITY};
    clc_elements_visit(elements, clc_span_in_chunk(trail->span, trail->first + index), NULL,
                       tally_element, &tally);
    trail->parts[index].holding = tally.holding;
}

static void forget(struct trail *trail, size_t index)
{
    trail->parts[index] = (struct part){0};
    trail->content = (struct clc_content){0};
    trail->doubtful = true;
}

static clc_status take_content(struct trail *trail, const struct clc_content *content)
{
    const struct clc_reader *reader = trail->history->reader;
    if (content->size && clc_content_equal(content, &trail->content))
        return clc_ok();
    if (!clc_content_stored(content)) {
        for (size_t i = 0; i < trail->count; i++)
            forget(trail, i);
        trail->content = *content;
        return clc_ok();
    }
    CLC_TRY(clc_reader_chunks(reader, content, trail->first, trail->count, trail->names));
    for (size_t i = 0; i < trail->count; i++) {
        struct clc_span span = to_read(trail, i);
        struct clc_hash hash = trail->names[i].hash;
        size_t size = clc_chunk_size(content->size, trail->first + i);
        if (clc_hash_equal(trail->parts[i].chunk, hash) &&
            span.offset % CLC_CHUNK_SIZE + span.size <= size)
            continue;
        trail->parts[i].chunk = hash;
        if (!trail->elements && span.size == size) {
            take_hash(trail, i, hash);
            continue;
        }
        CLC_TRY(clc_reader_content(reader, content, span.offset, span.size, trail->bytes));
        take_bytes(trail, i);
    }
    trail->content = *content;
    return clc_ok();
}

/* Brings the parts that a command wrote in to where the first `count` events left them. */
static clc_status take_recalled(struct trail *trail, const struct event *event, size_t count,
                                bool or_forget)
{
    size_t from = MAX(event->start / CLC_CHUNK_SIZE, trail->first) - trail->first;
    size_t end = MIN(clc_chunk_count(event->end) - trail->first, trail->count);
    for (size_t i = from; i < end; i++) {
        bool known, wanted = or_forget || trail->host_visible || !trail->parts[i].holding.known;
        if (!wanted)
            continue;
        CLC_TRY(
            recall(trail->history, trail->memory, count, to_read(trail, i), trail->bytes, &known));
        if (known) {
            take_bytes(trail, i);
            trail->parts[i].chunk = (struct clc_hash){0};
            trail->content = (struct clc_content){0};
        } else if (or_forget) {
            forget(trail, i);
        }
    }
    return clc_ok();
}

static struct clc_holding compare_from_here(struct trail *trail)
{
    trail->differs = trail->doubtful = false;
    return total(trail);
}

/* Nothing on record lies between the two points that were compared. */
static clc_status report_unseen(struct trail *trail, const struct clc_holding *new)
{
    const struct clc_stream_info *info = clc_reader_info(trail->history->reader);
    if (!trail->differs)
        return clc_ok();
    const struct clc_change change = {.by = CLC_BY_HOST,
                                      .call = trail->call,
                                      .unseen = true,
                                      .changed = true,
                                      .certain = !*info->process->derived,
                                      .old = total(trail),
                                      .new = *new};
    return trail->visit(&change, trail->context, &trail->done);
}

static clc_status pass_command(struct trail *trail, size_t index)
{
    const struct event *event = event_at(trail->memory, index);
    uint64_t byte;
    if (!written_part(event, trail->span, &byte).size)
        return clc_ok();
    struct clc_holding later = compare_from_here(trail);
    CLC_TRY(take_recalled(trail, event, index + 1, false));
    CLC_TRY(report_unseen(trail, &later));
    if (trail->done)
        return clc_ok();
    struct clc_change change = {.by = event->by,
                                .call = event->call,
                                .certain = true,
                                .offset = event->start,
                                .new = compare_from_here(trail)};
    CLC_TRY(take_recalled(trail, event, index, true));
    change.old = total(trail);
    change.changed = trail->differs || trail->doubtful;
    if (event->by == CLC_BY_COPY && event->move->source.size) {
        change.source = (struct clc_moment){event->move->source.allocation, .call = event->call,
                                            .step = event->step};
        change.source_offset = clc_box_offset(&event->move->source, byte);
    }
    trail->call = event->call;
    return trail->visit(&change, trail->context, &trail->done);
}

static bool is_fresh(const struct trail *trail, const struct clc_launch *launch)
{
    for (const struct clc_label *label = launch->labels;
         label && label < launch->labels + launch->label_count; label++)
        if (label->fresh && label->allocation == trail->memory->id &&
            label->offset <= trail->span.offset &&
            trail->span.offset + trail->span.size <= label->offset + label->size)
            return true;
    return false;
}

/* `may_write` is what its parameters say, for where the capture has no bytes. */
static clc_status pass_launch(struct trail *trail, const struct event *event, bool may_write)
{
    const struct clc_launch_view *view = &trail->view;
    CLC_TRY(clc_launch_load(trail->history->reader, event->launch, &trail->view));
    const struct clc_launch_memory *own = clc_launch_memory(view, trail->memory->id);
    bool saved = own && view->has_inputs && view->has_outputs;
    bool untouched = saved && !clc_memory_changed(own);
    bool readable =
        saved && clc_content_stored(&own->before.content) && clc_content_stored(&own->after);
    if (readable) {
        struct clc_holding later = compare_from_here(trail);
        CLC_TRY(take_content(trail, &own->after));
        CLC_TRY(report_unseen(trail, &later));
    } else if (!saved && !may_write) {
        return clc_ok();
    }
    if (trail->done)
        return clc_ok();
    struct clc_change change = {.by = CLC_BY_LAUNCH,
                                .call = event->call,
                                .certain = readable || untouched,
                                .oldest = is_fresh(trail, &view->launch),
                                .view = view};
    trail->first_change = trail->span.offset;
    trail->differs = false;
    if (!untouched) {
        change.new = compare_from_here(trail);
        CLC_TRY(take_content(trail, saved ? &own->before.content : &(struct clc_content){0}));
    }
    change.changed = trail->differs || !change.certain;
    change.old = change.changed ? total(trail) : change.new;
    change.operand = clc_operand_at(view, trail->memory->id, trail->first_change);
    trail->call = event->call;
    return trail->visit(&change, trail->context, &trail->done);
}

static size_t events_before_launch(const struct memory *memory, const struct clc_launch *launch)
{
    size_t count = events_before(memory, launch->call, 0), all = events_before(memory, -1, -1);
    while (count < all && (event_at(memory, count)->by != CLC_BY_LAUNCH ||
                           event_at(memory, count)->launch != launch->id))
        count++;
    if (count < all)
        return count;
    /* It is in a graph, whose launches lie among calls of their own. */
    for (count = 0; count < all; count++)
        if (event_at(memory, count)->by == CLC_BY_LAUNCH &&
            event_at(memory, count)->launch == launch->id)
            return count;
    return events_before(memory, launch->call, 0);
}

static clc_status walk_back(struct trail *trail, const struct clc_moment *from)
{
    const struct memory *memory = trail->memory;
    size_t count = from->view ? events_before_launch(memory, &from->view->launch)
                              : events_before(memory, from->call, from->step);
    const struct clc_launch_memory *own =
        from->view ? clc_launch_memory(from->view, memory->id) : NULL;
    if (from->view && is_fresh(trail, &from->view->launch))
        return clc_ok();
    if (own)
        CLC_TRY(take_content(trail, &own->before.content));
    /* Of the calls that --keep-last has dropped, only the making of allocations is left. */
    size_t gone =
        events_before(memory, clc_reader_info(trail->history->reader)->window.first_call, 0);
    while (count > gone && !trail->done) {
        const struct event *event = event_at(memory, --count);
        if (event->by != CLC_BY_LAUNCH) {
            CLC_TRY(pass_command(trail, count));
            continue;
        }
        bool may_write = false;
        for (count++; count && event_at(memory, count - 1)->by == CLC_BY_LAUNCH &&
                      event_at(memory, count - 1)->launch == event->launch;) {
            const struct event *part = event_at(memory, --count);
            may_write |= !part->read_only && part->start < trail->span.offset + trail->span.size &&
                         trail->span.offset < part->end;
        }
        CLC_TRY(pass_launch(trail, event, may_write));
    }
    if (!clc_history_whole(trail->history->reader))
        return clc_ok();
    /* What such memory first holds is the host's doing, unless a command put it there. */
    struct clc_holding later = total(trail);
    trail->differs = false;
    for (size_t i = 0; !trail->done && trail->host_visible && i < trail->count; i++) {
        trail->differs |=
            trail->parts[i].holding.known || (!from->view && trail->call == from->call);
        forget(trail, i);
    }
    return report_unseen(trail, &later);
}

clc_status clc_history_trail(struct clc_history *history, const struct clc_moment *from,
                             struct clc_span span, const struct clc_elements *elements,
                             clc_change_visitor visit, void *context)
{
    const struct memory none = {.id = from->allocation};
    const struct memory *memory =
        clc_dictionary_find(&history->memories, &from->allocation, sizeof from->allocation);
    if (!span.size)
        return clc_ok();
    struct trail *trail = calloc(1, sizeof *trail);
    if (!trail)
        return clc_no_memory();
    trail->history = history;
    trail->memory = memory ? memory : &none;
    trail->elements = elements;
    trail->span = span;
    trail->first = span.offset / CLC_CHUNK_SIZE;
    trail->count = clc_chunk_count(span.offset + span.size) - trail->first;
    trail->parts = calloc(trail->count, sizeof *trail->parts);
    trail->names = calloc(trail->count, sizeof *trail->names);
    trail->call = from->view ? from->view->launch.call : from->call;
    trail->visit = visit;
    trail->context = context;

    struct clc_allocation allocation;
    clc_status status;
    CLC_TRY_CLEANUP(trail->parts && trail->names ? clc_ok() : clc_no_memory());
    CLC_TRY_CLEANUP(clc_reader_find(history->reader, CLC_RECORD_ALLOCATION, from->allocation,
                                    &trail->view.arena, &allocation));
    trail->host_visible = clc_allocation_host_visible(&allocation);
    if (span.offset < allocation.size && span.size <= allocation.size - span.offset)
        status = walk_back(trail, from);
cleanup:
    clc_launch_free(&trail->view);
    free(trail->parts);
    free(trail->names);
    free(trail);
    return status;
}

bool clc_history_points_at(const struct clc_history *history, uint64_t allocation, uint64_t offset)
{
    const struct memory *memory =
        clc_dictionary_find(&history->memories, &allocation, sizeof allocation);
    for (size_t i = events_before(memory, -1, -1); i-- > 0;)
        if (event_at(memory, i)->by == CLC_BY_LAUNCH && event_at(memory, i)->base == offset)
            return true;
    return false;
}
