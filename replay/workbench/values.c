/* Reads what a user gives for an argument. */
#include "replay/workbench/variant.h"

#include "analysis/clang/types.h"
#include "analysis/data/array.h"
#include "analysis/data/npy.h"
#include "analysis/data/strided.h"
#include "base/number.h"
#include "base/source/signature.h"
#include "base/text/human.h"
#include "replay/engine/user_file.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define BLANKS " \t\r\n"
#define MAX_NPY_HEADER ((uint64_t)1 << 20)
#define MAX_OWN_SIZE ((uint64_t)4 << 30)

/* What an argument takes. */
struct slot {
    struct clc_type type;
    uint64_t size;
    uint8_t *data;
    struct clc_arena *arena;
    bool resizable;             /* a file may have any size */
    struct clc_shape shape;     /* of its items, where that is known */
    const char *declared;       /* the parameter's type, or "" */
    bool open;                  /* where its array ends is not known, so a file may be shorter */
    struct clc_strided strided; /* numbers and a .npy file go by it; raw bytes do not */
};

static clc_status wrong_size(const char *path, const char *holds, const struct slot *slot)
{
    const struct clc_member *member = &slot->type.members[0];
    if (!clc_type_known(&slot->type) || member->name[0])
        return clc_fail(CLC_INVALID, "%s holds %s, and the argument takes %" PRIu64 " bytes", path,
                        holds, slot->size);
    return clc_fail(CLC_INVALID,
                    "%s holds %s, and the argument takes %" PRIu64 " of %s (dtype %s, %" PRIu64
                    " bytes)",
                    path, holds, slot->size / member->size, clc_scalar_info(member->scalar)->name,
                    clc_scalar_info(member->scalar)->numpy, slot->size);
}

static struct clc_shape squeezed(struct clc_shape shape)
{
    struct clc_shape kept = {0};
    for (size_t i = 0; i < shape.count; i++)
        if (shape.sizes[i] != 1)
            kept.sizes[kept.count++] = shape.sizes[i];
    return kept;
}

static const char *shape_text(const struct clc_shape *shape)
{
    const char *text = "";
    for (size_t i = 0; i < shape->count; i++)
        text = clc_message("%s%s%" PRIu64, text, i ? ", " : "", shape->sizes[i]);
    return text;
}

/* A flat array fits any shape. One with axes must begin with the argument's; its lanes may follow.
 */
static clc_status check_shape(const char *path, struct clc_bytes file, const struct slot *slot)
{
    struct clc_shape given = squeezed(clc_npy_shape(file)), wanted = squeezed(slot->shape);
    bool fits = given.count >= wanted.count;
    for (size_t i = 0; fits && i < wanted.count; i++)
        fits = given.sizes[i] == wanted.sizes[i];
    bool flat = given.count < 2 || (given.count == 2 && slot->type.scalars > 1 &&
                                    given.sizes[0] == clc_shape_elements(&wanted));
    if (fits || flat || wanted.count < 2)
        return clc_ok();
    return clc_fail(CLC_INVALID, "%s has the shape (%s), and the argument (%s)", path,
                    shape_text(&given), shape_text(&wanted));
}

static clc_status fill_from_npy(const char *path, struct clc_bytes file, const struct slot *slot)
{
    /* Numbers may not be what a type of unknown layout holds, so that takes only bytes. */
    bool opaque = !clc_type_known(&slot->type) && *slot->declared &&
                  strncmp(slot->declared, "void", 4) != 0 &&
                  strncmp(slot->declared, "image", 5) != 0;
    struct clc_type bytes;
    CLC_TRY(check_shape(path, file, slot));
    clc_type_of_scalar(CLC_SCALAR_UCHAR, 1, &bytes);
    clc_status status = clc_npy_read(file, opaque ? &bytes : &slot->type, slot->data, slot->size);
    if (clc_failed(status) && opaque)
        return clc_fail(status.code,
                        "%s: the layout of %s is not known, so give its %" PRIu64
                        " bytes, as tofile() writes them",
                        path, slot->declared, slot->size);
    return clc_failed(status) ? clc_fail(status.code, "%s: %s", path, status.message) : status;
}

