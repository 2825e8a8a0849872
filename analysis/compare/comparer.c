#include "analysis/compare/comparer.h"

#include <stdlib.h>
#include <sys/mman.h>

clc_status clc_comparer_create(const struct clc_tolerance *tolerance, struct clc_rules *rules,
                               struct clc_comparer **comparer)
{
    struct clc_comparer *made = calloc(1, sizeof *made);
    *comparer = NULL;
    void *shared = made ? mmap(NULL, sizeof *made->skipped, PROT_READ | PROT_WRITE,
                               MAP_SHARED | MAP_ANONYMOUS, -1, 0)
                        : MAP_FAILED;
    if (shared != MAP_FAILED)
        made->skipped = shared;
    if (shared == MAP_FAILED || !(made->buffers = clc_region_buffers_create()) ||
        !(made->padding = clc_padding_create()) || !(made->pool = clc_pool_create()) ||
        !(made->answers = clc_answers_create())) {
        clc_comparer_free(made);
        return clc_no_memory();
    }
    made->tolerance = *tolerance;
    made->rules = rules;
    *comparer = made;
    return clc_ok();
}

void clc_comparer_free(struct clc_comparer *comparer)
{
    if (!comparer)
        return;
    clc_answers_free(comparer->answers);
    clc_pool_free(comparer->pool);
    clc_types_free(&comparer->types);
    clc_pointers_free(&comparer->pointers);
    if (comparer->skipped)
        munmap(comparer->skipped, sizeof *comparer->skipped);
    free(comparer->padding);
    free(comparer->buffers);
    free(comparer);
}

void clc_comparer_observe(struct clc_comparer *comparer, clc_observer observer, void *context)
{
    comparer->observer = observer;
    comparer->observer_context = context;
}

void clc_comparer_survey(struct clc_comparer *comparer, clc_surveyor surveyor, void *context)
{
    comparer->surveyor = surveyor;
    comparer->surveyor_context = context;
}

const struct clc_skipped *clc_comparer_skipped(const struct clc_comparer *comparer)
{
    return comparer->skipped;
}

clc_status clc_side_data(const struct clc_side *side, const struct clc_launch_memory *memory,
                         bool before, struct clc_data *data)
{
    const struct clc_allocation *allocation = &memory->allocation;
    *data = (struct clc_data){side->reader, memory->before.content, .allocation = allocation->id};
    if (!before && side->source) {
        data->source = side->source;
        return clc_memory_source_content(side->source, allocation->id, allocation->size,
                                         &data->content);
    }
    /* A capture of uploads may hold unchanged memory as an input, and only its hash after. */
    if (!before &&
        (clc_content_stored(&memory->after) || !clc_content_equal(&memory->after, &data->content)))
        data->content = memory->after;
    return clc_ok();
}

void clc_differences_clear(struct clc_differences *differences)
{
    differences->count = differences->compared = differences->ignored = 0;
    differences->identical = true;
}

void clc_differences_free(struct clc_differences *differences)
{
    free(differences->items);
    *differences = (struct clc_differences){0};
}
