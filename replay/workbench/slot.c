#include "replay/workbench/slot.h"

#include "analysis/data/npy.h"
#include "analysis/types/plain_numbers.h"
#include "base/number.h"
#include "base/text/human.h"
#include "replay/engine/user_file.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define MAX_NPY_HEADER ((uint64_t)1 << 20)
#define MAX_OWN_SIZE ((uint64_t)4 << 30)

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

clc_status slot_fill(const char *text, const char *plain, struct slot *slot)
{
    return *text == '@' ? fill_from_file(text + 1, slot) : fill_from_numbers(text, plain, slot);
}

bool slot_is_array(const char *text)
{
    return isalpha((unsigned char)*text) && strchr(text, '[');
}

clc_status slot_fill_array(const char *text, struct slot *slot)
{
    const char *open = strchr(text, '['), *digits = open + 1;
    uint64_t count;
    CLC_TRY(clc_npy_parse_type(clc_message("%.*s", (int)(open - text), text), &slot->type));
    if (!clc_take_decimal(&digits, &count) || *digits != ']' ||
        digits[1 + strspn(digits + 1, CLC_BLANKS)] || !count ||
        count > MAX_OWN_SIZE / slot->type.size)
        return clc_fail(CLC_INVALID, "give TYPE[COUNT], such as float[1024], of up to %s",
                        clc_human_size(MAX_OWN_SIZE).text);
    slot->size = count * slot->type.size;
    return fill_from_numbers("0", "0", slot);
}
