#include "analysis/nans/surplus.h"

#include "analysis/common/mix.h"

#include <sys/param.h>

enum {
    BLOCK = 1024 /* numbers */
};

/* An array of one kind of number, in order. It has none if it is anything else. */
struct run {
    struct clc_member member;
    const struct clc_content *content;
    uint64_t offset, count;
};

static struct run run_of(struct clc_judge *judge, const struct clc_judged *array, bool after)
{
    struct clc_elements elements = clc_judge_elements(judge, array->operand);
    const struct clc_launch_operand *operand = &elements.operand;
    struct run run = {elements.type->members[0],
                      after ? &operand->memory->after : &operand->memory->before.content,
                      elements.span.offset, 0};
    if (elements.type->member_count == 1 && !elements.gaps && clc_content_stored(run.content) &&
        (!operand->label || operand->shape.count))
        run.count = elements.span.size / run.member.size;
    return run;
}

/* Sets `*index` to the first that is special in the second run alone, or else to their count. */
static clc_status find_unmatched(struct clc_reader *reader, const struct run runs[2],
                                 enum clc_special kind, uint64_t *index)
{
    uint8_t bytes[2][BLOCK * sizeof(double)];
    for (*index = 0; *index < runs->count; ++*index) {
        bool special[2];
        for (size_t i = 0; i < 2; i++) {
            const struct clc_member *member = &runs[i].member;
            if (*index % BLOCK == 0)
                CLC_TRY(clc_reader_content(
                    reader, runs[i].content, runs[i].offset + *index * member->size,
                    MIN(BLOCK, runs->count - *index) * member->size, bytes[i]));
            uint64_t bits = clc_element_bits(member, bytes[i] + *index % BLOCK * member->size);
            special[i] = clc_special_of(member, bits) == kind;
        }
        if (special[1] && !special[0])
            break;
    }
    return clc_ok();
}

clc_status find_surplus(struct search *search, const struct clc_judged *output,
                        enum clc_special kind, struct clc_some *surplus)
{
    struct clc_judge *judge = &search->judge;
    const struct clc_judged *source = judge->of[kind].source;
    *surplus = (struct clc_some){0};
    for (const struct clc_judged *array = judge->arrays; array < judge->arrays + judge->count;
         array++)
        if (array->of[kind].read && array != source && array != output)
            return clc_ok();
    const struct run runs[] = {run_of(judge, source, false), run_of(judge, output, true)};
    if (source == output || !source->of[kind].read || !runs->count || runs->count != runs[1].count)
        return clc_ok();

    struct clc_some held = source->census.of[kind].held, wrote = output->of[kind].wrote;
    const struct clc_special_census *own = &output->census.of[kind];
    const uint64_t key[] = {clc_mix_text(kind, search->view->kernel.name), source->operand,
                            output->operand};
    uint64_t count = own->written.count + own->kept.count, index;
    if (count == held.count && (held.first - runs[0].offset) / runs[0].member.size ==
                                   (wrote.first - runs[1].offset) / runs[1].member.size)
        return clc_dictionary_add(&search->elementwise, key, sizeof key) ? clc_ok()
                                                                         : clc_no_memory();
    /* An output that it fills only in part may have kept some that are not its own. */
    if (count <= held.count || own->kept.count > held.count ||
        !clc_dictionary_find(&search->elementwise, key, sizeof key))
        return clc_ok();
    CLC_TRY(find_unmatched(judge->reader, runs, kind, &index));
    if (index < runs->count)
        *surplus =
            (struct clc_some){count - held.count, runs[1].offset + index * runs[1].member.size};
    return clc_ok();
}
