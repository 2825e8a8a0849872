#include "analysis/history/objects.h"
#include "base/text/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

struct clc_moves {
    struct clc_reader *reader;
    struct objects objects;
    struct clc_arena scratch;
    struct clc_dictionary waits;  /* by thread */
    bool notes_waits;             /* once there is memory that the host reads without a call */
    struct clc_dictionary latest; /* each thread's call of CUDA's */
    unsigned open_graphs;         /* that streams are being captured into */
    uint64_t launch_call;
    uint32_t launch_step;
    clc_move_visitor visit;
    void *context;
};

static clc_status keep(struct object *object, const struct clc_move *move, uint64_t address)
{
    struct kept_move *kept = object ? malloc(sizeof *kept) : NULL;
    if (!kept)
        return clc_no_memory();
    *kept = (struct kept_move){.move = *move, .address = address};
    DL_APPEND(object->moves, kept);
    return clc_ok();
}

static clc_status map(struct clc_moves *walk, const struct clc_call *call, struct object *whole,
                      struct clc_move *move)
{
    const struct clc_value *pointer = clc_call_argument(call, "svm_ptr");
    uint64_t flags = clc_value_number(sided_argument(call, "map_", "flags"));
    move->writable = flags != CL_MAP_READ;
    move->write_only = !(flags & CL_MAP_READ);
    /* Apps map pinned memory for reading just to get its address. */
    move->staging = move->writable || whole->record.flags & CL_MEM_ALLOC_HOST_PTR;
    CLC_TRY(keep(whole, move, clc_value_number(pointer ? pointer : &call->result)));
    return flags & (CL_MAP_READ | CL_MAP_WRITE) ? walk->visit(move, walk->context) : clc_ok();
}

static clc_status unmap(struct clc_moves *walk, const struct clc_call *call, struct object *whole,
                        struct clc_move *move)
{
    const struct clc_value *pointer = clc_call_argument(call, "svm_ptr");
    uint64_t address = clc_value_number(pointer ? pointer : clc_call_argument(call, "mapped_ptr"));
    struct kept_move *mapping;
    DL_SEARCH_SCALAR(whole->moves, mapping, address, address);
    if (!mapping)
        return clc_ok();
    DL_DELETE(whole->moves, mapping);
    move->target = mapping->move.source;
    move->map_call = mapping->move.call;
    bool writable = mapping->move.writable;
    free(mapping);
    return writable ? walk->visit(move, walk->context) : clc_ok();
}

static clc_status run_command_buffer(struct clc_moves *walk, const struct object *buffer,
                                     const struct clc_move *enqueue)
{
    uint32_t step = 0;
    for (struct kept_move *kept = buffer->moves; kept; kept = kept->next) {
        kept->move.call = enqueue->call;
        kept->move.thread = enqueue->thread;
        kept->move.step = step;
        if (kept->move.kind == CLC_COMMAND_KERNEL)
            step += 2;
        else
            CLC_TRY(walk->visit(&kept->move, walk->context));
    }
    return clc_ok();
}

/* clCommandCopyBufferKHR takes what clEnqueueCopyBuffer takes, and so on. */
static const struct clc_api_function *enqueued_twin(const char *name)
{
    char twin[96];
    const char *verb = name + strlen("clCommand"), *suffix = strstr(verb, "KHR");
    snprintf(twin, sizeof twin, "clEnqueue%.*s", suffix ? (int)(suffix - verb) : 0, verb);
    return clc_api_find(twin);
}

static bool is_opencl(const struct clc_call *call)
{
    return CLC_FUNCTION_DOMAIN(call->function->id) == CLC_DOMAIN_OPENCL;
}

/* Patterns that fill memory alike have one hash, whatever their sizes. */
static struct clc_hash hash_pattern(const struct clc_call *call)
{
    uint8_t word[sizeof(uint64_t)], widest[128] = {0};
    struct clc_bytes pattern = clc_fill_pattern(call, word);
    for (size_t i = 0; pattern.size && i < sizeof widest; i++)
        widest[i] = pattern.data[i % pattern.size];
    return clc_hash_bytes(widest, sizeof widest);
}

