#include "analysis/share/memory.h"

#include "analysis/data/operand.h"
#include "analysis/share/private.h"
#include "analysis/share/stores.h"
#include "base/sort.h"
#include "base/spans.h"
#include "base/text/kernel_name.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    BEFORE,
    AFTER,
    MOST_BLANKS = 8192, /* of a launch */
    LEAST_HASHED = 256, /* fewer bytes could be guessed from their hash */
};

/* One allocation of a launch. */
struct work {
    struct clc_memory_copy *copy;
    const struct clc_launch_view *view;
    const struct clc_launch_memory *memory;
    struct clc_data held[2];
    bool chosen_inputs;
    int argument; /* the first that names it, or -1 */
    struct clc_buffer outside, junk[2], doubtful, zeroed[2];
    struct clc_buffer bytes, blanks;
    struct clc_pool_cut cut;
};

static bool is_indirect(const struct work *work)
{
    const struct clc_launch *launch = &work->view->launch;
    for (size_t i = 0; work->argument >= 0 && i < launch->indirect_count; i++)
        if (launch->indirect[i] == work->memory->allocation.id)
            return true;
    return work->argument < 0;
}

static void find_outside(struct work *work)
{
    const struct clc_launch *launch = &work->view->launch;
    uint64_t size = work->memory->allocation.size;
    clc_spans_add(&work->outside, 0, is_indirect(work) ? 0 : size);
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct clc_argument *argument = &launch->arguments[i];
        struct clc_span view = {argument->offset, argument->size};
        if (argument->kind == CLC_ARGUMENT_POINTER)
            view = (struct clc_span){0, size};
        if (argument->allocation == work->memory->allocation.id)
            clc_spans_remove(&work->outside,
                             &(struct clc_buffer){.data = (uint8_t *)&view, .size = sizeof view});
    }
    clc_spans_join(&work->outside, &work->cut.foreign);
}

static bool is_only_stored_to(const struct work *work)
{
    const struct clc_launch *launch = &work->view->launch;
    bool stores = !is_indirect(work);
    for (size_t i = 0; stores && i < launch->argument_count; i++)
        if (launch->arguments[i].allocation == work->memory->allocation.id)
            stores = clc_only_stores(work->copy->store.reader, work->view, i);
    return stores;
}

static size_t unit_of(const struct work *work)
{
    if (work->argument < 0)
        return 1;
    struct clc_type type;
    clc_argument_type(&work->copy->types, work->copy->store.reader, work->view,
                      (size_t)work->argument, &type);
    return clc_junk_unit(&type);
}

bool clc_padding_is_idle(struct clc_types *types, struct clc_reader *reader,
                         const struct clc_launch_view *view, const struct clc_type *type)
{
    return clc_type_known(type) && clc_type_has_padding(type) &&
           !(clc_kernel_habits(types, reader, view) &
             (type->members[0].name[0] ? CLC_OPENS_STRUCTS : CLC_OPENS_VECTORS));
}

/* Zeros would be at odds with a hash: that of the other side, or of another run's. */
static bool is_compared_by_hash(const struct work *work)
{
    const struct clc_data *held = work->held;
    if (clc_reader_info(work->copy->store.reader)->process->memory_mode == CLC_MEMORY_UPLOADS &&
        work->copy->golden && !work->memory->before.unwritten_count)
        return true;
    return held[AFTER].content.size &&
           clc_data_readable(&held[BEFORE]) != clc_data_readable(&held[AFTER]);
}

/* The padding of an array holds whatever the app's heap did. `type` must outlive the alteration. */
static void find_padding(struct work *work, struct clc_type *type,
                         struct clc_alteration *alteration)
{
    const struct clc_launch *launch = &work->view->launch;
    size_t views = 0;
    for (size_t i = 0; i < launch->argument_count; i++)
        views += launch->arguments[i].allocation == work->memory->allocation.id;
    if (views != 1 || is_indirect(work) || work->copy->plan.verbatim || work->chosen_inputs ||
        is_compared_by_hash(work))
        return;
    const struct clc_argument *argument = &launch->arguments[work->argument];
    clc_argument_type(&work->copy->types, work->copy->store.reader, work->view,
                      (size_t)work->argument, type);
    if (argument->kind == CLC_ARGUMENT_BUFFER &&
        clc_padding_is_idle(&work->copy->types, work->copy->store.reader, work->view, type)) {
        alteration->padded = type;
        alteration->items = (struct clc_span){argument->offset, argument->size};
    }
}

