/* Reads a .npy file into items of a kernel's type. */
#include "analysis/data/npy.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define MAX_FIELDS 1024
#define MAX_DEPTH 16
#define MAX_RECORD ((uint64_t)1 << 24)

/* Numbers in a row within an element of the array. A complex number counts as two. */
struct field {
    char name[64]; /* as of a member: "a[0].b"; "" for an array of plain numbers */
    char kind;     /* NumPy's letter */
    bool big_endian, used;
    uint64_t size, offset, count;
};

struct array {
    struct field fields[MAX_FIELDS];
    size_t field_count;
    uint64_t element_size, elements;
    bool is_record, fortran_order;
    struct clc_shape shape;
    const uint8_t *data;
};

static clc_status malformed(void)
{
    return clc_fail(CLC_INVALID, "its .npy header is malformed");
}

static bool accept(const char **text, char mark)
{
    *text += strspn(*text, " ,");
    bool found = **text == mark;
    *text += found;
    return found;
}

static bool take_string(const char **text, char *out, size_t size)
{
    if (!accept(text, '\'') && !accept(text, '"'))
        return false;
    const char *end = strchr(*text, (*text)[-1]);
    if (end) {
        snprintf(out, size, "%.*s", (int)(end - *text), *text);
        *text = end + 1;
    }
    return end != NULL;
}

/* After its opening bracket. */
static clc_status take_shape(const char **text, struct clc_shape *shape)
{
    for (shape->count = 0; !accept(text, ')'); accept(text, 'L')) {
        if (shape->count == CLC_MAX_DIMENSIONS)
            return clc_fail(CLC_UNSUPPORTED, "it has over %d dimensions", CLC_MAX_DIMENSIONS);
        if (!clc_take_decimal(text, &shape->sizes[shape->count++]))
            return malformed();
    }
    return clc_ok();
}

static clc_status add_field(struct array *array, const char *name, const char *dtype,
                            uint64_t count)
{
    struct field field = {.offset = array->element_size, .count = count};
    const char *digits = dtype + strnlen(dtype, 2);
    if (!clc_take_decimal(&digits, &field.size) || !strchr("<>|=", dtype[0]) ||
        !strchr("fiubcV", dtype[1]) || field.size == 0 || field.size > MAX_RECORD)
        return clc_fail(CLC_UNSUPPORTED, "its dtype '%s' is not one of numbers", dtype);
    array->element_size += field.size * count;
    if (array->field_count == MAX_FIELDS || array->element_size > MAX_RECORD)
        return clc_fail(CLC_UNSUPPORTED, "its records have over %d fields or 16 MiB", MAX_FIELDS);
    field.big_endian = dtype[0] == '>';
    field.kind = dtype[1] == 'c' ? 'f' : dtype[1];
    field.size >>= dtype[1] == 'c';
    field.count <<= dtype[1] == 'c';
    snprintf(field.name, sizeof field.name, "%s", name);
    array->fields[array->field_count++] = field;
    return clc_ok();
}

/* Where the list or the string at `text` ends. */
static const char *skip_dtype(const char *text)
{
    char ignored[2];
    for (size_t depth = 0; *text;) {
        if (!take_string(&text, ignored, sizeof ignored) && *text) {
            depth += (size_t)((*text == '[') - (*text == ']'));
            text++;
        }
        if (depth == 0)
            break;
    }
    return text;
}

