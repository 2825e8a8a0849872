#include "format/digests.h"

#include "format/record/label.h"

#include <inttypes.h>

clc_status clc_digests_load(struct clc_reader *reader, const struct clc_launch_view *view,
                            struct clc_arena *arena, struct clc_digests *digests)
{
    bool found;
    CLC_TRY(clc_reader_find_optional(reader, CLC_RECORD_DIGESTS, view->launch.id, arena, digests,
                                     &found));
    if (!found)
        *digests = (struct clc_digests){.id = view->launch.id};
    for (size_t i = 0; i < digests->array_count; i++) {
        const struct clc_array_digest *array = &digests->arrays[i];
        const struct clc_launch_memory *memory = clc_launch_memory(view, array->allocation);
        if (!memory || array->offset > memory->allocation.size ||
            array->size > memory->allocation.size - array->offset)
            return clc_fail(CLC_DAMAGED,
                            CLC_RECORDS_DAMAGED "launch %" PRIu64
                                                " has an array outside its memory",
                            view->launch.id);
    }
    return clc_ok();
}

const struct clc_array_digest *clc_digests_array(const struct clc_digests *digests,
                                                 const struct clc_launch_view *view, size_t operand)
{
    size_t named = view->launch.argument_count;
    const struct clc_inner_pointer *inner = operand < named ? NULL : &view->inner[operand - named];
    size_t argument = inner ? inner->argument : operand, position = inner ? inner->offset : 0;
    const struct clc_label *label = clc_label_find(&view->launch, argument, position);
    const struct clc_array_digest *shared = NULL; /* it is listed under its first pointer only */
    for (const struct clc_array_digest *array = digests->arrays;
         array < digests->arrays + digests->array_count; array++) {
        if (array->argument == argument && array->position == position)
            return array;
        if (label && !label->incidental && array->allocation == label->allocation &&
            array->offset == label->offset && array->size == label->size)
            shared = array;
    }
    return shared;
}

const struct clc_change_digest *clc_digests_change(const struct clc_digests *digests,
                                                   uint64_t allocation)
{
    for (size_t i = 0; i < digests->change_count; i++)
        if (digests->changes[i].allocation == allocation)
            return &digests->changes[i];
    return NULL;
}