static clc_status find_junk(struct work *work)
{
    struct clc_junk_finder *finder = &work->copy->finder;
    bool possible;
    CLC_TRY(clc_junk_possible(finder, work->view->launch.id, work->memory, &possible));
    if (!possible)
        return clc_ok();
    struct clc_junk_question question = {work->view, work->memory, &work->held[BEFORE], NULL,
                                         unit_of(work)};
    CLC_TRY(clc_junk_find(finder, &question, &work->junk[BEFORE], &work->doubtful));
    if (!clc_data_readable(&work->held[AFTER]))
        return clc_ok();
    struct clc_buffer doubtful = {0};
    question.after = &work->held[AFTER];
    clc_status status = clc_junk_find(finder, &question, &work->junk[AFTER], &doubtful);
    /* What stays in the outputs must stay in the inputs, in case the launch leaves it alone. */
    clc_spans_remove(&work->junk[BEFORE], &doubtful);
    clc_spans_join(&work->junk[BEFORE], &work->junk[AFTER]);
    clc_spans_join(&work->doubtful, &doubtful);
    clc_spans_remove(&work->doubtful, &work->junk[BEFORE]);
    clc_buffer_free(&doubtful);
    return status;
}

static clc_status find_overwritten(struct work *work, struct clc_buffer *spans)
{
    uint8_t *before = work->bytes.data, *after = before + CLC_CHUNK_SIZE;
    uint64_t total = work->memory->allocation.size;
    size_t unit = 0;
    for (uint64_t offset = 0; offset < total; offset += CLC_CHUNK_SIZE) {
        size_t size = clc_chunk_size(total, offset / CLC_CHUNK_SIZE);
        if (clc_spans_fill(clc_spans(&work->zeroed[BEFORE]), clc_span_count(&work->zeroed[BEFORE]),
                           offset, size, NULL, 0) == size)
            continue;
        CLC_TRY(clc_data_read(&work->held[BEFORE], offset, NULL, before));
        if (clc_all_zero(before, size))
            continue;
        CLC_TRY(clc_data_read(&work->held[AFTER], offset, NULL, after));
        unit = unit ? unit : unit_of(work);
        for (size_t at = 0; at + unit <= size; at += unit)
            if (memcmp(before + at, after + at, unit) != 0)
                clc_spans_add(spans, offset + at, unit);
    }
    return clc_ok();
}

/* Junk that happens to be zeros counts too, where it is certain. */
static clc_status note_reader(struct work *work, bool *noted)
{
    const struct clc_version *version = &work->memory->before;
    struct clc_copy_report *report = work->copy->plan.report;
    bool given = work->junk[BEFORE].size, unchanged = false;
    if (!given && clc_content_equal(&version->first, &work->held[BEFORE].content))
        for (size_t i = 0; i < version->unwritten_count; i++)
            unchanged |= clc_spans_fill(clc_spans(&work->outside), clc_span_count(&work->outside),
                                        version->unwritten[i].offset, version->unwritten[i].size,
                                        NULL, 0) < version->unwritten[i].size;
    if (*noted || !(given || unchanged) || is_only_stored_to(work))
        return clc_ok();
    if (!given)
        CLC_TRY(clc_junk_untouched(&work->copy->finder, work->view->launch.id,
                                   work->memory->allocation.id, &given));
    *noted = given;
    const char *name = clc_launch_parameter(work->view, (size_t)work->argument)->name;
    if (given && report->junk_readers++ == 0)
        snprintf(report->junk_reader, sizeof report->junk_reader, "launch %" PRIu64 " (%s)%s%.60s",
                 work->view->launch.id, clc_human_kernel(work->view->kernel.name).text,
                 *name ? ", in argument " : "", name);
    return clc_ok();
}

/* Where junk lies differs from run to run, and a golden must not. */
static bool may_list_blanks(const struct work *work)
{
    return !work->copy->golden || !work->memory->before.unwritten_count || work->cut.foreign.size;
}