static clc_status fill_from_file(const char *path, struct slot *slot)
{
    const char *dot = strrchr(path, '.');
    bool npy = dot && strcasecmp(dot, ".npy") == 0;
    /* Room for NumPy's widest numbers, so that the error can name a wrong dtype. */
    uint64_t limit = slot->resizable
                         ? MAX_OWN_SIZE
                         : MAX(slot->size, slot->strided.size) * sizeof(double) + MAX_NPY_HEADER;
    struct clc_buffer file = {0};
    clc_status status;
    CLC_TRY_CLEANUP(clc_read_user_file(path, limit, &file));
    if (!clc_is_npy(clc_buffer_bytes(&file)))
        slot->strided.label = NULL;
    else if (slot->strided.label)
        slot->size = slot->strided.size;
    uint64_t given = clc_is_npy(clc_buffer_bytes(&file))
                         ? clc_npy_size(clc_buffer_bytes(&file), &slot->type)
                         : file.size;
    /* A 3-vector may come without its fourth lane. */
    struct clc_shape shape = clc_npy_shape(clc_buffer_bytes(&file));
    if (slot->type.members[0].count == 3 && !*slot->type.members[0].name && shape.count &&
        shape.sizes[shape.count - 1] == 3)
        given = given / 3 * 4;
    if ((slot->resizable || (slot->open && given < slot->size)) && given &&
        given % slot->type.size == 0)
        slot->size = given;
    if (!(slot->data = clc_arena_array(slot->arena, MAX(slot->size, 1), 1)))
        CLC_TRY_CLEANUP(clc_no_memory());
    if (file.size > limit)
        status = wrong_size(path, clc_message("over %" PRIu64 " bytes", limit), slot);
    else if (npy || (file.size != slot->size && clc_is_npy(clc_buffer_bytes(&file))))
        status = fill_from_npy(path, clc_buffer_bytes(&file), slot);
    else if (file.size != slot->size)
        status = wrong_size(path, clc_message("%zu bytes", file.size), slot);
    else if (file.data)
        memcpy(slot->data, file.data, slot->size);
cleanup:
    clc_buffer_free(&file);
    return status;
}

/* Appends a number as C, Python or a calculator may write it, in the plainest form. One that has no
 * plainer form stays as it is, so that an error can quote it. */
static void add_plain_number(const char *text, size_t length, struct clc_buffer *out)
{
    char word[128] = "", *end = word;
    for (size_t i = 0; i < length && length < sizeof word; i++)
        if (!strchr("_'", text[i]) || !i || !isxdigit((unsigned char)text[i - 1]) ||
            !isxdigit((unsigned char)text[i + 1]))
            *end++ = (char)tolower((unsigned char)text[i]);
    bool binary = strncmp(word, "0b", 2) == 0, octal = strncmp(word, "0o", 2) == 0;
    const char *digits = binary || octal ? word + 2 : word;
    long double number =
        binary || octal ? strtoull(digits, &end, binary ? 2 : 8) : strtold(word, &end);
    bool whole = end > digits && fabsl(number) < 0x1p64L && number == truncl(number) &&
                 (!end[strspn(end, "ul")] || strcmp(end, "f") == 0);
    if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0)
        clc_buffer_printf(out, "%d", *word == 't');
    else if (whole)
        clc_buffer_printf(out, "%.0Lf", number);
    else if (end > digits && memchr(text, '_', length))
        clc_buffer_printf(out, "%s", word);
    else
        clc_buffer_append(out, text, length);
}

/* NULL where memory ran out. */
static const char *plain_numbers(const char *text, struct clc_arena *arena)
{
    struct clc_buffer out = {0};
    while (*text) {
        size_t length = strcspn(text, BLANKS ",()[]{}");
        if (length)
            add_plain_number(text, length, &out);
        else if (out.size || !strchr(BLANKS, *text))
            clc_buffer_append(&out, strchr(BLANKS, *text) ? " " : text, 1);
        text += length ? length : 1;
    }
    while (out.size && out.data[out.size - 1] == ' ')
        out.size--;
    const char *plain = out.failed ? NULL : clc_arena_printf(arena, "%s", clc_buffer_text(&out));
    clc_buffer_free(&out);
    return plain;
}

static clc_status fill_from_numbers(const char *text, const char *plain, struct slot *slot)
{
    size_t size = slot->type.size;
    if (!(slot->data = clc_arena_array(slot->arena, MAX(slot->size, 1), 1)))
        return clc_no_memory();
    /* Zero has the same bytes in every type. */
    if (strcmp(plain, "0") == 0)
        return clc_ok();
    if (!clc_type_known(&slot->type) || size > slot->size)
        return clc_fail(CLC_INVALID, "its type is not known; give its %" PRIu64 " bytes as @FILE",
                        slot->size);
    clc_status status = clc_item_parse(&slot->type, plain, slot->data);
    if (clc_failed(status) && access(text, F_OK) == 0)
        return clc_fail(CLC_INVALID, "to read that file, write @%s", text);
    CLC_TRY(status);
    for (uint64_t at = size; at + size <= slot->size; at += size)
        memcpy(slot->data + at, slot->data, size);
    return clc_ok();
}

