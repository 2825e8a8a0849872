/* A launch's arguments: their values, their memory, and what last wrote it. */
#include "analysis/data/figures.h"
#include "analysis/data/strided.h"
#include "format/digests.h"
#include "tools/clinspect/export/html/report.h"
#include "tools/clinspect/show/show.h"

enum {
    MOST_STRETCHES = 256, /* of one array */
    MOST_STRETCHES_IN_ALL = 50000,
};

struct argument {
    size_t index;
    struct clc_launch_operand operand;
    struct clc_type type;
    const struct clc_label *strided; /* where its items do not lie in order */
    struct clc_span span;            /* of the bytes that are shown */
    const struct clc_array_digest *digest;
};

static struct clc_history *history_of(struct shown *shown)
{
    if (!shown->history && !shown->no_history)
        shown->no_history = clc_failed(clc_history_open(shown->reader, &shown->history));
    return shown->history;
}

static int64_t array_number(struct shown *shown, struct argument *argument, bool after)
{
    const struct clc_launch_view *view = &shown->view;
    struct clc_page_array given = {.important = shown->important,
                                   .finder = &shown->finder,
                                   .view = view,
                                   .index = argument->index,
                                   .after = after,
                                   .gather = true};
    if (!clc_argument_has_memory(argument->operand.argument))
        return CLC_PAGE_NO_MEMORY;
    if (!view->has_inputs || clc_failed(clc_array_open(shown->reader, view, argument->index, after,
                                                       &argument->type, &given.array)))
        return CLC_PAGE_NOT_SAVED;
    if (!after && argument->operand.label && argument->operand.label->fresh)
        return CLC_PAGE_UNWRITTEN;
    /* The bytes up to the end of a pool are other arrays. */
    if (clc_launch_uses_pools(&view->launch) && !argument->operand.label) {
        if (!clc_page_has_room(shown->page, 0, shown->important))
            return CLC_PAGE_NO_ROOM;
        if (!history_of(shown))
            return CLC_PAGE_UNREADABLE;
        struct clc_extent extent = clc_history_array(shown->history, view, argument->index);
        if (!after && extent.is_new)
            return CLC_PAGE_UNWRITTEN;
        clc_array_cut(&given.array, extent.size);
    }
    if (!argument->operand.label)
        clc_page_guess_shape(&given.array, &view->launch);
    if (argument->strided) {
        given.array.offset = argument->strided->offset;
        given.array.size = argument->strided->size;
    }
    argument->span = (struct clc_span){given.array.offset, given.array.size};
    return clc_page_array(shown->page, &given);
}

/* -1 where that is not known. */
static int was_changed(const struct shown *shown, const struct argument *argument)
{
    const struct clc_launch_view *view = &shown->view;
    const struct clc_launch_memory *memory = argument->operand.memory;
    if (!memory || !view->has_inputs || !view->has_outputs)
        return -1;
    if (!clc_memory_changed(memory))
        return false;
    if (argument->digest)
        return argument->digest->delta != 0;
    if (!clc_launch_uses_pools(&view->launch) &&
        argument->operand.shown.size == memory->allocation.size)
        return true;
    struct clc_array arrays[2];
    struct clc_type bytes;
    uint64_t changed[CLC_MAX_MEMBERS];
    clc_type_of_scalar(CLC_SCALAR_BYTE, 1, &bytes);
    for (int after = 0; after < 2; after++) {
        if (clc_failed(clc_array_open(shown->reader, view, argument->index, after, &bytes,
                                      &arrays[after])))
            return -1;
        clc_array_keep_own(&arrays[after], view, argument->index);
    }
    return clc_failed(clc_array_changes(&arrays[0], &arrays[1], changed)) ? -1 : changed[0] > 0;
}

static void write_stretch(struct shown *shown, const struct clc_stretch *stretch)
{
    struct clc_json *json = &shown->page->json;
    /* Of the calls that --keep-last has dropped, only the making of allocations is left. */
    bool gone = stretch->call < clc_reader_info(shown->reader)->window.first_call;
    clc_json_begin_array(json, NULL);
    clc_json_unsigned(json, NULL, stretch->offset + stretch->size);
    clc_page_string(shown->page, NULL, clc_author_name(gone ? CLC_BY_NOTHING : stretch->by));
    clc_json_unsigned(json, NULL, stretch->by == CLC_BY_LAUNCH ? stretch->launch : stretch->call);
    clc_json_unsigned(json, NULL, stretch->copied);
    clc_json_signed(json, NULL, stretch->argument);
    clc_json_signed(json, NULL, stretch->position - (int64_t)stretch->offset);
    clc_json_end_array(json);
}

