#include "analysis/data/npy.h"

#include <inttypes.h>
#include <string.h>

#define ALIGNMENT 64

static bool is_packed(const struct clc_type *type)
{
    return type->members[0].bits != 0;
}

static bool is_record(const struct clc_type *type)
{
    return type->members[0].name[0] && !is_packed(type);
}

uint32_t clc_npy_lanes(const struct clc_type *type)
{
    return type->members[0].name[0] ? 1 : type->size / type->members[0].size;
}

static void describe_padding(uint32_t from, uint32_t to, struct clc_buffer *out)
{
    if (to > from)
        clc_buffer_printf(out, "('', '|V%" PRIu32 "'), ", to - from);
}

static void describe_record(const struct clc_type *type, struct clc_buffer *out)
{
    uint32_t end = 0;
    clc_buffer_printf(out, "[");
    for (uint32_t i = 0; i < type->member_count; i++) {
        const struct clc_member *member = &type->members[i];
        describe_padding(end, member->offset, out);
        clc_buffer_printf(out, "('%s', '%s'", member->name, clc_scalar_info(member->scalar)->numpy);
        if (member->count > 1)
            clc_buffer_printf(out, ", (%" PRIu32 ",)", member->count);
        clc_buffer_printf(out, "), ");
        end = member->offset + member->count * member->size;
    }
    describe_padding(end, type->size, out);
    clc_buffer_printf(out, "]");
}

void clc_npy_describe(const struct clc_type *type, struct clc_buffer *out)
{
    if (is_record(type))
        describe_record(type, out);
    else if (is_packed(type))
        clc_buffer_printf(out, "'<u%" PRIu32 "'", type->size);
    else
        clc_buffer_printf(out, "'%s'", clc_scalar_info(type->members[0].scalar)->numpy);
}

void clc_npy_header(const struct clc_type *type, const struct clc_shape *shape,
                    struct clc_buffer *out)
{
    size_t start = out->size;
    clc_buffer_append(out, CLC_NPY_MAGIC "\1\0\0\0", sizeof CLC_NPY_MAGIC + 3);
    size_t text_start = out->size;
    clc_buffer_printf(out, "{'descr': ");
    clc_npy_describe(type, out);
    clc_buffer_printf(out, ", 'fortran_order': False, 'shape': ");
    clc_shape_format(shape, out);
    clc_buffer_printf(out, ", }");
    clc_buffer_printf(out, "%*s\n", (int)(ALIGNMENT - 1 - (out->size - start) % ALIGNMENT), "");
    if (!out->failed) {
        size_t length = out->size - text_start;
        out->data[text_start - 2] = (uint8_t)length;
        out->data[text_start - 1] = (uint8_t)(length >> 8);
    }
}

static uint32_t item_size_in_file(const struct clc_type *type)
{
    uint32_t size = type->size;
    for (const struct clc_member *member = type->members;
         member < type->members + type->member_count; member++)
        if (clc_scalar_widened(member->scalar))
            size += (is_record(type) ? member->count : clc_npy_lanes(type)) *
                    ((uint32_t)sizeof(float) - member->size);
    return size;
}

void clc_npy_append(const struct clc_type *type, const uint8_t *items, size_t count,
                    struct clc_buffer *out)
{
    for (; count--; items += type->size) {
        uint32_t done = 0;
        for (const struct clc_member *member = type->members;
             member < type->members + type->member_count; member++) {
            if (!clc_scalar_widened(member->scalar))
                continue;
            uint32_t lanes = is_record(type) ? member->count : clc_npy_lanes(type);
            clc_buffer_append(out, items + done, member->offset - done);
            for (uint32_t lane = 0; lane < lanes; lane++) {
                float wide = (float)clc_member_number(member, clc_member_bits(member, items, lane));
                clc_buffer_append(out, &wide, sizeof wide);
            }
            done = member->offset + lanes * member->size;
        }
        clc_buffer_append(out, items + done, type->size - done);
    }
}

struct widening {
    const struct clc_type *type;
    struct clc_buffer block;
    FILE *file;
};

static clc_status write_widened(const uint8_t *items, uint64_t first, size_t count, void *context)
{
    (void)first;
    struct widening *state = context;
    clc_buffer_clear(&state->block);
    clc_npy_append(state->type, items, count, &state->block);
    CLC_TRY(clc_buffer_status(&state->block));
    if (fwrite(state->block.data, state->block.size, 1, state->file) != 1)
        return clc_fail_errno("cannot write the data");
    return clc_ok();
}

clc_status clc_npy_write(const struct clc_array *array, FILE *file)
{
    if (item_size_in_file(array->type) == array->type->size)
        return clc_array_write(array, file);
    struct widening state = {.type = array->type, .file = file};
    clc_status status = clc_array_visit(array, write_widened, &state);
    clc_buffer_free(&state.block);
    return status;
}

const char *clc_npy_type_name(char kind, size_t item_size)
{
    static const char kinds[] = "fiuc";
    static const char *const names[] = {"float", "int", "uint", "complex"};
    const char *known = kind ? strchr(kinds, kind) : NULL;
    if (!known)
        return kind == 'b' ? "bool" : "bytes";
    return clc_message("%s%zu", names[known - kinds], item_size * 8);
}

clc_status clc_npy_parse_type(const char *name, struct clc_type *type)
{
    /* OpenCL's meaning comes first: int8 and float16 are vectors. */
    const char *other;
    if (clc_type_read(name, type, &other))
        return clc_ok();
    return clc_fail(
        CLC_INVALID,
        "'%s' is not a type: give char, uchar, short, ushort, int, uint, long, ulong, "
        "half, float, double, bfloat16, float8_e4m3fn or float8_e5m2, or a vector such as float4",
        name);
}
