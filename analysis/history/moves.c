#include "analysis/history/moves.h"

#include "format/api/api.h"

#include <search.h>
#include <stdio.h>
#include <string.h>
#include <uthash.h>
#include <utlist.h>

struct kept_move {
    struct clc_move move;
    uint64_t address; /* of a mapping */
    struct kept_move *prev, *next;
};

/* An allocation, a view of one, or a command buffer. */
struct object {
    uint64_t id;
    struct object *whole; /* the allocation */
    uint64_t offset, size, address;
    bool host_visible;
    struct clc_image image;
    struct kept_move *moves; /* an allocation's open mappings, or a command buffer's commands */
    UT_hash_handle hh;
};

struct walk {
    struct object *objects;
    void *addresses; /* a tree of the live allocations that have one */
    struct clc_arena arena;
    uint64_t launch_call;
    uint32_t launch_step;
    clc_move_visitor visit;
    void *context;
};

uint64_t clc_box_place(const struct clc_box *box, uint64_t byte)
{
    uint64_t row = byte / box->row_size;
    return box->offset + row / box->rows * box->slice_pitch + row % box->rows * box->row_pitch +
           byte % box->row_size;
}

uint64_t clc_box_byte(const struct clc_box *box, uint64_t place)
{
    uint64_t rest = place > box->offset ? place - box->offset : 0;
    uint64_t slice = rest / box->slice_pitch, row = rest % box->slice_pitch / box->row_pitch;
    uint64_t column = rest % box->slice_pitch % box->row_pitch;
    uint64_t byte = row >= box->rows ? (slice + 1) * box->rows * box->row_size
                                     : (slice * box->rows + row) * box->row_size +
                                           (column < box->row_size ? column : box->row_size);
    return byte < box->size ? byte : box->size;
}

bool clc_allocation_host_visible(const struct clc_allocation *allocation)
{
    return allocation->kind == CLC_ALLOCATION_USM_HOST ||
           allocation->kind == CLC_ALLOCATION_USM_SHARED ||
           (allocation->kind == CLC_ALLOCATION_SVM &&
            allocation->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER);
}

static uint64_t number(const struct clc_value *value)
{
    return value && value->kind >= CLC_VALUE_UNSIGNED && value->kind <= CLC_VALUE_ADDRESS
               ? value->number
               : 0;
}

static const struct clc_value *item(const struct clc_value *list, size_t index)
{
    return list && list->kind == CLC_VALUE_LIST && index < list->item_count ? &list->items[index]
                                                                            : NULL;
}

/* The argument whose name is `side` and then `name`, or else just `name`. */
static const struct clc_value *argument(const struct clc_call *call, const char *side,
                                        const char *name)
{
    char whole[32];
    snprintf(whole, sizeof whole, "%s%s", side, name);
    const struct clc_value *value = clc_call_argument(call, whole);
    return value ? value : clc_call_argument(call, name);
}

static struct object *find_object(const struct walk *walk, const struct clc_value *value)
{
    struct object *object = NULL;
    if (value && value->kind == CLC_VALUE_OBJECT)
        HASH_FIND(hh, walk->objects, &value->number, sizeof value->number, object);
    return object;
}

static struct object *add_object(struct walk *walk, uint64_t id)
{
    struct object *object;
    HASH_FIND(hh, walk->objects, &id, sizeof id, object);
    if (!object && (object = clc_arena_array(&walk->arena, 1, sizeof *object))) {
        object->id = id;
        HASH_ADD(hh, walk->objects, id, sizeof id, object);
    }
    return object && object->hh.tbl ? object : NULL;
}

/* Allocations that overlap are equal. */
static int by_address(const void *left, const void *right)
{
    const struct object *a = left, *b = right;
    if (a->address < b->address)
        return b->address - a->address < a->size ? 0 : -1;
    return a->address - b->address < b->size || a->address == b->address ? 0 : 1;
}

static struct object *object_at(struct walk *walk, uint64_t address)
{
    void *node = tfind(&(struct object){.address = address}, &walk->addresses, by_address);
    return node ? *(struct object **)node : NULL;
}

