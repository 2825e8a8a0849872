/* Finds the pointers inside a launch's by-value arguments, and the memory of its textures. */
#include "format/launch.h"

#include "base/address_map.h"

#include <inttypes.h>
#include <string.h>

#define MAX_INNER_POINTERS 4096

struct found {
    struct clc_buffer arguments, pointers;
    struct clc_address_map memory;
};

static void search(struct clc_launch_view *view, size_t index, struct found *found)
{
    struct clc_bytes value = view->launch.arguments[index].value;
    for (size_t at = 0; at + sizeof(uint64_t) <= value.size &&
                        found->pointers.size < MAX_INNER_POINTERS * sizeof *view->inner;
         at++) {
        uint64_t word;
        memcpy(&word, value.data + at, sizeof word);
        const struct clc_address_range *range = clc_address_map_pointee(&found->memory, word);
        if (!range)
            continue;
        const struct clc_allocation *allocation = range->value;
        struct clc_argument argument = {.kind = CLC_ARGUMENT_POINTER,
                                        .allocation = allocation->id,
                                        .offset = word - allocation->address,
                                        .size = allocation->size - (word - allocation->address)};
        struct clc_inner_pointer pointer = {
            index, at, {.name = clc_arena_printf(&view->arena, "%zu+%zu", index, at), .type = ""}};
        found->pointers.failed |= !pointer.parameter.name;
        clc_buffer_append(&found->arguments, &argument, sizeof argument);
        clc_buffer_append(&found->pointers, &pointer, sizeof pointer);
        at += sizeof word - 1;
    }
}

/* They are named as in "texture-4" or "surface-5", and a further level as in "texture-4.1". */
static void add_texture(struct clc_launch_view *view, const struct clc_texture *texture,
                        struct found *found)
{
    for (size_t level = 0; level < texture->allocation_count &&
                           found->pointers.size < MAX_INNER_POINTERS * sizeof *view->inner;
         level++) {
        const struct clc_launch_memory *memory =
            clc_launch_memory(view, texture->allocations[level]);
        struct clc_allocation *allocation =
            memory ? &view->memory[memory - view->memory].allocation : NULL;
        bool is_image = memory && allocation->kind == CLC_ALLOCATION_IMAGE;
        uint64_t offset = is_image ? 0 : texture->offset;
        if (!memory || offset > allocation->size || (!is_image && !allocation->address))
            continue;
        struct clc_argument argument = {.kind =
                                            is_image ? CLC_ARGUMENT_IMAGE : CLC_ARGUMENT_POINTER,
                                        .allocation = allocation->id,
                                        .offset = offset,
                                        .size = allocation->size - offset,
                                        .image = is_image ? &allocation->image : NULL};
        const char *name = clc_arena_printf(&view->arena, "%s-%" PRIu64 "%s%.0zu",
                                            texture->sampling_count ? "texture" : "surface",
                                            texture->handle, level ? "." : "", level);
        struct clc_inner_pointer pointer = {SIZE_MAX, 0, {.name = name, .type = ""}};
        found->pointers.failed |= !name;
        clc_buffer_append(&found->arguments, &argument, sizeof argument);
        clc_buffer_append(&found->pointers, &pointer, sizeof pointer);
    }
}

clc_status clc_launch_find_inner_pointers(struct clc_launch_view *view)
{
    struct clc_launch *launch = &view->launch;
    struct found found = {0};
    bool failed = false, has_values = false;
    view->operand_count = launch->argument_count;
    for (size_t i = 0; i < launch->argument_count; i++)
        has_values |= launch->arguments[i].value.size >= sizeof(uint64_t);
    for (size_t i = 0; has_values && i < view->memory_count; i++) {
        struct clc_allocation *allocation = &view->memory[i].allocation;
        if (allocation->address && allocation->size)
            failed |= !clc_address_map_add(&found.memory, allocation->address, allocation->size,
                                           allocation);
    }
    if (!found.memory.count && !launch->texture_count)
        return failed ? clc_no_memory() : clc_ok();
    clc_buffer_append(&found.arguments, launch->arguments,
                      launch->argument_count * sizeof *launch->arguments);
    for (size_t i = 0; i < launch->argument_count; i++)
        if (launch->arguments[i].kind == CLC_ARGUMENT_VALUE)
            search(view, i, &found);
    for (size_t i = 0; i < launch->texture_count; i++)
        add_texture(view, &launch->textures[i], &found);
    struct clc_argument *all =
        clc_arena_copy(&view->arena, found.arguments.data, found.arguments.size);
    view->inner = clc_arena_copy(&view->arena, found.pointers.data, found.pointers.size);
    failed |= found.arguments.failed || found.pointers.failed || !all || !view->inner;
    if (!failed) {
        launch->arguments = all;
        view->operand_count = found.arguments.size / sizeof *all;
    }
    clc_buffer_free(&found.arguments);
    clc_buffer_free(&found.pointers);
    clc_address_map_free(&found.memory);
    return failed ? clc_no_memory() : clc_ok();
}
