/* Reads --set-arg: which argument is meant, and what it may be given. */
#include "replay/workbench/variant.h"

#include "analysis/clang/types.h"
#include "analysis/types/plain_numbers.h"
#include "base/number.h"
#include "base/source/signature.h"
#include "base/text/human.h"
#include "replay/workbench/slot.h"

#include <string.h>
#include <sys/param.h>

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
    if (slot_is_array(text) && !can_resize(view, index))
        return clc_fail(CLC_INVALID,
                        "only a buffer that is an argument once can have another size");
    CLC_TRY(slot_is_array(text) ? slot_fill_array(text, slot) : slot_fill(text, plain, slot));
    setting->overrides = !slot_is_array(text);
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
    CLC_TRY(slot_fill(text, plain, slot));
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
    if (!is_value && *text != '@' && !slot_is_array(text))
        return clc_fail(CLC_INVALID, "a new buffer needs a size: give %s[COUNT] or @FILE",
                        clc_type_known(&slot->type) ? slot->type.name : "TYPE");
    CLC_TRY(!is_value && slot_is_array(text) ? slot_fill_array(text, slot)
                                             : slot_fill(text, plain, slot));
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
    const char *start = text + strspn(text, CLC_BLANKS), *end = equals;
    while (end > start && strchr(CLC_BLANKS, end[-1]))
        end--;
    const char *name = clc_arena_copy(arena, start, (size_t)(end - start));
    const char *value = equals + 1 + strspn(equals + 1, CLC_BLANKS);
    const char *plain = clc_plain_numbers(value, arena);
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