static clc_status choose_zeros(struct work *work, bool *noted)
{
    struct clc_memory_copy *copy = work->copy;
    find_outside(work);
    CLC_TRY(find_junk(work));
    for (size_t side = BEFORE; side <= AFTER; side++) {
        clc_spans_remove(&work->junk[side], &work->outside);
        clc_spans_join(&work->zeroed[side], &work->junk[side]);
        clc_spans_join(&work->zeroed[side], &work->outside);
    }
    clc_spans_remove(&work->doubtful, &work->outside);
    CLC_TRY(note_reader(work, noted));
    struct clc_buffer overwritten = {0};
    clc_status status = clc_ok();
    /* What another launch of the copy left is there anyway. */
    bool foreign = true;
    if (copy->plan.all_launches)
        CLC_TRY(clc_junk_untouched(&copy->finder, work->view->launch.id,
                                   work->memory->allocation.id, &foreign));
    if (foreign && may_list_blanks(work) && !is_compared_by_hash(work) && !work->chosen_inputs &&
        clc_data_readable(&work->held[AFTER]) &&
        !clc_content_equal(&work->held[BEFORE].content, &work->held[AFTER].content) &&
        is_only_stored_to(work))
        status = find_overwritten(work, &overwritten);
    clc_spans_join(&work->zeroed[BEFORE], &overwritten);
    clc_spans_remove(&work->doubtful, &overwritten);
    clc_buffer_free(&overwritten);
    struct clc_copy_report *report = copy->plan.report;
    uint64_t junk = clc_spans_total(&work->junk[BEFORE]);
    report->junk_bytes += junk;
    report->unneeded_bytes += clc_spans_total(&work->zeroed[BEFORE]) - junk;
    report->doubtful_bytes += clc_spans_total(&work->doubtful);
    return status;
}

static void add_blank(struct work *work, struct clc_blank blank, size_t *room)
{
    if (*room)
        clc_buffer_append(&work->blanks, &blank, sizeof blank);
    *room -= *room != 0;
}

/* Junk that the launch left is listed chunk by chunk, since it may have rewritten some. */
static clc_status list_blanks(struct work *work, size_t *room)
{
    clc_spans_join(&work->zeroed[BEFORE], &work->cut.overwritten);
    clc_spans_remove(&work->zeroed[BEFORE], &work->zeroed[AFTER]);
    const struct clc_span *spans = clc_spans(&work->outside);
    for (size_t i = 0; i < clc_span_count(&work->outside); i++)
        add_blank(work, (struct clc_blank){spans[i].offset, spans[i].size, {.size = spans[i].size}},
                  room);
    spans = clc_spans(&work->zeroed[BEFORE]);
    for (size_t i = 0; i < clc_span_count(&work->zeroed[BEFORE]) && i < MOST_BLANKS / 8; i++)
        add_blank(work, (struct clc_blank){.offset = spans[i].offset, .size = spans[i].size}, room);
    spans = clc_spans(&work->junk[AFTER]);
    for (size_t i = 0; i < clc_span_count(&work->junk[AFTER]); i++) {
        uint64_t end = spans[i].offset + spans[i].size;
        for (uint64_t at = spans[i].offset, size; *room && at < end; at += size) {
            uint64_t start = at % CLC_CHUNK_SIZE;
            size = end - at < CLC_CHUNK_SIZE - start ? end - at : CLC_CHUNK_SIZE - start;
            struct clc_blank blank = {at, size, {.size = size}};
            if (size >= LEAST_HASHED) {
                CLC_TRY(clc_data_read(&work->held[AFTER], at - start, NULL, work->bytes.data));
                blank.content = clc_content_of(work->bytes.data + start, size);
            }
            add_blank(work, blank, room);
        }
    }
    clc_sort(&work->blanks, sizeof(struct clc_blank), clc_by_first_number);
    return clc_buffer_status(&work->blanks);
}

/* What a golden can say in their place: all that is new to a launch that may read it. */
static clc_status list_unwritten(struct work *work, size_t *room)
{
    const struct clc_version *version = &work->memory->before;
    bool untouched;
    CLC_TRY(clc_junk_untouched(&work->copy->finder, work->view->launch.id, version->allocation,
                               &untouched));
    for (size_t i = 0; untouched && i < version->unwritten_count && !is_only_stored_to(work); i++)
        add_blank(
            work,
            (struct clc_blank){version->unwritten[i].offset, .size = version->unwritten[i].size},
            room);
    return clc_buffer_status(&work->blanks);
}

