/* Finds how many items a list has, in the argument that a rule names. */
#include "analysis/compare/comparer.h"

#include <inttypes.h>
#include <string.h>

#define MAX_TRANSFERS 1000

/* A capture that holds only hashes of a launch's outputs may still have the app's own copy. */
static clc_status read_from_host(const struct clc_side *side, uint64_t allocation, uint64_t offset,
                                 size_t size, void *data)
{
    struct clc_arena arena = {0};
    struct clc_host_data found = {0};
    uint64_t id = side->view->launch.call;
    bool holds = false;
    for (int i = 0; !holds && !side->before && i < MAX_TRANSFERS &&
                    clc_reader_next_id(side->reader, CLC_RECORD_HOST_DATA, id + 1, &id);
         i++) {
        if (clc_failed(clc_reader_find(side->reader, CLC_RECORD_HOST_DATA, id, &arena, &found)) ||
            found.allocation != allocation)
            continue;
        if (!found.read_back)
            break;
        holds = found.offset <= offset && offset - found.offset + size <= found.content.size;
    }
    clc_arena_free(&arena);
    if (!holds)
        return clc_fail(CLC_NOT_FOUND,
                        "the count of a list was not saved; capture with --memory full");
    return clc_reader_content(side->reader, &found.content, offset - found.offset, size, data);
}

static clc_status read_memory(const struct clc_side *side, uint64_t allocation, uint64_t offset,
                              size_t size, void *data)
{
    const struct clc_launch_memory *memory = clc_launch_memory(side->view, allocation);
    if (side->source)
        return side->source->read(side->source->context, allocation, offset, size, data);
    if (memory) {
        const struct clc_content *content = &memory->before.content;
        if (!side->before && !clc_content_equal(content, &memory->after))
            content = &memory->after;
        if (clc_content_stored(content))
            return clc_reader_content(side->reader, content, offset, size, data);
    }
    return read_from_host(side, allocation, offset, size, data);
}

static clc_status read_count(struct clc_types *types, const struct clc_side *side, size_t index,
                             const struct clc_list_count *counter, uint64_t *count)
{
    const struct clc_argument *argument = &side->view->launch.arguments[index];
    struct clc_type type;
    clc_argument_type(types, side->reader, side->view, index, &type);
    if (!clc_type_known(&type))
        clc_type_of_scalar(CLC_SCALAR_UINT, 1, &type);
    struct clc_member member = type.members[0];
    uint32_t scalar = (uint32_t)(counter->index % type.scalars);
    for (uint32_t i = 0; i < type.member_count && type.members[i].first <= scalar; i++)
        member = type.members[i];
    uint64_t item = counter->index / type.scalars, stored = 0;
    uint64_t offset =
        item * type.size + member.offset + (uint64_t)(scalar - member.first) * member.size;
    uint64_t size = argument->allocation ? argument->size : argument->value.size;
    if (clc_scalar_info(member.scalar)->class != CLC_CLASS_INTEGER || argument->image ||
        item >= size || offset + member.size > size)
        return clc_yaml_fail(counter->node, "%s has no integer %s, to give a count",
                             side->view->kernel.name, counter->node->text);
    if (argument->allocation)
        CLC_TRY(read_memory(side, argument->allocation, argument->offset + offset, member.size,
                            &stored));
    else
        memcpy(&stored, argument->value.data + offset, member.size);
    member.offset = 0;
    stored = clc_member_bits(&member, &stored, 0);
    if (clc_member_number(&member, stored) > (double)*count)
        *count = stored;
    return clc_ok();
}

clc_status clc_subject_count(struct clc_comparer *comparer, const struct clc_subject *subject,
                             const struct clc_list_count *counter, uint64_t *count)
{
    clc_status status = clc_fail(CLC_NOT_FOUND, "the launch that holds this count was not saved");
    bool found = false;
    *count = 0;
    for (size_t i = 0, index; i < 2; i++) {
        const struct clc_side *side = &subject->sides[i];
        if (!side->view || !side->view->memory_count ||
            clc_failed(status = clc_launch_find_argument(side->view, counter->argument, &index)))
            continue;
        CLC_TRY(read_count(&comparer->types, side, index, counter, count));
        found = true;
    }
    return found ? clc_ok() : clc_yaml_fail(counter->node, "%s", status.message);
}
