#include "format/data/npy.h"

#include "format/base/number.h"

#include <inttypes.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
#define MAGIC_SIZE (sizeof MAGIC - 1)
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
    clc_buffer_append(out, MAGIC "\1\0\0\0", MAGIC_SIZE + 4);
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

/* How the file's data differ from ours. */
struct storage {
    bool big_endian, fortran_order;
};

static clc_status malformed(void)
{
    return clc_fail(CLC_INVALID, "its .npy header is malformed");
}

/* The header is a Python dictionary. Its keys are sorted, so a record's fields precede them. */
static const char *value_of(const char *header, const char *key)
{
    const char *value = NULL;
    for (const char *at = header; (at = strstr(at, key));) {
        at += strlen(key);
        at += strspn(at, "'\" ");
        if (*at == ':')
            value = at + 1 + strspn(at + 1, " ");
    }
    return value ? value : "";
}

static clc_status parse_dtype(const char *text, struct clc_npy *array, struct storage *storage)
{
    if (*text == '[' && !strstr(text, "'>") && !strstr(text, "'|O")) {
        array->kind = 'V';
        return clc_ok();
    }
    if (strspn(text, "'\"[") == 0 || !text[1] || !text[2])
        return malformed();
    const char *digits = text + 3;
    uint64_t size;
    if (!strchr("<>|=", text[1]) || !strchr("fiubcV", text[2]) ||
        !clc_take_decimal(&digits, &size) || size == 0 || size > CLC_MAX_ITEM_SIZE)
        return clc_fail(CLC_UNSUPPORTED, "its dtype is neither numbers nor little-endian records");
    storage->big_endian = text[1] == '>';
    array->kind = text[2];
    array->item_size = size;
    return clc_ok();
}

static clc_status parse_shape(const char *text, struct clc_shape *shape)
{
    if (*text++ != '(')
        return malformed();
    for (; *(text += strspn(text, " ,L")) != ')'; shape->count++) {
        if (shape->count == CLC_MAX_DIMENSIONS)
            return clc_fail(CLC_UNSUPPORTED, "it has over %d dimensions", CLC_MAX_DIMENSIONS);
        if (!clc_take_decimal(&text, &shape->sizes[shape->count]))
            return malformed();
    }
    return clc_ok();
}

/* Takes the header off the front of `file`. */
static clc_status parse_header(struct clc_bytes *file, struct clc_npy *array,
                               struct storage *storage)
{
    if (file->size < MAGIC_SIZE + 6 || memcmp(file->data, MAGIC, MAGIC_SIZE) != 0)
        return clc_fail(CLC_INVALID, "it is not a .npy file; write it with numpy.save()");
    size_t start = MAGIC_SIZE + 2 + (file->data[MAGIC_SIZE] == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t i = start; i-- > MAGIC_SIZE + 2;)
        length = length << 8 | file->data[i];
    if (length > file->size - start)
        return malformed();
    struct clc_buffer text = {0};
    clc_buffer_append(&text, file->data + start, length);
    *file = (struct clc_bytes){file->data + start + length, file->size - start - length};

    const char *header = clc_buffer_text(&text);
    storage->fortran_order = *value_of(header, "fortran_order") == 'T';
    clc_status status = parse_dtype(value_of(header, "descr"), array, storage);
    if (!clc_failed(status))
        status = parse_shape(value_of(header, "shape"), &array->shape);
    clc_buffer_free(&text);
    return status;
}

/* Where element `index` of C order lies in Fortran order. */
static uint64_t transposed(const struct clc_shape *shape, uint64_t index)
{
    uint64_t position = 0;
    for (size_t i = shape->count; i--; index /= shape->sizes[i])
        position = position * shape->sizes[i] + index % shape->sizes[i];
    return position;
}

static void swap_bytes(uint8_t *data, size_t size, size_t word)
{
    for (size_t at = 0; word > 1 && at + word <= size; at += word) {
        for (size_t low = at, high = at + word - 1; low < high; low++, high--) {
            uint8_t byte = data[low];
            data[low] = data[high];
            data[high] = byte;
        }
    }
}

/* A complex number is two of these. */
static size_t scalar_size(const struct clc_npy *array)
{
    return array->kind == 'c' ? array->item_size / 2 : array->item_size;
}

clc_status clc_npy_parse(struct clc_bytes file, struct clc_npy *array)
{
    *array = (struct clc_npy){0};
    struct storage storage = {0};
    CLC_TRY(parse_header(&file, array, &storage));
    uint64_t count = clc_shape_elements(&array->shape);
    if (count == 0)
        return clc_fail(CLC_INVALID, "its array is empty");
    if (array->item_size == 0)
        array->item_size = file.size / count;
    if (array->item_size == 0 || file.size / array->item_size != count ||
        file.size % array->item_size)
        return clc_fail(CLC_INVALID,
                        "its %zu bytes of data are not the %" PRIu64
                        " elements that its header promises",
                        file.size, count);

    if (storage.fortran_order) {
        for (uint64_t i = 0; i < count; i++)
            clc_buffer_append(&array->data,
                              file.data + transposed(&array->shape, i) * array->item_size,
                              array->item_size);
    } else {
        clc_buffer_append(&array->data, file.data, file.size);
    }
    CLC_TRY(clc_buffer_status(&array->data));
    if (storage.big_endian)
        swap_bytes(array->data.data, array->data.size, scalar_size(array));
    return clc_ok();
}

bool clc_npy_holds(const struct clc_npy *array, const struct clc_type *type)
{
    if (array->kind == 'V' || !clc_type_known(type) || type->members[0].name[0])
        return true;
    const struct clc_member *member = &type->members[0];
    bool floating = clc_scalar_info(member->scalar)->class == CLC_CLASS_FLOAT;
    return scalar_size(array) == member->size &&
           floating == (array->kind == 'f' || array->kind == 'c');
}

const char *clc_npy_type_name(char kind, size_t item_size)
{
    static const char kinds[] = "fiuc";
    static const char *const names[] = {"float", "int", "uint", "complex"};
    const char *known = kind ? strchr(kinds, kind) : NULL;
    if (!known)
        return kind == 'b' ? "bool" : "record";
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