/* A dtype is a string, or a list of (NAME, DTYPE) or (NAME, DTYPE, SHAPE). */
// NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it.
static clc_status take_dtype(const char *text, const char *name, uint64_t count, unsigned depth,
                             struct array *array)
{
    char word[64], path[192];
    if (take_string(&text, word, sizeof word))
        return add_field(array, name, word, count);
    if (depth > MAX_DEPTH || !accept(&text, '[') || accept(&text, ']'))
        return malformed();
    array->is_record = true;
    const char *start = text;
    for (uint64_t i = 0; i < count; i++) {
        for (text = start; accept(&text, '(');) {
            /* A name may follow a title. */
            bool titled = accept(&text, '(') && take_string(&text, word, sizeof word);
            if (!take_string(&text, word, sizeof word) || (titled && !accept(&text, ')')))
                return malformed();
            const char *dtype = text;
            struct clc_shape shape = {0};
            text = skip_dtype(text);
            if (accept(&text, '('))
                CLC_TRY(take_shape(&text, &shape));
            uint64_t inner = clc_shape_elements(&shape);
            if (!accept(&text, ')') || inner == 0 || inner > MAX_RECORD)
                return malformed();
            if (count > 1)
                snprintf(path, sizeof path, "%.63s[%" PRIu64 "].%s", name, i, word);
            else
                snprintf(path, sizeof path, "%.63s%s%s", name, *name ? "." : "", word);
            CLC_TRY(take_dtype(dtype, path, inner, depth + 1, array));
        }
        if (!accept(&text, ']'))
            return malformed();
    }
    return clc_ok();
}

/* The header is a Python dictionary. */
static clc_status take_header(const char *text, struct array *array)
{
    char key[16];
    bool shaped = false;
    for (accept(&text, '{'); take_string(&text, key, sizeof key) && accept(&text, ':');) {
        if (strcmp(key, "descr") == 0) {
            CLC_TRY(take_dtype(text, "", 1, 0, array));
            text = skip_dtype(text);
        } else if (strcmp(key, "shape") == 0 && (shaped = accept(&text, '('))) {
            CLC_TRY(take_shape(&text, &array->shape));
        } else if (strcmp(key, "fortran_order") == 0) {
            array->fortran_order = accept(&text, 'T');
            text += strcspn(text, ",}");
        }
    }
    return shaped && array->field_count && accept(&text, '}') ? clc_ok() : malformed();
}

bool clc_is_npy(struct clc_bytes file)
{
    return file.size >= sizeof CLC_NPY_MAGIC + 5 &&
           memcmp(file.data, CLC_NPY_MAGIC, sizeof CLC_NPY_MAGIC - 1) == 0;
}

static clc_status open_array(struct clc_bytes file, struct array *array)
{
    if (!clc_is_npy(file))
        return clc_fail(CLC_INVALID, "it is not a .npy file; write it with numpy.save()");
    size_t version = sizeof CLC_NPY_MAGIC - 1, length = 0;
    size_t start = version + 2 + (file.data[version] == 1 ? 2 : 4);
    for (size_t i = start; i-- > version + 2;)
        length = length << 8 | file.data[i];
    if (length > file.size - start)
        return malformed();
    struct clc_buffer text = {0};
    clc_buffer_append(&text, file.data + start, length);
    clc_status status = take_header(clc_buffer_text(&text), array);
    clc_buffer_free(&text);
    CLC_TRY(status);
    size_t size = file.size - start - length;
    array->data = file.data + start + length;
    array->elements = clc_shape_elements(&array->shape);
    if (array->elements == 0)
        return clc_fail(CLC_INVALID, "its array is empty");
    if (size / array->element_size != array->elements || size % array->element_size)
        return clc_fail(CLC_INVALID,
                        "its %zu bytes of data are not the %" PRIu64
                        " elements that its header promises",
                        size, array->elements);
    return clc_ok();
}

/* Copies number `index` of a field, counted through the whole array in C order. */
static void copy_number(const struct array *array, const struct field *field, uint64_t index,
                        uint8_t *out)
{
    const struct clc_shape *shape = &array->shape;
    uint64_t element = index / field->count, position = array->fortran_order ? 0 : element;
    for (size_t i = shape->count; array->fortran_order && i--; element /= shape->sizes[i])
        position = position * shape->sizes[i] + element % shape->sizes[i];
    const uint8_t *number = array->data + position * array->element_size + field->offset +
                            index % field->count * field->size;
    for (uint64_t i = 0; i < field->size; i++)
        out[i] = number[field->big_endian ? field->size - 1 - i : i];
}

static const char *dtype_of(const struct field *field)
{
    return clc_npy_type_name(field->kind, field->size);
}