/* The copy is that of a run whose memory was born as zeros, but for the doubtful bytes. */
static clc_status copy_first(struct work *work, struct clc_alteration alteration,
                             struct clc_version *version)
{
    struct clc_store_copy *store = &work->copy->store;
    if (!version->first.size || work->copy->plan.verbatim)
        return clc_copy_content(store, &version->first);
    struct clc_buffer zeroed = {0};
    if (clc_is_public(clc_reader_info(store->reader)->process)) {
        clc_spans_join(&zeroed, &work->outside);
    } else {
        clc_spans_add(&zeroed, 0, version->first.size);
        clc_spans_remove(&zeroed, &work->doubtful);
    }
    alteration.zeroed = &zeroed;
    alteration.edit = NULL;
    clc_status status =
        clc_copy_altered(store, &(struct clc_data){store->reader, .content = version->first},
                         alteration, &version->first);
    clc_buffer_free(&zeroed);
    return status;
}

static clc_status copy_allocation(struct work *work, struct clc_arena *arena, size_t *room,
                                  bool *noted, struct clc_version versions[2])
{
    struct clc_memory_copy *copy = work->copy;
    struct clc_data *held = work->held;
    if (!clc_data_readable(&held[AFTER]) &&
        clc_content_equal(&held[AFTER].content, &held[BEFORE].content))
        held[AFTER] = held[BEFORE];
    if (!clc_buffer_room(&work->bytes, 2 * CLC_CHUNK_SIZE))
        return clc_no_memory();
    if (!copy->plan.verbatim && is_compared_by_hash(work)) {
        find_outside(work);
        for (size_t side = BEFORE; work->outside.size && side <= AFTER; side++)
            held[side] = (struct clc_data){
                copy->store.reader,
                .content = {held[side].content.size, {.hash = held[side].content.root.hash}}};
        clc_buffer_clear(&work->outside);
    }
    if (!copy->plan.verbatim && clc_data_readable(&held[BEFORE]))
        CLC_TRY(choose_zeros(work, noted));
    versions[BEFORE] = work->memory->before;
    struct clc_type type;
    struct clc_alteration alteration = clc_zeroing(copy, NULL);
    alteration.later = &held[AFTER];
    find_padding(work, &type, &alteration);
    for (size_t side = BEFORE; side <= AFTER; side++) {
        versions[side].allocation = work->memory->allocation.id;
        alteration.zeroed = &work->zeroed[side];
        alteration.masked = side == BEFORE ? &work->cut.overwritten : NULL;
        CLC_TRY(clc_copy_altered(&copy->store, &held[side], alteration, &versions[side].content));
    }
    CLC_TRY(copy_first(work, alteration, &versions[BEFORE]));
    /* A replay's outputs were made from the zeros. */
    if (held[AFTER].source || copy->golden)
        versions[BEFORE].blank_count = 0;
    if (versions[BEFORE].blank_count)
        return clc_ok();
    CLC_TRY(may_list_blanks(work) ? list_blanks(work, room) : list_unwritten(work, room));
    versions[BEFORE].blank_count = work->blanks.size / sizeof(struct clc_blank);
    versions[BEFORE].blanks = clc_arena_copy(arena, work->blanks.data, work->blanks.size);
    return versions[BEFORE].blanks ? clc_ok() : clc_no_memory();
}

static clc_status start_work(struct work *work, const struct clc_copy_changes *changes)
{
    const struct clc_launch *launch = &work->view->launch;
    const struct clc_allocation *allocation = &work->memory->allocation;
    for (size_t i = launch->argument_count; i-- > 0;)
        if (launch->arguments[i].allocation == allocation->id)
            work->argument = (int)i;
    const struct clc_reader *reader = work->copy->store.reader;
    work->held[BEFORE] = (struct clc_data){reader, work->memory->before.content, NULL,
                                           changes->before, allocation->id};
    work->held[AFTER] =
        (struct clc_data){reader, work->memory->after, NULL, changes->after, allocation->id};
    for (struct clc_data *held = work->held; held <= &work->held[AFTER]; held++)
        if (held->source)
            CLC_TRY(clc_memory_source_content(held->source, allocation->id, allocation->size,
                                              &held->content));
    return clc_ok();
}