static clc_status add_command(struct clc_moves *walk, const struct clc_call *call,
                              const struct clc_api_function *function, struct clc_move *move)
{
    const struct clc_api_enqueue *enqueue = function->enqueue;
    const struct clc_value *buffer = clc_call_argument(call, "command_buffer");
    move->kind = enqueue->kind;
    if (function->does == CLC_DOES_WRITE_UNSAID)
        return walk->visit(&(struct clc_move){.call = move->call, .function = move->function},
                           walk->context);
    if (move->kind == CLC_COMMAND_OTHER && object_named(&walk->objects, buffer))
        return run_command_buffer(walk, object_named(&walk->objects, buffer), move);
    if (move->kind == CLC_COMMAND_KERNEL && buffer)
        return keep(object_add(&walk->objects, clc_value_number(buffer)), move, 0);
    if (move->kind < CLC_COMMAND_WRITE || move->kind > CLC_COMMAND_UNMAP)
        return clc_ok();

    struct end source = find_end(&walk->objects, call, function, enqueue->source, "src_");
    struct end target = find_end(&walk->objects, call, function, enqueue->target, "dst_");
    if (move->kind == CLC_COMMAND_UNMAP)
        return target.object ? unmap(walk, call, target.object->whole, move) : clc_ok();
    uint64_t pixel = source.object ? source.object->image.pixel_size : 0;
    pixel = !pixel && target.object ? target.object->image.pixel_size : pixel;
    move->source = box_of(call, &source, pixel ? pixel : 1);
    move->target = box_of(call, &target, pixel ? pixel : 1);
    find_described_boxes(&walk->objects, call, function, move);
    /* Pinned memory is the host's own, so that a copy from it is an upload. */
    if (source.object && !is_opencl(call) &&
        source.object->whole->record.kind == CLC_ALLOCATION_USM_HOST)
        move->source = (struct clc_box){0};
    if (!move->source.size && !move->target.size)
        return clc_ok();
    if (move->kind == CLC_COMMAND_COPY && (!move->source.size || !move->target.size))
        move->kind = move->source.size ? CLC_COMMAND_READ : CLC_COMMAND_WRITE;
    if (move->kind == CLC_COMMAND_READ && enqueue->kind == CLC_COMMAND_COPY && !is_opencl(call))
        return clc_ok();
    if (move->kind == CLC_COMMAND_FILL && move->target.host_visible)
        move->pattern = hash_pattern(call);
    /* The app's own memory may be SVM too. */
    uint64_t host = clc_value_number(clc_call_argument(call, "ptr"));
    const struct object *shared =
        move->kind == CLC_COMMAND_READ ? object_at(&walk->objects, host) : NULL;
    if (move->kind == CLC_COMMAND_READ && clc_call_argument(call, "region"))
        find_host_layout(call, pixel ? pixel : 1, move->host_layout);
    else if (shared)
        move->target =
            clc_flat_box(shared->record.id, host - shared->record.address, move->source.size);
    if (buffer)
        return keep(object_add(&walk->objects, clc_value_number(buffer)), move, 0);
    return move->kind == CLC_COMMAND_MAP && source.object
               ? map(walk, call, source.object->whole, move)
               : walk->visit(move, walk->context);
}

static bool shows_progress(const struct clc_api_function *function)
{
    return function && (function->does == CLC_DOES_WAIT || function->does == CLC_DOES_WATCH ||
                        (function->enqueue && function->enqueue->blocking >= 0));
}

static clc_status follow_graphs(struct clc_moves *walk, const struct clc_call *call)
{
    uint64_t *latest = clc_dictionary_add(&walk->latest, &call->thread, sizeof call->thread);
    if (!latest)
        return clc_no_memory();
    *latest = call->id;
    if (call->status == 0 && strstr(call->function->name, "cuStreamBeginCapture"))
        walk->open_graphs++;
    else if (walk->open_graphs && strstr(call->function->name, "cuStreamEndCapture"))
        walk->open_graphs--;
    return clc_ok();
}

/* What a captured stream is given does not run, and so leaves no command. */
static bool went_into_graph(const struct clc_moves *walk, const struct clc_call *call)
{
    uint64_t next;
    return walk->open_graphs && clc_call_argument(call, "hStream") &&
           !(clc_reader_next_id(walk->reader, CLC_RECORD_COMMAND, call->id, &next) &&
             next == call->id);
}