static clc_status fill(const char *text, const char *plain, struct slot *slot)
{
    return *text == '@' ? fill_from_file(text + 1, slot) : fill_from_numbers(text, plain, slot);
}

static bool is_array(const char *text)
{
    return isalpha((unsigned char)*text) && strchr(text, '[');
}

/* Reads TYPE[COUNT], and gives so many zeros. */
static clc_status fill_array(const char *text, struct slot *slot)
{
    const char *open = strchr(text, '['), *digits = open + 1;
    uint64_t count;
    CLC_TRY(clc_npy_parse_type(clc_message("%.*s", (int)(open - text), text), &slot->type));
    if (!clc_take_decimal(&digits, &count) || *digits != ']' ||
        digits[1 + strspn(digits + 1, BLANKS)] || !count || count > MAX_OWN_SIZE / slot->type.size)
        return clc_fail(CLC_INVALID, "give TYPE[COUNT], such as float[1024], of up to %s",
                        clc_human_size(MAX_OWN_SIZE).text);
    slot->size = count * slot->type.size;
    return fill_from_numbers("0", "0", slot);
}

static clc_status parse_local(const char *plain, struct clc_bytes *bytes)
{
    uint64_t size;
    CLC_TRY(clc_parse_size(plain, &size));
    bytes->size = size;
    return size ? clc_ok() : clc_fail(CLC_INVALID, "local memory takes at least 1 byte");
}

static clc_status make_own(const struct slot *slot, uint32_t kind, struct clc_own_argument *own)
{
    own->kind = kind;
    own->bytes = (struct clc_bytes){slot->data, slot->size};
    own->type = clc_arena_copy(slot->arena, &slot->type, sizeof slot->type);
    return own->type ? clc_ok() : clc_no_memory();
}

/* It gets memory of its own, so it would no longer be an alias. */
static bool can_resize(const struct clc_launch_view *view, size_t index)
{
    const struct clc_argument *argument = &view->launch.arguments[index];
    for (size_t i = 0; i < view->launch.argument_count; i++)
        if (i != index && view->launch.arguments[i].allocation == argument->allocation &&
            view->launch.arguments[i].offset == argument->offset)
            return false;
    return index < view->launch.argument_count && argument->allocation && !argument->image;
}

/* With nothing else changed, the kernel uses what it did, so another size is a mistake. */
static bool changes_more(const struct clc_edits *edits)
{
    return clc_source_is_edited(&edits->program) || edits->global || edits->arguments.count > 1;
}

static clc_status parse_memory(const char *text, const char *plain, const struct clc_edits *edits,
                               struct clc_reader *reader, const struct clc_launch_view *view,
                               struct slot *slot, struct clc_assignment *setting)
{
    size_t index = setting->override.index;
    struct clc_launch_operand operand = clc_operand(view, index);
    slot->strided = clc_strided_of(&operand, &slot->type);
    slot->shape = slot->strided.label ? slot->strided.shape : operand.shape;
    slot->open = !operand.label && clc_launch_uses_pools(&view->launch);
    uint64_t recorded = slot->open ? operand.typed.size : operand.shown.size;
    slot->size = *text == '@' ? operand.shown.size : recorded;
    slot->resizable = can_resize(view, index) && changes_more(edits) && !slot->strided.label &&
                      slot->shape.count < 2;
    if (slot->strided.label && *text != '@')
        slot->size = slot->strided.size;
    if (is_array(text) && !can_resize(view, index))
        return clc_fail(CLC_INVALID,
                        "only a buffer that is an argument once can have another size");
    CLC_TRY(is_array(text) ? fill_array(text, slot) : fill(text, plain, slot));
    setting->overrides = !is_array(text);
    setting->override.bytes = (struct clc_bytes){slot->data, slot->size};
    if (slot->strided.label && setting->overrides)
        return clc_strided_scatter(&slot->strided, reader, &operand, slot->arena,
                                   &setting->override.bytes);
    /* In a pool, a file that runs into the next array is a larger one, or a dump of them all. */
    if (setting->overrides && (!slot->resizable || slot->size == operand.shown.size ||
                               (slot->open && slot->size <= recorded)))
        return clc_ok();
    setting->own.shared = setting->override.bytes.size = MIN(slot->size, recorded);
    return make_own(slot, CLC_ARGUMENT_BUFFER, &setting->own);
}