static bool is_narrowed(const struct field *field, const struct clc_member *member)
{
    return clc_scalar_widened(member->scalar) && field->kind == 'f' && field->size == sizeof(float);
}

static bool fits(const struct field *field, const struct clc_member *member)
{
    if (clc_scalar_widened(member->scalar))
        return is_narrowed(field, member) ||
               (strchr("uV", field->kind) && field->size == member->size);
    return field->kind != 'V' && field->size == member->size &&
           (field->kind == 'f') == (clc_scalar_info(member->scalar)->class == CLC_CLASS_FLOAT);
}

/* Fills one lane of every item, from numbers that lie `step` apart. */
static clc_status copy_lane(const struct array *array, const struct field *field, uint64_t first,
                            uint64_t step, const struct clc_type *type,
                            const struct clc_member *member, uint32_t lane, struct clc_bytes items)
{
    const struct clc_scalar_info *info = clc_scalar_info(member->scalar);
    bool other_sign = field->kind != 'f' && (field->kind == 'i') != info->is_signed &&
                      info->class != CLC_CLASS_OPAQUE;
    bool narrowed = is_narrowed(field, member);
    float wide;
    for (size_t i = 0; i < items.size / type->size; i++) {
        uint8_t *out =
            (uint8_t *)items.data + i * type->size + member->offset + (size_t)lane * member->size;
        copy_number(array, field, first + i * step, narrowed ? (uint8_t *)&wide : out);
        if (narrowed)
            memcpy(out, &(uint16_t){clc_small_float_bits(member->scalar, wide)}, member->size);
        if (other_sign && out[member->size - 1] & 0x80)
            return clc_fail(CLC_INVALID, "it holds %s values that do not fit %s", dtype_of(field),
                            info->name);
    }
    return clc_ok();
}

static clc_status read_numbers(const struct array *array, const struct clc_type *type,
                               struct clc_bytes items)
{
    const struct field *field = array->fields;
    const struct clc_member *member = type->members;
    uint64_t count = items.size / type->size, given = array->elements * field->count;
    /* A 3-vector comes with its fourth lane, or as rows of three. */
    bool three = member->count == 3 && array->shape.count &&
                 array->shape.sizes[array->shape.count - 1] == 3 && given == count * 3;
    uint32_t lanes = three ? 3 : type->size / member->size;
    if (!fits(field, member) || given != count * lanes)
        return clc_fail(
            CLC_INVALID,
            "it holds %" PRIu64 " of %s, and the argument takes %" PRIu64 " of %s (dtype %s)",
            given, dtype_of(field), count * lanes, clc_scalar_info(member->scalar)->name,
            clc_scalar_info(member->scalar)->numpy);
    const struct clc_shape *shape = &array->shape;
    if (lanes > field->count && shape->count > 1 && shape->sizes[0] == lanes &&
        shape->sizes[shape->count - 1] != lanes)
        return clc_fail(CLC_INVALID, "the lanes of %s belong on its last axis, not its first",
                        type->name);
    if (shape->count > 1 && shape->sizes[shape->count - 1] * field->count % lanes)
        return clc_fail(CLC_INVALID,
                        "its last axis has %" PRIu64 " numbers, which make no whole number of %s",
                        shape->sizes[shape->count - 1], type->name);
    for (uint32_t lane = 0; lane < lanes; lane++)
        CLC_TRY(copy_lane(array, field, lane, lanes, type, member, lane, items));
    return clc_ok();
}

static struct field *find_field(struct array *array, const char *name)
{
    /* A member's name may have been cut short. */
    size_t length = sizeof((struct clc_member *)NULL)->name - 1;
    for (struct field *field = array->fields; field < array->fields + array->field_count; field++)
        if (*name && !field->used && strncmp(field->name, name, length) == 0)
            return field;
    return NULL;
}

