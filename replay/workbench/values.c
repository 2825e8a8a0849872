/* Reads what a user gives for an argument. */
#include "replay/workbench/variant.h"

#include "analysis/clang/types.h"
#include "analysis/data/array.h"
#include "analysis/data/npy.h"
#include "analysis/data/strided.h"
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

/* What an argument takes. */
struct slot {
    struct clc_type type;
    uint64_t size;
    uint8_t *data;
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

static clc_status fill_from_npy(const char *path, struct clc_bytes file, const struct slot *slot)
{
    /* Numbers may not be what a type of unknown layout holds, so that takes only bytes. */
    bool opaque = !clc_type_known(&slot->type) && *slot->declared &&
                  strncmp(slot->declared, "void", 4) != 0 &&
                  strncmp(slot->declared, "image", 5) != 0;
    struct clc_type bytes;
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
    uint64_t limit = MAX(slot->size, slot->strided.size) * sizeof(double) + MAX_NPY_HEADER;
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
    if (slot->open && given && given < slot->size && given % slot->type.size == 0)
        slot->size = given;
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

static clc_status fill_from_numbers(const char *text, const char *plain, const struct slot *slot)
{
    size_t size = slot->type.size;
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

static clc_status parse_value(const char *text, struct clc_reader *reader,
                              const struct clc_launch_view *view, struct clc_arena *arena,
                              struct clc_argument_override *override)
{
    const struct clc_argument *argument = &view->launch.arguments[override->index];
    struct clc_launch_operand operand = clc_operand(view, override->index);
    struct slot slot = {.size = operand.label ? operand.shown.size : argument->size,
                        .declared = clc_launch_parameter(view, override->index)->type};
    text += strspn(text, BLANKS);
    const char *plain =
        plain_numbers(strcasecmp(text, "null") == 0 && !argument->allocation ? "0" : text, arena);
    if (!plain)
        return clc_no_memory();
    if (argument->kind == CLC_ARGUMENT_NULL)
        return strcmp(plain, "0") == 0
                   ? clc_ok()
                   : clc_fail(CLC_INVALID, "it is a NULL pointer, and has no memory to set");
    if (argument->kind == CLC_ARGUMENT_LOCAL) {
        CLC_TRY(clc_parse_size(plain, &slot.size));
        override->bytes.size = slot.size;
        return slot.size ? clc_ok() : clc_fail(CLC_INVALID, "local memory takes at least 1 byte");
    }
    if (argument->kind == CLC_ARGUMENT_VALUE)
        slot.size = argument->value.size;
    else if (!clc_argument_has_memory(argument))
        return clc_fail(CLC_INVALID, "only values, local sizes and memory can be set");

    struct clc_types types = {0};
    clc_argument_type(&types, reader, view, override->index, &slot.type);
    clc_types_free(&types);
    slot.strided = clc_strided_of(&operand, &slot.type);
    slot.data = clc_arena_array(arena, MAX(slot.size, slot.strided.size), 1);
    if (!slot.data)
        return clc_no_memory();
    slot.open = operand.memory && !operand.label && clc_launch_uses_pools(&view->launch);
    if (slot.open && *text != '@')
        slot.size = operand.typed.size;
    if (slot.strided.label && *text != '@')
        slot.size = slot.strided.size;
    CLC_TRY(*text == '@' ? fill_from_file(text + 1, &slot) : fill_from_numbers(text, plain, &slot));
    override->bytes = (struct clc_bytes){slot.data, slot.size};
    return clc_strided_scatter(&slot.strided, reader, &operand, arena, &override->bytes);
}

clc_status clc_argument_parse(const char *text, struct clc_reader *reader,
                              const struct clc_launch_view *view, struct clc_arena *arena,
                              struct clc_argument_override *override)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return clc_fail(CLC_INVALID, "--set-arg takes ARG=VALUE, not '%s'", text);
    const char *start = text + strspn(text, BLANKS), *end = equals;
    while (end > start && strchr(BLANKS, end[-1]))
        end--;
    const char *name = clc_arena_copy(arena, start, (size_t)(end - start));
    if (!name)
        return clc_no_memory();
    *override = (struct clc_argument_override){0};
    CLC_TRY(clc_launch_find_argument(view, name, &override->index));
    clc_status status = parse_value(equals + 1, reader, view, arena, override);
    if (clc_failed(status))
        return clc_fail(status.code, "--set-arg %s: %s", name, status.message);
    return clc_ok();
}
