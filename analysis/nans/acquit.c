#include "analysis/nans/acquit.h"

#include "analysis/common/mix.h"
#include "analysis/nans/inputs.h"

enum {
    MOST_REMEMBERED = 1 << 16
};

/* Values may choose which part of an array is read, as a frame's number does in a stack. */
static uint64_t key_of(struct search *search, const struct clc_judged *array, enum clc_special kind,
                       bool with_values)
{
    const struct clc_launch_view *view = search->view;
    struct clc_span span = clc_operand(view, array->operand).typed;
    struct clc_some held = array->census.of[kind].held;
    const uint64_t facts[] = {kind,      with_values, array->operand,
                              span.size, held.count,  held.first - span.offset};
    uint64_t key = clc_mix_text(CLC_MIX(0, facts), view->kernel.name);
    for (size_t i = 0; with_values && i < view->launch.argument_count; i++) {
        const struct clc_argument *argument = &view->launch.arguments[i];
        if (argument->kind == CLC_ARGUMENT_VALUE)
            key = clc_mix(key, argument->value.data, argument->value.size);
    }
    return key;
}

/* Once it has spread them, a launch that seems to write none may have written the same again. */
static clc_status remember(struct search *search, enum clc_special kind)
{
    const struct clc_judge *judge = &search->judge;
    if (search->harmless.count >= MOST_REMEMBERED)
        clc_dictionary_free(&search->harmless);
    search->harmless.value_size = sizeof(bool);
    for (size_t i = 0; i < 2 * judge->count; i++) {
        if (!judge->arrays[i / 2].of[kind].read)
            continue;
        uint64_t key = key_of(search, &judge->arrays[i / 2], kind, i % 2);
        bool *spread = clc_dictionary_add(&search->harmless, &key, sizeof key);
        if (!spread)
            return clc_no_memory();
        *spread |= judge->of[kind].wrote;
    }
    return clc_ok();
}

static bool were_harmless(struct search *search, const struct clc_judged *output,
                          enum clc_special kind)
{
    const struct clc_judge *judge = &search->judge;
    uint64_t size = clc_operand(search->view, output->operand).typed.size;
    for (const struct clc_judged *array = judge->arrays; array < judge->arrays + judge->count;
         array++) {
        if (!array->of[kind].read)
            continue;
        uint64_t key = key_of(search, array, kind,
                              clc_operand(search->view, array->operand).typed.size != size);
        const bool *spread = clc_dictionary_find(&search->harmless, &key, sizeof key);
        if (!spread || *spread)
            return false;
    }
    return true;
}

struct place {
    enum clc_special kind;
    const struct clc_judged *output;
    bool has_floats, has_any;
};

static clc_status look_at(const struct clc_input *input, void *context)
{
    struct place *place = context;
    const struct clc_type *type = input->elements->type;
    if (!input->elements->operand.memory)
        return clc_ok();
    /* An output's old value shows nothing, unless the launch works in place on the array. */
    if (input->elements->index != place->output->operand || place->output->of[place->kind].read)
        place->has_floats |= clc_type_has_floats(type);
    for (const struct clc_member *member = type->members;
         member < type->members + type->member_count; member++)
        for (uint32_t lane = 0; lane < member->count; lane++)
            place->has_any |=
                clc_special_of(member, clc_member_bits(member, input->item, lane)) == place->kind;
    return clc_ok();
}

clc_status acquit_inputs(struct search *search, enum clc_special kind, bool *acquitted)
{
    struct clc_judge *judge = &search->judge;
    struct clc_judgement *judgement = &judge->of[kind];
    struct place place = {.kind = kind, .output = judge->arrays};
    *acquitted = false;
    if (!judgement->source || judgement->junk)
        return clc_ok();
    if (!judgement->wrote)
        return remember(search, kind);
    while (!place.output->of[kind].wrote.count)
        place.output++;
    if (!were_harmless(search, place.output, kind))
        return remember(search, kind);
    uint64_t offset = place.output->of[kind].wrote.first;
    struct clc_elements output = clc_judge_elements(judge, place.output->operand);
    clc_elements_focus(&output, offset);
    CLC_TRY(clc_inputs_at(&judge->types, judge->reader, &output, offset, look_at, &place));
    *acquitted = place.has_floats && !place.has_any;
    if (!*acquitted)
        return remember(search, kind);
    for (size_t i = 0; i < judge->count; i++)
        judge->arrays[i].of[kind].read = false;
    judgement->source = NULL;
    return clc_ok();
}