static clc_status cut_pool(struct work *work)
{
    struct clc_copy_report *report = work->copy->plan.report;
    if (!clc_data_readable(&work->held[BEFORE]))
        return clc_ok();
    CLC_TRY(clc_pool_cut(&work->copy->cutter, work->view, work->memory, &work->cut));
    if (!clc_data_readable(&work->held[AFTER]))
        clc_buffer_clear(&work->cut.overwritten);
    report->guessed_arrays += work->cut.guesses;
    report->older_bytes += work->cut.doubtful;
    return clc_ok();
}

clc_status clc_copy_memory(struct clc_memory_copy *copy, const struct clc_launch_view *view,
                           const struct clc_copy_changes *changes, struct clc_arena *arena,
                           struct clc_snapshot snapshots[2])
{
    size_t room = MOST_BLANKS;
    bool noted = false;
    bool cuts = clc_launch_uses_pools(&view->launch) && view->has_inputs && !copy->plan.verbatim &&
                !changes->chosen_inputs &&
                !clc_is_public(clc_reader_info(copy->store.reader)->process);
    copy->cutter.reader = copy->store.reader;
    copy->cutter.all_launches = copy->plan.all_launches;
    if (cuts)
        CLC_TRY(clc_pool_cutter_start(&copy->cutter, view, changes->after));
    for (size_t i = 0; i < view->memory_count; i++) {
        if (view->memory[i].allocation.kind == CLC_ALLOCATION_PIPE)
            continue;
        struct work work = {copy, view, &view->memory[i], .chosen_inputs = changes->chosen_inputs,
                            .argument = -1};
        struct clc_version versions[2] = {0};
        clc_status status = start_work(&work, changes);
        if (!clc_failed(status) && cuts)
            status = cut_pool(&work);
        if (!clc_failed(status))
            status = copy_allocation(&work, arena, &room, &noted, versions);
        for (size_t side = BEFORE; side <= AFTER; side++) {
            if (!*snapshots[side].reason)
                snapshots[side].versions[snapshots[side].version_count++] = versions[side];
            clc_buffer_free(&work.junk[side]);
            clc_buffer_free(&work.zeroed[side]);
        }
        clc_buffer_free(&work.outside);
        clc_buffer_free(&work.doubtful);
        clc_buffer_free(&work.bytes);
        clc_buffer_free(&work.blanks);
        clc_buffer_free(&work.cut.foreign);
        clc_buffer_free(&work.cut.overwritten);
        CLC_TRY(status);
    }
    return clc_ok();
}

/* Padding holds whatever the app's stack did. */
static void drop_padding(struct clc_memory_copy *copy, const struct clc_launch_view *view,
                         size_t index, uint8_t *bytes)
{
    const struct clc_bytes *value = &view->launch.arguments[index].value;
    struct clc_type type;
    clc_argument_type(&copy->types, copy->store.reader, view, index, &type);
    if (type.size == value->size &&
        clc_padding_is_idle(&copy->types, copy->store.reader, view, &type))
        clc_zero_padding(&type, 0, bytes, value->size);
}

clc_status clc_copy_values(struct clc_memory_copy *copy, const struct clc_launch_view *view,
                           struct clc_arena *arena, struct clc_launch *launch)
{
    for (size_t i = 0; i < view->memory_count; i++)
        clc_addresses_use(&copy->addresses, view->memory[i].allocation.id);
    /* Its outer frames depend on how the app was started. */
    if (copy->golden)
        launch->stack = 0;
    launch->arguments = clc_arena_copy(arena, launch->arguments,
                                       launch->argument_count * sizeof *launch->arguments);
    for (size_t i = 0; launch->arguments && i < launch->argument_count; i++) {
        struct clc_bytes *value = &launch->arguments[i].value;
        if (value->size < 4 || copy->plan.verbatim)
            continue;
        uint8_t *bytes = clc_arena_copy(arena, value->data, value->size);
        if (!bytes)
            return clc_no_memory();
        if (launch->arguments[i].kind == CLC_ARGUMENT_VALUE)
            drop_padding(copy, view, i, bytes);
        clc_addresses_rewrite_value(&copy->addresses, bytes, value->size);
        value->data = bytes;
    }
    return launch->arguments && !copy->addresses.all.failed ? clc_ok() : clc_no_memory();
}

void clc_memory_copy_free(struct clc_memory_copy *copy)
{
    clc_store_copy_free(&copy->store);
    clc_junk_finder_free(&copy->finder);
    clc_pool_cutter_free(&copy->cutter);
    clc_addresses_free(&copy->addresses);
    clc_types_free(&copy->types);
}