static clc_status add_allocation(struct walk *walk, const struct clc_allocation *allocation)
{
    struct object *object = add_object(walk, allocation->id);
    if (!object)
        return clc_no_memory();
    if (object->whole == object)
        return clc_ok();
    object->whole = object;
    object->offset = 0;
    object->size = allocation->size;
    object->address = allocation->address;
    object->image = allocation->image;
    object->host_visible = clc_allocation_host_visible(allocation);
    while (object->address && tdelete(object, &walk->addresses, by_address))
        continue;
    if (object->address && !tsearch(object, &walk->addresses, by_address))
        return clc_no_memory();
    if (object->address || !(allocation->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return clc_ok();
    return walk->visit(&(struct clc_move){.kind = CLC_COMMAND_WRITE,
                                          .call = allocation->call,
                                          .target = clc_flat_box(object->id, 0, object->size)},
                       walk->context);
}

static void forget_address(struct walk *walk, const struct object *object)
{
    if (object && object_at(walk, object->address) == object)
        (void)tdelete(object, &walk->addresses, by_address);
}

static uint32_t pixel_size(uint64_t order, uint64_t type)
{
    uint32_t channels = 4;
    if (order == CL_R || order == CL_A || order == CL_INTENSITY || order == CL_LUMINANCE ||
        order == CL_DEPTH)
        channels = 1;
    else if (order == CL_RG || order == CL_RA)
        channels = 2;
    switch (type) {
    case CL_UNORM_SHORT_565:
    case CL_UNORM_SHORT_555:
        return 2;
    case CL_UNORM_INT_101010:
    case CL_UNORM_INT_101010_2:
        return 4;
    case CL_SNORM_INT8:
    case CL_UNORM_INT8:
    case CL_SIGNED_INT8:
    case CL_UNSIGNED_INT8:
        return channels;
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT:
        return 4 * channels;
    default:
        return 2 * channels;
    }
}

/* A sub-buffer, an image made from other memory, or a buffer on SVM. */
static clc_status add_view(struct walk *walk, const struct clc_call *call)
{
    const struct clc_value *shape = clc_call_argument(call, "image_desc");
    const struct clc_value *format = clc_call_argument(call, "image_format");
    const struct object *parent =
        find_object(walk, shape ? item(shape, 9) : clc_call_argument(call, "buffer"));
    uint64_t offset = number(item(clc_call_argument(call, "buffer_create_info"), 0));
    uint64_t host = number(clc_call_argument(call, "host_ptr"));
    if (!parent && !format && number(clc_call_argument(call, "flags")) & CL_MEM_USE_HOST_PTR &&
        (parent = object_at(walk, host)))
        offset = host - parent->address;
    if (!parent || !parent->whole || find_object(walk, &call->result))
        return clc_ok();
    struct object *view = add_object(walk, call->result.number);
    if (!view)
        return clc_no_memory();
    view->whole = parent->whole;
    view->offset = parent->offset + offset;
    view->image = parent->image;
    if (!shape || parent->image.pixel_size)
        return clc_ok();
    view->image.pixel_size = pixel_size(number(item(format, 0)), number(item(format, 1)));
    view->image.row_pitch = number(item(shape, 5));
    if (!view->image.row_pitch)
        view->image.row_pitch = number(item(shape, 1)) * view->image.pixel_size;
    return clc_ok();
}

/* One end of a command: `side` starts the names of its arguments. */
struct end {
    const char *side;
    struct object *object;
    uint64_t offset;
};

static struct end find_end(struct walk *walk, const struct clc_call *call,
                           const struct clc_api_function *function, int parameter, const char *side)
{
    const struct clc_value *value =
        parameter < 0 ? NULL : clc_call_argument(call, function->parameters[parameter].name);
    struct end end = {side, find_object(walk, value), 0};
    if (end.object && end.object->whole)
        end.offset = end.object->offset + number(argument(call, side, "offset"));
    else if ((end.object = object_at(walk, number(value))))
        end.offset = number(value) - end.object->address;
    return end;
}

/* An empty box, where the call makes no sense. */
static struct clc_box box_of(const struct clc_call *call, const struct end *end, uint64_t pixel)
{
    if (!end->object)
        return (struct clc_box){0};
    const struct object *whole = end->object->whole;
    const struct clc_image *image = &end->object->image;
    const struct clc_value *region = clc_call_argument(call, "region");
    const char *side = clc_call_argument(call, "host_origin") ? "buffer_" : end->side;
    struct clc_box box =
        clc_flat_box(whole->id, end->offset, number(clc_call_argument(call, "size")));
    bool fits = true;
    if (region) {
        const struct clc_value *origin = argument(call, side, "origin");
        box.rows = number(item(region, 1));
        fits = !__builtin_mul_overflow(number(item(region, 0)), pixel, &box.row_size) &&
               !__builtin_mul_overflow(box.row_size, box.rows, &box.size) &&
               !__builtin_mul_overflow(box.size, number(item(region, 2)), &box.size);
        bool pixels = image->pixel_size;
        box.row_pitch = pixels ? image->row_pitch : number(argument(call, side, "row_pitch"));
        box.slice_pitch = pixels ? image->slice_pitch : number(argument(call, side, "slice_pitch"));
        box.row_pitch = box.row_pitch > box.row_size ? box.row_pitch : box.row_size;
        fits &= box.row_pitch <= whole->size || box.rows == 1;
        if (box.slice_pitch < box.row_pitch * box.rows)
            box.slice_pitch = box.row_pitch * box.rows;
        box.offset += number(item(origin, 0)) * (pixels ? pixel : 1) +
                      number(item(origin, 1)) * box.row_pitch +
                      number(item(origin, 2)) * box.slice_pitch;
    }
    fits &= box.size && box.size <= whole->size && box.offset < whole->size && box.slice_pitch &&
            (box.slice_pitch <= whole->size || box.size == box.row_size * box.rows);
    if (!fits || clc_box_place(&box, box.size - 1) >= whole->size)
        return (struct clc_box){0};
    if (clc_box_place(&box, box.size - 1) == box.offset + box.size - 1)
        box = clc_flat_box(box.allocation, box.offset, box.size);
    box.host_visible = whole->host_visible;
    return box;
}

static clc_status keep(struct walk *walk, struct object *object, const struct clc_move *move,
                       uint64_t address)
{
    struct kept_move *kept = clc_arena_array(&walk->arena, 1, sizeof *kept);
    if (!object || !kept)
        return clc_no_memory();
    *kept = (struct kept_move){.move = *move, .address = address};
    DL_APPEND(object->moves, kept);
    return clc_ok();
}

static clc_status map(struct walk *walk, const struct clc_call *call, struct object *whole,
                      struct clc_move *move)
{
    const struct clc_value *pointer = clc_call_argument(call, "svm_ptr");
    uint64_t flags = number(argument(call, "map_", "flags"));
    move->writable = flags != CL_MAP_READ;
    CLC_TRY(keep(walk, whole, move, number(pointer ? pointer : &call->result)));
    return flags & CL_MAP_READ ? walk->visit(move, walk->context) : clc_ok();
}

static clc_status unmap(struct walk *walk, const struct clc_call *call, struct object *whole,
                        struct clc_move *move)
{
    const struct clc_value *pointer = clc_call_argument(call, "svm_ptr");
    uint64_t address = number(pointer ? pointer : clc_call_argument(call, "mapped_ptr"));
    struct kept_move *mapping;
    DL_SEARCH_SCALAR(whole->moves, mapping, address, address);
    if (!mapping)
        return clc_ok();
    DL_DELETE(whole->moves, mapping);
    move->target = mapping->move.source;
    move->map_call = mapping->move.call;
    return mapping->move.writable ? walk->visit(move, walk->context) : clc_ok();
}

static clc_status run_command_buffer(struct walk *walk, const struct object *buffer,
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

static clc_status add_command(struct walk *walk, const struct clc_call *call,
                              const struct clc_api_function *function, struct clc_move *move)
{
    const struct clc_api_enqueue *enqueue = function->enqueue;
    const struct clc_value *buffer = clc_call_argument(call, "command_buffer");
    move->kind = enqueue->kind;
    if (move->kind == CLC_COMMAND_OTHER && find_object(walk, buffer))
        return run_command_buffer(walk, find_object(walk, buffer), move);
    if (move->kind == CLC_COMMAND_KERNEL && buffer)
        return keep(walk, add_object(walk, number(buffer)), move, 0);
    if (move->kind < CLC_COMMAND_WRITE || move->kind > CLC_COMMAND_UNMAP)
        return clc_ok();

    struct end source = find_end(walk, call, function, enqueue->source, "src_");
    struct end target = find_end(walk, call, function, enqueue->target, "dst_");
    if (move->kind == CLC_COMMAND_UNMAP)
        return target.object ? unmap(walk, call, target.object->whole, move) : clc_ok();
    uint64_t pixel = source.object ? source.object->image.pixel_size : 0;
    pixel = !pixel && target.object ? target.object->image.pixel_size : pixel;
    move->source = box_of(call, &source, pixel ? pixel : 1);
    move->target = box_of(call, &target, pixel ? pixel : 1);
    if (!move->source.size && !move->target.size)
        return clc_ok();
    if (move->kind == CLC_COMMAND_COPY && (!move->source.size || !move->target.size))
        move->kind = move->source.size ? CLC_COMMAND_READ : CLC_COMMAND_WRITE;
    /* The app's own memory may be SVM too. */
    uint64_t host = number(clc_call_argument(call, "ptr"));
    const struct object *shared = move->kind == CLC_COMMAND_READ ? object_at(walk, host) : NULL;
    if (shared && !clc_call_argument(call, "region"))
        move->target = clc_flat_box(shared->id, host - shared->address, move->source.size);
    if (buffer)
        return keep(walk, add_object(walk, number(buffer)), move, 0);
    return move->kind == CLC_COMMAND_MAP && source.object
               ? map(walk, call, source.object->whole, move)
               : walk->visit(move, walk->context);
}

static clc_status add_call(struct walk *walk, const struct clc_call *call)
{
    const char *name = call->function->name;
    struct clc_move move = {.call = call->id, .thread = call->thread, .function = name};
    if (!call->returned || call->status != 0)
        return clc_ok();
    if (CLC_FUNCTION_DOMAIN(call->function->id) == CLC_DOMAIN_OPENMP) {
        move.kind = CLC_COMMAND_READ;
        move.source = clc_flat_box(0, 0, number(clc_call_argument(call, "bytes")));
        return move.source.size && strcmp(name, "omp_data_from_device") == 0
                   ? walk->visit(&move, walk->context)
                   : clc_ok();
    }
    if (CLC_FUNCTION_DOMAIN(call->function->id) != CLC_DOMAIN_OPENCL)
        return clc_ok();
    const struct clc_api_function *function = strncmp(name, "clCommand", strlen("clCommand")) == 0
                                                  ? enqueued_twin(name)
                                                  : clc_api_function_of(call->function->id);
    if (function && function->enqueue)
        return add_command(walk, call, function, &move);
    /* The heap may hand the address out again before the allocation's last user is gone. */
    if (strstr(name, "Free")) {
        const struct clc_value *pointer = clc_call_argument(call, "svm_pointer");
        forget_address(walk,
                       object_at(walk, number(pointer ? pointer : clc_call_argument(call, "ptr"))));
    }
    return call->result.kind == CLC_VALUE_OBJECT ? add_view(walk, call) : clc_ok();
}

static clc_status add_record(struct walk *walk, const struct clc_record *record)
{
    if (record->kind == CLC_RECORD_ENTRY)
        return add_call(walk, record->data);
    if (record->kind == CLC_RECORD_ALLOCATION)
        return add_allocation(walk, record->data);
    if (record->kind == CLC_RECORD_FREE) {
        const struct clc_free *freed = record->data;
        forget_address(walk, find_object(walk, &(struct clc_value){.kind = CLC_VALUE_OBJECT,
                                                                   .number = freed->id}));
        return clc_ok();
    }
    const struct clc_launch *launch = record->data;
    walk->launch_step = launch->call == walk->launch_call ? walk->launch_step + 2 : 1;
    walk->launch_call = launch->call;
    return walk->visit(&(struct clc_move){.kind = CLC_COMMAND_KERNEL,
                                          .call = launch->call,
                                          .step = walk->launch_step,
                                          .thread = record->thread,
                                          .launch = launch},
                       walk->context);
}

static void leave_alone(void *object)
{
    (void)object;
}

clc_status clc_moves_walk(struct clc_reader *reader, clc_move_visitor visit, void *context)
{
    struct walk walk = {.launch_call = UINT64_MAX, .visit = visit, .context = context};
    struct clc_cursor *cursor;
    CLC_TRY(clc_cursor_open(reader,
                            CLC_KIND_BIT(CLC_RECORD_ENTRY) | CLC_KIND_BIT(CLC_RECORD_LAUNCH) |
                                CLC_KIND_BIT(CLC_RECORD_ALLOCATION) | CLC_KIND_BIT(CLC_RECORD_FREE),
                            &cursor));
    clc_status status = clc_ok();
    for (struct clc_record record; !clc_failed(status) && clc_cursor_next(cursor, &record);)
        status = add_record(&walk, &record);
    clc_cursor_close(cursor);
    tdestroy(walk.addresses, leave_alone);
    HASH_CLEAR(hh, walk.objects);
    clc_arena_free(&walk.arena);
    return status;
}
