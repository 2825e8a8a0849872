/* clinspect nans: says where NaNs and infinities came from. */
#include "analysis/common/mix.h"
#include "tools/clinspect/clinspect.h"
#include "tools/clinspect/nans/nans.h"

#include <inttypes.h>

clc_status origin_load(struct shown_origin *shown, struct clc_capture *capture,
                       const struct clc_nan_origin *origin)
{
    shown->origin = origin;
    CLC_TRY(clc_capture_process(capture, origin->process, &shown->reader));
    CLC_TRY(clc_launch_load(shown->reader, origin->launch, &shown->view));
    clc_argument_type(&shown->types, shown->reader, &shown->view, origin->operand, &shown->type);
    shown->elements = clc_elements_of(&shown->view, origin->operand, &shown->type);
    clc_elements_focus(&shown->elements, origin->elements.first);
    shown->element = clc_element_at(&shown->elements, origin->elements.first);
    const struct clc_launch_memory *memory = shown->elements.operand.memory;
    const struct clc_content *content = origin->before ? &memory->before.content : &memory->after;
    uint8_t bytes[sizeof(uint64_t)];
    snprintf(shown->value, sizeof shown->value, origin->kind == CLC_NAN ? "nan" : "inf");
    if (origin->kind == CLC_NAN || !clc_content_stored(content))
        return clc_ok();
    CLC_TRY(clc_reader_content(shown->reader, content, shown->element.offset,
                               shown->element.member->size, bytes));
    clc_member_format(shown->element.member, clc_element_bits(shown->element.member, bytes),
                      shown->value);
    return clc_ok();
}

void origin_free(struct shown_origin *shown)
{
    clc_launch_free(&shown->view);
    clc_types_free(&shown->types);
    clc_buffer_free(&shown->text);
}

const char *origin_headline(struct shown_origin *shown, struct clc_capture *capture)
{
    static const char *const ways[] = {[CLC_NAN_MADE] = "made by",
                                       [CLC_NAN_CONSTANT] = "stored as a constant by",
                                       [CLC_NAN_GIVEN] = "from the host, first given to",
                                       [CLC_NAN_UNTYPED] = "from unchecked memory, first seen by",
                                       [CLC_NAN_JUNK] = "read from junk that nothing wrote, by"};
    const struct clc_nan_origin *origin = shown->origin;
    struct clc_buffer *out = &shown->text;
    bool uploaded = origin->writer && origin->writer->by == CLC_BY_UPLOAD;
    bool older = origin->writer && !origin->writer->by;
    clc_buffer_clear(out);
    clc_buffer_printf(out, "%s %s launch %" PRIu64, origin->kind == CLC_NAN ? "NaN" : "Inf",
                      uploaded ? "uploaded by the host, and first given to"
                      : older  ? "that was there from the start, first given to"
                               : ways[origin->how],
                      origin->launch);
    if (clc_capture_process_count(capture) > 1)
        clc_buffer_printf(out, " of process %u", origin->process);
    clc_buffer_printf(out, " (");
    clc_launch_title(&shown->view, out);
    clc_buffer_printf(out, ")");
    return clc_buffer_text(out);
}

const char *origin_element(struct shown_origin *shown)
{
    clc_buffer_clear(&shown->text);
    clc_element_name(&shown->elements, shown->element.offset, &shown->text);
    return clc_buffer_text(&shown->text);
}

clc_status group_origins(const struct clc_nans *nans, struct clc_dictionary *groups)
{
    groups->value_size = sizeof(struct origin_group);
    for (const struct clc_nan_origin *origin = nans->origins;
         origin && origin < nans->origins + nans->count; origin++) {
        const uint64_t key[] = {origin->process, origin->site, origin->operand,
                                origin->kind,    origin->how,  clc_nan_origin_idle(origin)};
        struct origin_group *group = clc_dictionary_add(groups, key, sizeof key);
        if (!group)
            return clc_no_memory();
        group->origin = group->launches++ ? group->origin : origin;
        group->spreads += origin->spreads;
    }
    return clc_ok();
}

static clc_status find_nans(struct clc_invocation *invocation)
{
    const struct clc_listing_options *options = invocation->options;
    struct clc_nans nans = {0};
    clc_status status;
    CLC_TRY(clc_capture_open(invocation->operands[0], &nans.capture));
    CLC_TRY_CLEANUP(clc_require_terms(nans.capture, &options->selection));
    CLC_TRY_CLEANUP(clc_nans_find(&nans, &options->selection));
    clc_warn_of_unused_types();
    CLC_TRY_CLEANUP(options->json ? nans_print_json(&nans) : nans_print(&nans));
    clc_raise_exit(invocation, nans.first             ? CLC_EXIT_DIFFERS
                               : nans.unchecked.count ? CLC_EXIT_TROUBLE
                                                      : CLC_EXIT_OK);
cleanup:
    clc_nans_free(&nans);
    clc_capture_close(nans.capture);
    return status;
}

static const struct clc_tool nans_tool = {
    .name = "nans",
    ONE_CAPTURE,
    .summary = "find where NaN and Inf came from",
    .description = "It tells one that a launch made from one that it spread, one that the host "
                   "uploaded, and junk that nothing wrote. It replays nothing.",
    .exit_status = "1 if there are any, 0 if all was checked and there are none, and 2 if there "
                   "are none but some memory has no known type or was not saved, or for trouble.",
    CLC_EXAMPLES({"clinspect nans run1", "the first NaN, and the inputs at its place"},
                 {"clinspect nans run1 --type float", "take memory with no known type for floats"}),
    CLC_TAKES(struct clc_listing_options, {&clc_launch_options, LISTING(selection)},
              {&clc_typing_options, 0}, {&clc_json_option, LISTING(json)}),
    .run = find_nans,
};

CLC_SUBCOMMAND(nans_tool, 33)