static clc_status add_call(struct clc_moves *walk, const struct clc_call *call)
{
    const char *name = call->function->name;
    struct clc_move move = {.call = call->id, .thread = call->thread, .function = name};
    if (CLC_FUNCTION_DOMAIN(call->function->id) == CLC_DOMAIN_CUDA)
        CLC_TRY(follow_graphs(walk, call));
    if (!call->returned || call->status != 0 || went_into_graph(walk, call))
        return clc_ok();
    if (walk->notes_waits && shows_progress(clc_api_function_of(call->function->id))) {
        uint64_t *last = clc_dictionary_add(&walk->waits, &call->thread, sizeof call->thread);
        if (!last)
            return clc_no_memory();
        *last = call->id;
    }
    /* In the other APIs, capture's own record says which calls are read-backs. */
    struct clc_host_data data = {0};
    bool found;
    clc_arena_reset(&walk->scratch);
    if (!is_opencl(call))
        CLC_TRY(clc_reader_find_optional(walk->reader, CLC_RECORD_HOST_DATA, call->id,
                                         &walk->scratch, &data, &found));
    if (data.read_back && (data.content.size || *data.reason)) {
        const struct object *object =
            clc_api_facts(CLC_FUNCTION_DOMAIN(call->function->id))->saves_memory
                ? object_of(&walk->objects, data.allocation)
                : NULL;
        move.kind = CLC_COMMAND_READ;
        move.source = clc_flat_box(object && data.content.size ? data.allocation : 0, data.offset,
                                   data.content.size);
        move.source.host_visible = object && clc_allocation_host_visible(&object->record);
        return walk->visit(&move, walk->context);
    }
    const struct clc_api_function *function = clc_starts_with(name, "clCommand")
                                                  ? enqueued_twin(name)
                                                  : clc_api_function_of(call->function->id);
    if (function && function->enqueue)
        return add_command(walk, call, function, &move);
    /* The heap may hand the address out again before the allocation's last user is gone. */
    if (function && function->does == CLC_DOES_FREE) {
        const struct clc_value *pointer = clc_call_argument(call, "svm_pointer");
        objects_forget_address(
            &walk->objects,
            object_at(&walk->objects,
                      clc_value_number(pointer ? pointer : clc_call_argument(call, "ptr"))));
    }
    return call->result.kind == CLC_VALUE_OBJECT ? objects_add_view(&walk->objects, call)
                                                 : clc_ok();
}

static clc_status add_allocation(struct clc_moves *walk, const struct clc_allocation *allocation)
{
    CLC_TRY(objects_add_allocation(&walk->objects, allocation));
    walk->notes_waits |= clc_allocation_host_visible(allocation);
    if (allocation->address || !(allocation->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return clc_ok();
    return walk->visit(
        &(struct clc_move){.kind = CLC_COMMAND_WRITE,
                           .call = allocation->call,
                           .target = clc_flat_box(allocation->id, 0, allocation->size)},
        walk->context);
}

clc_status clc_moves_add(struct clc_moves *walk, const struct clc_record *record)
{
    if (record->kind == CLC_RECORD_ENTRY)
        return add_call(walk, record->data);
    if (record->kind == CLC_RECORD_ALLOCATION)
        return add_allocation(walk, record->data);
    if (record->kind == CLC_RECORD_FREE) {
        const struct clc_free *freed = record->data;
        objects_remove(&walk->objects, object_of(&walk->objects, freed->id));
        return clc_ok();
    }
    const struct clc_launch *launch = record->data;
    /* A graph's copies and fills are calls inside the one that launches its kernels. */
    const uint64_t *inner =
        launch->graph ? clc_dictionary_find(&walk->latest, &record->thread, sizeof record->thread)
                      : NULL;
    uint64_t call = inner ? *inner : launch->call;
    walk->launch_step = call == walk->launch_call ? walk->launch_step + 2 : 1;
    walk->launch_call = call;
    const uint64_t *wait =
        clc_dictionary_find(&walk->waits, &record->thread, sizeof record->thread);
    return walk->visit(&(struct clc_move){.kind = CLC_COMMAND_KERNEL,
                                          .call = call,
                                          .step = walk->launch_step,
                                          .thread = record->thread,
                                          .launch = launch,
                                          .last_wait = wait ? *wait : 0},
                       walk->context);
}

struct clc_moves *clc_moves_open(struct clc_reader *reader, clc_move_visitor visit, void *context)
{
    struct clc_moves *walk = malloc(sizeof *walk);
    if (walk)
        *walk = (struct clc_moves){.reader = reader,
                                   .waits.value_size = sizeof(uint64_t),
                                   .latest.value_size = sizeof(uint64_t),
                                   .launch_call = UINT64_MAX,
                                   .visit = visit,
                                   .context = context};
    return walk;
}

void clc_moves_close(struct clc_moves *walk)
{
    if (!walk)
        return;
    objects_free(&walk->objects);
    clc_dictionary_free(&walk->waits);
    clc_dictionary_free(&walk->latest);
    clc_arena_free(&walk->scratch);
    free(walk);
}

clc_status clc_moves_walk(struct clc_reader *reader, bool launches, clc_move_visitor visit,
                          void *context)
{
    struct clc_cursor *cursor;
    CLC_TRY(clc_cursor_open(
        reader, CLC_MOVES_KINDS & ~(launches ? 0 : CLC_KIND_BIT(CLC_RECORD_LAUNCH)), &cursor));
    struct clc_moves *walk = clc_moves_open(reader, visit, context);
    clc_status status = walk ? clc_ok() : clc_no_memory();
    for (struct clc_record record; !clc_failed(status) && clc_cursor_next(cursor, &record);)
        status = clc_moves_add(walk, &record);
    clc_cursor_close(cursor);
    clc_moves_close(walk);
    return status;
}
