#include "analysis/history/objects.h"

#include "analysis/types/element.h"
#include "base/text/words.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

uint64_t clc_box_offset(const struct clc_box *box, uint64_t byte)
{
    uint64_t row = byte / box->row_size;
    return box->offset + row / box->rows * box->slice_pitch + row % box->rows * box->row_pitch +
           byte % box->row_size;
}

uint64_t clc_box_byte(const struct clc_box *box, uint64_t offset)
{
    uint64_t rest = offset > box->offset ? offset - box->offset : 0;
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

static const struct clc_value *item(const struct clc_value *list, size_t index)
{
    return list && list->kind == CLC_VALUE_LIST && index < list->item_count ? &list->items[index]
                                                                            : NULL;
}

const struct clc_value *sided_argument(const struct clc_call *call, const char *side,
                                       const char *name)
{
    char whole[32];
    memcpy(stpcpy(whole, side), name, strlen(name) + 1);
    const struct clc_value *value = clc_call_argument(call, whole);
    return value ? value : clc_call_argument(call, name);
}

struct object *object_of(const struct objects *objects, uint64_t id)
{
    struct object *object;
    HASH_FIND(hh, objects->by_id, &id, sizeof id, object);
    return object;
}

struct object *object_named(const struct objects *objects, const struct clc_value *value)
{
    return value && value->kind == CLC_VALUE_OBJECT ? object_of(objects, value->number) : NULL;
}

struct object *object_add(struct objects *objects, uint64_t id)
{
    struct object *object = object_of(objects, id);
    if (object || !(object = calloc(1, sizeof *object)))
        return object;
    object->id = id;
    HASH_ADD(hh, objects->by_id, id, sizeof id, object);
    if (object->hh.tbl)
        return object;
    free(object);
    return NULL;
}

static void object_free(struct object *object)
{
    for (struct kept_move *kept = object->moves, *next; kept; kept = next) {
        next = kept->next;
        free(kept);
    }
    free(object);
}

void objects_remove(struct objects *objects, struct object *object)
{
    if (!object || object->whole != object)
        return;
    objects_forget_address(objects, object);
    for (struct object *next; object && objects->by_id; object = next) {
        next = object->next_view;
        HASH_DEL(objects->by_id, object);
        object_free(object);
    }
}

void objects_free(struct objects *objects)
{
    struct object *object = objects->by_id;
    HASH_CLEAR(hh, objects->by_id);
    for (struct object *next; object; object = next) {
        next = object->hh.next;
        object_free(object);
    }
    clc_address_map_free(&objects->by_address);
}

clc_status objects_add_allocation(struct objects *objects, const struct clc_allocation *allocation)
{
    if (object_of(objects, allocation->id))
        return clc_ok();
    struct object *object = object_add(objects, allocation->id);
    if (!object)
        return clc_no_memory();
    object->whole = object;
    object->record = *allocation;
    object->image = allocation->image;
    return !allocation->address || clc_address_map_add(&objects->by_address, allocation->address,
                                                       allocation->size, object)
               ? clc_ok()
               : clc_no_memory();
}

void objects_forget_address(struct objects *objects, const struct object *object)
{
    if (object && object_at(objects, object->record.address) == object)
        clc_address_map_take(&objects->by_address, object->record.address, 0);
}

clc_status objects_add_view(struct objects *objects, const struct clc_call *call)
{
    const struct clc_value *shape = clc_call_argument(call, "image_desc");
    const struct clc_value *format = clc_call_argument(call, "image_format");
    const struct object *parent =
        object_named(objects, shape ? item(shape, 9) : clc_call_argument(call, "buffer"));
    uint64_t offset = clc_value_number(item(clc_call_argument(call, "buffer_create_info"), 0));
    uint64_t host = clc_value_number(clc_call_argument(call, "host_ptr"));
    if (!parent && !format &&
        clc_value_number(clc_call_argument(call, "flags")) & CL_MEM_USE_HOST_PTR &&
        (parent = object_at(objects, host)))
        offset = host - parent->record.address;
    if (!parent || !parent->whole || object_named(objects, &call->result))
        return clc_ok();
    struct object *view = object_add(objects, call->result.number);
    if (!view)
        return clc_no_memory();
    view->whole = parent->whole;
    LL_PREPEND2(view->whole->next_view, view, next_view);
    view->offset = parent->offset + offset;
    view->image = parent->image;
    if (!shape || parent->image.pixel_size)
        return clc_ok();
    view->image.pixel_size =
        clc_pixel_size(clc_value_number(item(format, 0)), clc_value_number(item(format, 1)));
    view->image.row_pitch = clc_value_number(item(shape, 5));
    if (!view->image.row_pitch)
        view->image.row_pitch = clc_value_number(item(shape, 1)) * view->image.pixel_size;
    return clc_ok();
}

struct end find_end(const struct objects *objects, const struct clc_call *call,
                    const struct clc_api_function *function, int parameter, const char *side)
{
    const struct clc_value *value =
        parameter < 0 ? NULL : clc_call_argument(call, function->parameters[parameter].name);
    struct end end = {side, object_named(objects, value), 0};
    if (end.object && end.object->whole)
        end.offset = end.object->offset + clc_value_number(sided_argument(call, side, "offset"));
    else if ((end.object = object_at(objects, clc_value_number(value))))
        end.offset = clc_value_number(value) - end.object->record.address;
    return end;
}

struct clc_bytes clc_fill_pattern(const struct clc_call *call, uint8_t word[sizeof(uint64_t)])
{
    const struct clc_value *given = clc_call_argument(call, "pattern");
    const struct clc_value *value = clc_call_argument(call, "value");
    const struct clc_api_function *function = clc_api_describe(call->function);
    if (given && given->kind == CLC_VALUE_BYTES)
        return given->bytes;
    if (!value || !function || (size_t)(value - call->arguments) >= function->parameter_count)
        return (struct clc_bytes){0};
    const struct clc_api_type *type = function->parameters[value - call->arguments].type;
    for (size_t i = 0; i < sizeof(uint64_t); i++)
        word[i] = (uint8_t)(clc_value_number(value) >> 8 * i);
    /* Intel's clEnqueueMemsetINTEL takes its one byte as an int. */
    return (struct clc_bytes){word, clc_call_argument(call, "size") || !type ? 1 : type->size};
}

/* Completes a box that has its offset and its pitches, which may be 0. `region` is in bytes, rows
 * and slices. An empty box, where that makes no sense. */
static struct clc_box fit_box(const struct object *whole, struct clc_box box,
                              const uint64_t region[3], const uint64_t origin[3])
{
    uint64_t limit = whole->record.size;
    box.allocation = whole->record.id;
    box.row_size = region[0];
    box.rows = region[1];
    bool fits = !__builtin_mul_overflow(box.row_size, box.rows, &box.size) &&
                !__builtin_mul_overflow(box.size, region[2], &box.size);
    box.row_pitch = box.row_pitch > box.row_size ? box.row_pitch : box.row_size;
    fits &= box.row_pitch <= limit || box.rows == 1;
    if (box.slice_pitch < box.row_pitch * box.rows)
        box.slice_pitch = box.row_pitch * box.rows;
    box.offset += origin[0] + origin[1] * box.row_pitch + origin[2] * box.slice_pitch;
    fits &= box.size && box.size <= limit && box.offset < limit && box.slice_pitch &&
            (box.slice_pitch <= limit || box.size == box.row_size * box.rows);
    if (!fits || clc_box_offset(&box, box.size - 1) >= limit)
        return (struct clc_box){0};
    if (clc_box_offset(&box, box.size - 1) == box.offset + box.size - 1)
        box = clc_flat_box(box.allocation, box.offset, box.size);
    box.host_visible = clc_allocation_host_visible(&whole->record);
    return box;
}

struct clc_box box_of(const struct clc_call *call, const struct end *end, uint64_t pixel)
{
    if (!end->object)
        return (struct clc_box){0};
    const struct clc_image *image = &end->object->image;
    const struct clc_value *given = clc_call_argument(call, "region");
    const struct clc_value *size = clc_call_argument(call, "size");
    const char *side = clc_call_argument(call, "host_origin") ? "buffer_" : end->side;
    struct clc_box box = {.offset = end->offset};
    uint64_t region[3] = {clc_value_number(size), 1, 1}, origin[3] = {0};
    if (given) {
        bool pixels = image->pixel_size;
        for (size_t i = 0; i < CLC_COUNT(region); i++) {
            region[i] = clc_value_number(item(given, i));
            origin[i] = clc_value_number(item(sided_argument(call, side, "origin"), i));
        }
        origin[0] *= pixels ? pixel : 1;
        if (__builtin_mul_overflow(region[0], pixel, &region[0]))
            return (struct clc_box){0};
        box.row_pitch =
            pixels ? image->row_pitch : clc_value_number(sided_argument(call, side, "row_pitch"));
        box.slice_pitch = pixels ? image->slice_pitch
                                 : clc_value_number(sided_argument(call, side, "slice_pitch"));
    } else if (!size) {
        /* CUDA's fills count values, in one row or in several. */
        const struct clc_value *height = clc_call_argument(call, "height");
        const struct clc_value *count = clc_call_argument(call, height ? "width" : "count");
        uint8_t word[sizeof(uint64_t)];
        region[0] = (count ? clc_value_number(count) : 1) * clc_fill_pattern(call, word).size;
        region[1] = height ? clc_value_number(height) : 1;
        box.row_pitch = clc_value_number(clc_call_argument(call, "pitch"));
    }
    return fit_box(end->object->whole, box, region, origin);
}

struct described {
    const struct clc_api_type *type;
    const struct clc_value *value;
};

static uint64_t member(struct described copy, const char *side, const char *name)
{
    for (size_t i = 0; i < copy.type->member_count; i++) {
        const char *own = copy.type->members[i].name;
        if (clc_starts_with(own, side) && strcmp(own + strlen(side), name) == 0)
            return clc_value_number(item(copy.value, i));
    }
    return 0;
}

static struct clc_box described_box(const struct objects *objects, struct described copy,
                                    const char *side)
{
    const char *kind = clc_api_enum_name("CUmemorytype", (int64_t)member(copy, side, "MemoryType"));
    uint64_t address = member(copy, side, "Device"), depth = member(copy, "", "Depth");
    const struct object *whole = object_at(objects, address);
    if (!whole || !kind || strstr(kind, "HOST") || strstr(kind, "ARRAY") ||
        whole->record.kind == CLC_ALLOCATION_USM_HOST)
        return (struct clc_box){0};
    struct clc_box box = {.offset = address - whole->record.address,
                          .row_pitch = member(copy, side, "Pitch")};
    box.slice_pitch = box.row_pitch * member(copy, side, "Height");
    return fit_box(whole, box,
                   (uint64_t[]){member(copy, "", "WidthInBytes"), member(copy, "", "Height"),
                                depth ? depth : 1},
                   (uint64_t[]){member(copy, side, "XInBytes"), member(copy, side, "Y"),
                                member(copy, side, "Z")});
}

void find_described_boxes(const struct objects *objects, const struct clc_call *call,
                          const struct clc_api_function *function, struct clc_move *move)
{
    const struct clc_api_type *type = function->parameter_count ? function->parameters->type : NULL;
    if (!type || type->class != CLC_CLASS_STRUCT || !call->function->parameter_count)
        return;
    move->source = described_box(objects, (struct described){type, call->arguments}, "src");
    move->target = described_box(objects, (struct described){type, call->arguments}, "dst");
}

void find_host_layout(const struct clc_call *call, uint64_t pixel, uint64_t layout[3])
{
    const struct clc_value *region = clc_call_argument(call, "region");
    const struct clc_value *origin = clc_call_argument(call, "host_origin");
    uint64_t rows = clc_value_number(item(region, 1)), slices = clc_value_number(item(region, 2));
    uint64_t row = clc_value_number(sided_argument(call, "host_", "row_pitch"));
    uint64_t slice = clc_value_number(sided_argument(call, "host_", "slice_pitch"));
    uint64_t row_size = pixel * clc_value_number(item(region, 0));
    row = row ? row : row_size;
    slice = slice ? slice : row * rows;
    layout[0] = clc_value_number(item(origin, 0)) + clc_value_number(item(origin, 1)) * row +
                clc_value_number(item(origin, 2)) * slice;
    layout[1] = rows > 1 && row != row_size ? row : 0;
    layout[2] = slices > 1 && slice != row_size * rows ? slice : 0;
}
