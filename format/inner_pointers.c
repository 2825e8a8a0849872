/* Finds the pointers inside a launch's by-value arguments. */
#include "format/launch.h"

#include "base/address_map.h"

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
    if (!found.memory.count)
        return failed ? clc_no_memory() : clc_ok();
    clc_buffer_append(&found.arguments, launch->arguments,
                      launch->argument_count * sizeof *launch->arguments);
    for (size_t i = 0; i < launch->argument_count; i++)
        if (launch->arguments[i].kind == CLC_ARGUMENT_VALUE)
            search(view, i, &found);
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
