/* Prints the origins of NaNs and infinities for scripts. */
#include "analysis/nans/inputs.h"
#include "tools/clinspect/nans/nans.h"
#include "tools/common/difference.h"
#include "tools/common/origin.h"

static void write_place(struct clc_json *json, const struct clc_elements *elements, uint64_t offset)
{
    struct clc_buffer text = {0};
    clc_json_argument(json, "arg", (int64_t)elements->index,
                      clc_launch_parameter(elements->view, elements->index)->name);
    clc_elements_name(elements, &text);
    clc_json_string(json, "name", clc_buffer_text(&text));
    clc_buffer_free(&text);
    if (!elements->operand.memory)
        return;
    uint64_t at[CLC_MAX_DIMENSIONS];
    struct clc_shape shape = clc_elements_shape(elements);
    int64_t index = clc_element_at(elements, offset).index;
    clc_element_coordinates(elements, offset, at);
    clc_json_signed(json, "index", index);
    clc_json_numbers(json, "shape", shape.sizes, shape.count);
    if (index >= 0 || elements->operand.label)
        clc_json_numbers(json, "coordinates", at, shape.count);
}

static clc_status write_input(const struct clc_input *input, void *json)
{
    const struct clc_type *type = input->elements->type;
    struct clc_buffer text = {0};
    clc_json_begin_object(json, NULL);
    write_place(json, input->elements, input->offset);
    clc_item_format(type, input->item, &text);
    if (type->scalars == 1)
        clc_json_scalar(json, "value", type->members,
                        clc_member_bits(type->members, input->item, 0));
    else
        clc_json_string(json, "value", clc_buffer_text(&text));
    clc_json_end_object(json);
    clc_buffer_free(&text);
    return clc_ok();
}

static void write_origin(struct clc_json *json, struct shown_origin *shown)
{
    static const char *const ways[] = {[CLC_NAN_MADE] = "made",
                                       [CLC_NAN_CONSTANT] = "made",
                                       [CLC_NAN_GIVEN] = "upload",
                                       [CLC_NAN_UNTYPED] = "unchecked",
                                       [CLC_NAN_JUNK] = "junk"};
    const struct clc_nan_origin *origin = shown->origin;
    clc_json_unsigned(json, "process", origin->process);
    clc_json_unsigned(json, "id", origin->launch);
    clc_json_string(json, "kernel", shown->view.kernel.name);
    write_place(json, &shown->elements, shown->element.offset);
    clc_json_string(json, "value", origin->kind == CLC_NAN ? "nan" : "inf");
    clc_json_string(json, "origin", ways[origin->how]);
    clc_json_string(json, "type", clc_scalar_info(shown->element.member->scalar)->name);
    clc_json_unsigned(json, "count", origin->elements.count);
    clc_json_unsigned(json, "spread_by", origin->spreads);
    if (origin->doubtful_spread)
        clc_json_unsigned(json, "first_uncertain_spread", origin->doubtful_spread - 1);
    clc_json_origin(json, &shown->view.launch);
    if (origin->how == CLC_NAN_CONSTANT)
        clc_json_bool(json, "constant", true);
    clc_json_bool(json, "idle", clc_nan_origin_idle(origin));
    if (origin->blind)
        clc_json_bool(json, "unchecked_inputs", true);
    if (origin->over_same)
        clc_json_bool(json, "over_same_bits", true);
    if (!origin->writer || !origin->writer->by)
        return;
    clc_json_begin_object(json, "writer");
    clc_json_string(json, "by", clc_author_name(origin->writer->by));
    clc_json_unsigned(json, "id", origin->writer->id);
    clc_json_end_object(json);
}

clc_status origin_json(struct clc_json *json, const char *key, struct clc_capture *capture,
                       const struct clc_nan_origin *origin)
{
    struct shown_origin shown = {0};
    clc_status status = clc_ok();
    if (!origin) {
        clc_json_null(json, key);
        return status;
    }
    CLC_TRY_CLEANUP(origin_load(&shown, capture, origin));
    clc_json_begin_object(json, key);
    write_origin(json, &shown);
    clc_json_begin_array(json, "inputs");
    if (!origin->before)
        status = clc_inputs_at(&shown.types, shown.reader, &shown.elements, shown.element.offset,
                               write_input, json);
    clc_json_end_array(json);
    clc_json_end_object(json);
cleanup:
    origin_free(&shown);
    return status;
}

static void write_unchecked(struct clc_json *json, const struct clc_unchecked *entry)
{
    clc_json_begin_object(json, NULL);
    clc_json_unsigned(json, "process", entry->process);
    clc_json_unsigned(json, "id", entry->launch);
    clc_json_string(json, "kernel", entry->argument ? entry->kernel : NULL);
    clc_json_string(json, "name", entry->argument);
    clc_json_unsigned(json, "launches", entry->launches);
    clc_json_string(json, "reason", entry->why);
    clc_json_end_object(json);
}

clc_status nans_print_json(const struct clc_nans *nans)
{
    struct clc_json json = {.out = stdout};
    struct clc_dictionary groups = {0};
    struct shown_origin shown = {0};
    clc_status status;
    CLC_TRY_CLEANUP(group_origins(nans, &groups));
    clc_json_begin_object(&json, NULL);
    CLC_TRY_CLEANUP(origin_json(&json, "first", nans->capture, nans->first));
    clc_json_unsigned(&json, "unchecked", nans->unchecked.count);
    clc_json_unsigned(&json, "launches", nans->launches);
    clc_json_unsigned(&json, "launches_with_junk", nans->junk_launches);
    clc_json_begin_array(&json, "origins");
    for (size_t i = 0; i < groups.count; i++) {
        const struct origin_group *group = clc_dictionary_at(&groups, i);
        CLC_TRY_CLEANUP(origin_load(&shown, nans->capture, group->origin));
        clc_json_begin_object(&json, NULL);
        write_origin(&json, &shown);
        clc_json_unsigned(&json, "times", group->launches);
        clc_json_end_object(&json);
    }
    clc_json_end_array(&json);
    clc_json_begin_array(&json, "not_checked");
    for (size_t i = 0; i < nans->unchecked.count; i++)
        write_unchecked(&json, clc_dictionary_at(&nans->unchecked, i));
    clc_json_end_array(&json);
    clc_json_end_object(&json);
cleanup:
    clc_dictionary_free(&groups);
    origin_free(&shown);
    return status;
}
