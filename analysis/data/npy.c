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

void clc_npy_header(const struct clc_type *type, const struct clc_shape *shape,
                    struct clc_buffer *out)
{
    size_t start = out->size;
    clc_buffer_append(out, CLC_NPY_MAGIC "\1\0\0\0", sizeof CLC_NPY_MAGIC + 3);
    size_t text_start = out->size;
    clc_buffer_printf(out, "{'descr': ");
    if (is_record(type))
        describe_record(type, out);
    else if (is_packed(type))
        clc_buffer_printf(out, "'<u%" PRIu32 "'", type->size);
    else
        clc_buffer_printf(out, "'%s'", clc_scalar_info(type->members[0].scalar)->numpy);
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
    if (clc_type_parse(name, type))
        return clc_ok();
    for (enum clc_scalar scalar = CLC_SCALAR_CHAR; scalar <= CLC_SCALAR_DOUBLE; scalar++) {
        const struct clc_scalar_info *info = clc_scalar_info(scalar);
        if (strcmp(name, clc_npy_type_name(info->numpy[1], info->size)) == 0) {
            clc_type_of_scalar(scalar, 1, type);
            return clc_ok();
        }
    }
    return clc_fail(CLC_INVALID,
                    "'%s' is not a type: give char, uchar, short, ushort, int, uint, long, ulong, "
                    "half, float or double, or a vector such as float4",
                    name);
}