static void write_writers(struct shown *shown, const struct argument *argument)
{
    const struct clc_launch_operand *operand = &argument->operand;
    const struct clc_launch *launch = &shown->view.launch;
    const struct clc_question question = {
        clc_flat_box(operand->argument->allocation, argument->span.offset, argument->span.size),
        .size = argument->span.size, .grain = CLC_GRAIN_HULL};
    const struct clc_stretch *stretches;
    size_t count;
    if ((shown->stretches >= MOST_STRETCHES_IN_ALL && !shown->important) || !history_of(shown) ||
        clc_failed(clc_history_ask_before(shown->history, launch, question, &stretches, &count)))
        return;
    shown->stretches += count;
    if (count > MOST_STRETCHES)
        return;
    clc_json_begin_array(&shown->page->json, "writers");
    for (size_t i = 0; i < count; i++)
        write_stretch(shown, &stretches[i]);
    clc_json_end_array(&shown->page->json);
}

/* Where the items lie, if not one after another. */
static void write_layout(struct clc_json *json, const struct argument *argument)
{
    const struct clc_label *label = argument->strided;
    const struct clc_image *image = argument->operand.argument->image;
    if (label) {
        clc_json_unsigned(json, "origin", clc_label_origin(label) - label->offset);
        clc_json_unsigned(json, "pointer", argument->operand.shown.offset - label->offset);
        clc_json_begin_array(json, "axes");
        for (size_t i = 0; i < label->rank; i++) {
            clc_json_begin_array(json, NULL);
            clc_json_unsigned(json, NULL, label->axes[i].size);
            clc_json_signed(json, NULL, label->axes[i].stride);
            clc_json_end_array(json);
        }
        clc_json_end_array(json);
    } else if (image && image->row_pitch > image->width * image->pixel_size) {
        clc_json_begin_array(json, "axes");
        clc_json_numbers(json, NULL, (uint64_t[]){image->height, image->row_pitch}, 2);
        clc_json_numbers(json, NULL, (uint64_t[]){image->width, image->pixel_size}, 2);
        clc_json_end_array(json);
    }
}

/* What a fresh array held before belongs to another. */
static void write_count(struct clc_json *json, const char *key,
                        const struct clc_special_count *count, bool fresh)
{
    clc_json_numbers(json, key, (uint64_t[]){fresh ? 0 : count->before, count->after}, 2);
}

static void write_memory(struct shown *shown, struct argument *argument)
{
    struct clc_json *json = &shown->page->json;
    const struct clc_array_digest *digest = argument->digest;
    int64_t before = array_number(shown, argument, false);
    int64_t after = array_number(shown, argument, true);
    clc_json_signed(json, NULL, before);
    clc_json_signed(json, NULL, after);
    if (before < 0 && after < 0 && !digest)
        return;
    clc_json_begin_object(json, NULL);
    if (digest && digest->floats) {
        write_count(json, "nan", &digest->nans, digest->fresh);
        write_count(json, "inf", &digest->infs, digest->fresh);
    }
    if (before >= 0)
        write_writers(shown, argument);
    write_layout(json, argument);
    clc_json_end_object(json);
}

static void write_rows(void *context)
{
    struct shown *shown = context;
    struct clc_launch_view *view = &shown->view;
    struct clc_page *page = shown->page;
    struct clc_buffer value = {0};
    struct clc_digests digests = {0};
    struct argument argument;
    if (clc_has_digests(shown->reader) &&
        clc_failed(clc_digests_load(shown->reader, view, &view->arena, &digests)))
        digests = (struct clc_digests){0};
    clc_json_begin_array(&page->json, NULL);
    for (size_t i = 0; i < view->operand_count; i++) {
        argument.index = i;
        argument.operand = clc_operand(view, i);
        argument.digest = clc_digests_array(&digests, view, i);
        clc_argument_type(&shown->types, shown->reader, view, i, &argument.type);
        argument.strided = clc_strided_whole(&argument.operand, &argument.type).label;
        clc_buffer_clear(&value);
        describe_argument(shown->reader, &argument.operand, &argument.type, &value);
        clc_json_begin_array(&page->json, NULL);
        clc_page_string(page, NULL, argument.operand.id);
        clc_page_string(page, NULL, clc_launch_parameter(view, i)->name);
        clc_page_string(page, NULL, clc_launch_parameter(view, i)->type);
        clc_page_string(page, NULL, clc_buffer_text(&value));
        clc_json_signed(&page->json, NULL, was_changed(shown, &argument));
        write_memory(shown, &argument);
        clc_json_end_array(&page->json);
    }
    clc_json_end_array(&page->json);
    clc_buffer_free(&value);
}

void report_write_arguments(struct shown *shown)
{
    clc_page_share(shown->page, CLC_PAGE_ARGUMENTS, write_rows, shown);
}