/* A vector is one field with a shape or, as PyOpenCL has it, a field for each lane. */
static struct field *find_lane(struct array *array, const struct clc_member *member, uint32_t lane)
{
    const char *stem = clc_message(*member->name ? "%s." : "%s", member->name);
    struct field *field = find_field(array, clc_message("%ss%" PRIu32, stem, lane));
    return field || lane > 3 ? field : find_field(array, clc_message("%s%c", stem, "xyzw"[lane]));
}

static clc_status read_member(struct array *array, const struct clc_type *type,
                              const struct clc_member *member, struct clc_bytes items)
{
    struct field *whole = find_field(array, member->name);
    for (uint32_t lane = 0; lane < member->count; lane++) {
        struct field *field = whole ? whole : find_lane(array, member, lane);
        if (!field)
            return clc_fail(CLC_INVALID, "it has no field '%s' of %s",
                            *member->name ? member->name : clc_message("s%" PRIu32, lane),
                            type->name);
        uint64_t wanted = whole ? member->count : 1;
        if (!fits(field, member) || (field->count != wanted && (wanted != 3 || field->count != 4)))
            return clc_fail(CLC_INVALID,
                            "its field '%s' is %" PRIu64 " of %s, and %s has %" PRIu64
                            " of %s there",
                            field->name, field->count, dtype_of(field), type->name, wanted,
                            clc_scalar_info(member->scalar)->name);
        field->used = true;
        CLC_TRY(copy_lane(array, field, whole ? lane : 0, field->count, type, member, lane, items));
    }
    return clc_ok();
}

static clc_status read_records(struct array *array, const struct clc_type *type,
                               struct clc_bytes items)
{
    if (!array->is_record)
        return clc_fail(CLC_INVALID,
                        "it holds plain %s, and %s needs a structured dtype with a field for each "
                        "member, such as '%s'",
                        dtype_of(array->fields), type->name, type->members[0].name);
    if (array->elements != items.size / type->size)
        return clc_fail(CLC_INVALID,
                        "it holds %" PRIu64 " records, and the argument takes %zu of %s",
                        array->elements, items.size / type->size, type->name);
    for (uint32_t i = 0; i < type->member_count; i++)
        CLC_TRY(read_member(array, type, &type->members[i], items));
    for (const struct field *field = array->fields; field < array->fields + array->field_count;
         field++)
        if (!field->used && field->kind != 'V' && !strstr(field->name, "padding"))
            return clc_fail(CLC_INVALID, "its field '%s' is no member of %s", field->name,
                            type->name);
    return clc_ok();
}

static clc_status read_bytes(const struct array *array, struct clc_bytes items)
{
    const struct field *field = array->fields;
    if (array->is_record)
        return clc_fail(CLC_INVALID,
                        "the argument's members are not known, so its fields cannot be "
                        "matched; give the bytes, as tofile() writes them");
    if (array->elements * array->element_size != items.size)
        return clc_fail(CLC_INVALID, "it holds %" PRIu64 " bytes, and the argument takes %zu",
                        array->elements * array->element_size, items.size);
    for (uint64_t i = 0; i < array->elements * field->count; i++)
        copy_number(array, field, i, (uint8_t *)items.data + i * field->size);
    return clc_ok();
}

uint64_t clc_npy_size(struct clc_bytes file, const struct clc_type *type)
{
    struct array array = {0};
    if (clc_failed(open_array(file, &array)))
        return 0;
    if (!clc_type_known(type))
        return array.elements * array.element_size;
    return array.elements *
           (array.is_record ? type->size : array.fields->count * type->members->size);
}

struct clc_shape clc_npy_shape(struct clc_bytes file)
{
    struct array array = {0};
    return clc_failed(open_array(file, &array)) ? (struct clc_shape){0} : array.shape;
}

clc_status clc_npy_read(struct clc_bytes file, const struct clc_type *type, void *out, size_t size)
{
    struct array array = {0};
    struct clc_bytes items = {out, size};
    CLC_TRY(open_array(file, &array));
    if (!clc_type_known(type) || type->members[0].bits)
        return read_bytes(&array, items);
    return array.is_record || *type->members[0].name ? read_records(&array, type, items)
                                                     : read_numbers(&array, type, items);
}
