#include "tools/clinspect/export/oclgrind/oclgrind.h"

#include "analysis/data/figures.h"

#include <CL/cl.h>
#include <inttypes.h>
#include <math.h>

#define NUMBERS_PER_LINE 16

static bool was_changed(const struct clc_launch_view *view, const struct clc_argument *argument)
{
    const struct clc_launch_memory *memory = clc_launch_memory(view, argument->allocation);
    return clc_memory_changed(memory);
}

static bool overlap(const struct clc_argument *a, const struct clc_argument *b)
{
    return a->allocation && a->allocation == b->allocation && a->offset < b->offset + b->size &&
           b->offset < a->offset + a->size;
}

/* Oclgrind has addresses of its own. */
static bool holds_pointers(struct clc_reader *reader, const struct clc_launch_view *view,
                           const struct clc_content *content)
{
    uint64_t words[CLC_CHUNK_SIZE / sizeof(uint64_t)];
    for (size_t i = 0; i < clc_chunk_count(content->size); i++) {
        size_t size = clc_chunk_size(content->size, i);
        if (clc_failed(clc_reader_content(reader, content, i * CLC_CHUNK_SIZE, size, words)))
            return false;
        for (const struct clc_launch_memory *to = view->memory;
             to < view->memory + view->memory_count; to++)
            for (size_t at = 0; to->allocation.address && at < size / sizeof *words; at++)
                if (words[at] - to->allocation.address <= to->allocation.size)
                    return true;
    }
    return false;
}

const char *oclgrind_obstacle(struct clc_reader *reader, const struct clc_launch_view *view)
{
    const struct clc_launch *launch = &view->launch;
    bool pointers = launch->indirect_count, shared = false;
    for (size_t i = 0; i < view->memory_count; i++)
        shared |= view->memory[i].allocation.address != 0;
    for (size_t i = 0; shared && !pointers && i < view->memory_count; i++)
        pointers = holds_pointers(reader, view, &view->memory[i].before.content) ||
                   holds_pointers(reader, view, &view->memory[i].after);
    if (pointers)
        return "pointers that are stored in memory";
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct clc_argument *argument = &launch->arguments[i];
        if (argument->kind == CLC_ARGUMENT_IMAGE || argument->kind == CLC_ARGUMENT_SAMPLER)
            return "images or samplers";
        /* Each gets a copy, which is as good only while nothing writes. */
        for (size_t j = 0; j < i; j++) {
            if (overlap(argument, &launch->arguments[j]) && was_changed(view, argument))
                return "arguments that share the memory that they write";
        }
    }
    return NULL;
}

/* The file has no structs and no half, and its reader takes no NaN or infinity: those go as bits.
 */
static void choose_scalar(const struct clc_type *type, uint64_t size, bool finite,
                          struct clc_type *scalar)
{
    const struct clc_member *member = &type->members[0];
    enum clc_scalar chosen = member->scalar;
    if (member->name[0] || size % member->size ||
        clc_scalar_info(chosen)->class == CLC_CLASS_OPAQUE)
        chosen = CLC_SCALAR_UCHAR;
    else if (chosen == CLC_SCALAR_HALF)
        chosen = CLC_SCALAR_USHORT;
    else if (!finite)
        chosen = chosen == CLC_SCALAR_FLOAT ? CLC_SCALAR_UINT : CLC_SCALAR_ULONG;
    clc_type_of_scalar(chosen, 1, scalar);
}

struct listing {
    const struct clc_type *scalar;
    FILE *out;
};

static clc_status list_numbers(const uint8_t *items, uint64_t first, size_t count, void *context)
{
    const struct listing *listing = context;
    const struct clc_member *member = &listing->scalar->members[0];
    for (size_t i = 0; i < count; i++) {
        char text[CLC_SCALAR_TEXT];
        clc_member_format(member, clc_member_bits(member, items + i * member->size, 0), text);
        fprintf(listing->out, "%c%s", (first + i) % NUMBERS_PER_LINE ? ' ' : '\n', text);
    }
    return ferror(listing->out) ? clc_fail_errno("cannot write the export") : clc_ok();
}

static clc_status write_value(struct clc_bytes value, const struct clc_type *type, FILE *out)
{
    struct clc_type scalar;
    choose_scalar(type, value.size, true, &scalar);
    const struct clc_member *member = &scalar.members[0];
    bool finite = true;
    for (size_t at = 0; at < value.size; at += member->size)
        finite &=
            isfinite(clc_member_number(member, clc_member_bits(member, value.data + at, 0))) != 0;
    choose_scalar(type, value.size, finite, &scalar);
    fprintf(out, "<size=%zu %s>", value.size, scalar.name);
    return list_numbers(value.data, 0, value.size / scalar.size, &(struct listing){&scalar, out});
}

static clc_status write_memory(struct standalone *launch, size_t index, const struct clc_type *type,
                               FILE *out)
{
    const struct clc_launch_view *view = &launch->view;
    const struct clc_argument *argument = &view->launch.arguments[index];
    struct clc_type scalar;
    struct clc_array array;
    struct clc_figures figures[CLC_MAX_MEMBERS];
    choose_scalar(type, argument->size, true, &scalar);
    CLC_TRY(clc_array_open(launch->reader, view, index, false, &scalar, &array));
    CLC_TRY(clc_array_figures(&array, figures));
    bool finite = figures[0].finite == array.count;
    choose_scalar(type, argument->size, finite, &scalar);

    bool global = clc_launch_parameter(view, index)->address_space == CL_KERNEL_ARG_ADDRESS_GLOBAL;
    fprintf(out, "<size=%" PRIu64 " %s%s%s>", argument->size, scalar.name,
            global && argument->flags & CL_MEM_READ_ONLY    ? " ro"
            : global && argument->flags & CL_MEM_WRITE_ONLY ? " wo"
                                                            : "",
            was_changed(view, argument) ? " dump" : "");
    return clc_array_visit(&array, list_numbers, &(struct listing){&scalar, out});
}

clc_status oclgrind_write_argument(struct standalone *launch, size_t index, FILE *out)
{
    const struct clc_argument *argument = &launch->view.launch.arguments[index];
    struct clc_buffer declaration = {0};
    standalone_declaration(launch, index, &declaration);
    fprintf(out, "\n# %s\n", clc_buffer_text(&declaration));
    clc_buffer_free(&declaration);

    struct clc_type type;
    standalone_type(launch, index, &type);
    if (argument->kind == CLC_ARGUMENT_VALUE)
        CLC_TRY(write_value(argument->value, &type, out));
    else if (argument->kind == CLC_ARGUMENT_LOCAL)
        fprintf(out, "<size=%" PRIu64 " uchar>", argument->size);
    else if (argument->kind == CLC_ARGUMENT_NULL)
        fprintf(out, "<null uchar>");
    else
        CLC_TRY(write_memory(launch, index, &type, out));
    fputc('\n', out);
    return clc_ok();
}