static clc_status parse_recorded(const char *text, const char *plain, const struct clc_edits *edits,
                                 struct clc_reader *reader, const struct clc_launch_view *view,
                                 struct slot *slot, struct clc_assignment *setting)
{
    size_t index = setting->override.index;
    const struct clc_argument *argument = &view->launch.arguments[index];
    setting->overrides = true;
    if (argument->kind == CLC_ARGUMENT_NULL)
        return strcmp(plain, "0") == 0
                   ? clc_ok()
                   : clc_fail(CLC_INVALID, "it is a NULL pointer, and has no memory to set");
    if (argument->kind == CLC_ARGUMENT_LOCAL)
        return parse_local(plain, &setting->override.bytes);
    if (argument->kind != CLC_ARGUMENT_VALUE && !clc_argument_has_memory(argument))
        return clc_fail(CLC_INVALID, "only values, local sizes and memory can be set");

    struct clc_types types = {0};
    clc_argument_type(&types, reader, view, index, &slot->type);
    clc_types_free(&types);
    slot->declared = clc_launch_parameter(view, index)->type;
    if (argument->kind != CLC_ARGUMENT_VALUE)
        return parse_memory(text, plain, edits, reader, view, slot, setting);
    slot->size = argument->value.size;
    CLC_TRY(fill(text, plain, slot));
    setting->override.bytes = (struct clc_bytes){slot->data, slot->size};
    return clc_ok();
}

/* `written` is NULL where no source declares it. It is then a buffer. */
static clc_status parse_added(const char *text, const char *plain,
                              const struct clc_written_parameter *written, struct slot *slot,
                              struct clc_own_argument *own)
{
    const char *other;
    bool is_value = written && !written->is_pointer;
    own->name = written ? written->name : "";
    if (!written || !clc_type_read(written->type, &slot->type, &other))
        clc_type_of_scalar(CLC_SCALAR_BYTE, 1, &slot->type);
    if (written && written->is_local) {
        own->kind = CLC_ARGUMENT_LOCAL;
        return parse_local(plain, &own->bytes);
    }
    slot->size = slot->type.size;
    slot->resizable = !is_value || !clc_type_known(&slot->type);
    if (!is_value && *text != '@' && !is_array(text))
        return clc_fail(CLC_INVALID, "a new buffer needs a size: give %s[COUNT] or @FILE",
                        clc_type_known(&slot->type) ? slot->type.name : "TYPE");
    CLC_TRY(!is_value && is_array(text) ? fill_array(text, slot) : fill(text, plain, slot));
    return make_own(slot, is_value ? CLC_ARGUMENT_VALUE : CLC_ARGUMENT_BUFFER, own);
}

/* Whether an edit of the program may have added it. */
static bool find_added(const char *name, const struct clc_edits *edits,
                       const struct clc_launch_view *view, struct clc_arena *arena, size_t *index,
                       const struct clc_written_parameter **written)
{
    struct clc_signature signature = {0};
    const char *digits = name;
    uint64_t number;
    if (edits->program.source)
        (void)clc_signature_read(edits->program.source, "", view->kernel.name, arena, &signature);
    if (!clc_take_decimal(&digits, &number) || *digits) {
        for (number = 0;
             number < signature.count && strcmp(signature.parameters[number].name, name) != 0;)
            number++;
        if (number == signature.count)
            return false;
    }
    *index = number;
    *written = number < signature.count ? &signature.parameters[number] : NULL;
    return number >= view->launch.argument_count && clc_source_is_edited(&edits->program);
}

clc_status clc_assignment_parse(const char *text, const struct clc_edits *edits,
                                struct clc_reader *reader, const struct clc_launch_view *view,
                                struct clc_arena *arena, struct clc_assignment *setting)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return clc_fail(CLC_INVALID, "--set-arg takes ARG=VALUE, not '%s'", text);
    const char *start = text + strspn(text, BLANKS), *end = equals;
    while (end > start && strchr(BLANKS, end[-1]))
        end--;
    const char *name = clc_arena_copy(arena, start, (size_t)(end - start));
    const char *value = equals + 1 + strspn(equals + 1, BLANKS);
    const char *plain = plain_numbers(value, arena);
    if (!name || !plain)
        return clc_no_memory();
    *setting = (struct clc_assignment){0};
    struct slot slot = {.arena = arena, .declared = ""};
    const struct clc_written_parameter *written;
    clc_status status;
    if (find_added(name, edits, view, arena, &setting->own.index, &written)) {
        status = parse_added(value, plain, written, &slot, &setting->own);
    } else {
        CLC_TRY(clc_launch_find_argument(view, name, &setting->override.index));
        size_t index = setting->own.index = setting->override.index;
        setting->own.name = clc_launch_parameter(view, index)->name;
        if (strcasecmp(value, "null") == 0 && !view->launch.arguments[index].allocation)
            plain = "0";
        status = parse_recorded(value, plain, edits, reader, view, &slot, setting);
    }
    if (clc_failed(status))
        return clc_fail(status.code, "--set-arg %s: %s", name, status.message);
    return clc_ok();
}
