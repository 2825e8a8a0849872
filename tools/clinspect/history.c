/* clinspect history: lists what changed an argument's memory, or one element, before a launch. */
#include "analysis/clang/types.h"
#include "analysis/data/given.h"
#include "analysis/history/trail.h"
#include "base/text/escape.h"
#include "base/text/human.h"
#include "tools/clinspect/clinspect.h"
#include "tools/common/difference.h"
#include "tools/common/origin.h"
#include "tools/common/table.h"

#include <inttypes.h>

struct history_options {
    struct clc_selection selection;
    bool json;
    const char *argument, *index;
    uint64_t limit;
};

struct listing {
    const struct history_options *options;
    struct clc_reader *reader;
    struct clc_launch_view view;
    struct clc_type type;
    struct clc_elements elements;
    struct clc_table table;
    struct clc_buffer text;
    uint64_t count;
};

static void json_number(struct clc_json *json, const char *key, struct clc_number number,
                        bool known)
{
    if (known && number.member)
        clc_json_scalar(json, key, number.member, number.bits);
    else
        clc_json_null(json, key);
}

static void json_figures(struct clc_json *json, const struct clc_holding *holding, bool typed)
{
    json_number(json, "min", holding->min, holding->known && holding->finite);
    json_number(json, "max", holding->max, holding->known && holding->finite);
    clc_json_optional(json, "nan", holding->nan, holding->known && typed);
    clc_json_optional(json, "inf", holding->infinite, holding->known && typed);
}

static void print_json(const struct listing *listing, const struct clc_change *change,
                       const struct clc_writer_of *writer)
{
    struct clc_json json = {.out = stdout};
    const struct clc_holding *sides[] = {&change->old, &change->new};
    clc_json_begin_object(&json, NULL);
    clc_json_string(&json, "by", clc_author_name(writer->by));
    clc_json_unsigned(&json, "id", writer->id);
    for (size_t i = 0; i < CLC_COUNT(sides); i++) {
        const char *key = i ? "new" : "old";
        if (listing->options->index || !sides[i]->known) {
            json_number(&json, key, sides[i]->first, sides[i]->known);
            continue;
        }
        clc_json_begin_object(&json, key);
        json_figures(&json, sides[i], clc_type_known(&listing->type));
        clc_json_end_object(&json);
    }
    if (!listing->options->index)
        json_figures(&json, &change->new, clc_type_known(&listing->type));
    if (change->view) {
        clc_json_string(&json, "kernel", change->view->kernel.name);
        clc_json_origin(&json, &change->view->launch);
    } else {
        clc_json_string(&json, "function", change->unseen ? NULL : writer->name);
    }
    if (change->source.allocation) {
        clc_json_unsigned(&json, "source_allocation", change->source.allocation);
        clc_json_unsigned(&json, "source_offset", change->source_offset);
    }
    clc_json_bool(&json, "certain", change->certain);
    clc_json_end_object(&json);
}

static void add_number(struct clc_table *table, struct clc_number number, bool known)
{
    char text[CLC_SCALAR_TEXT] = "?";
    if (known && number.member)
        clc_member_format(number.member, number.bits, text);
    clc_table_cell(table, "%s", known && !number.member ? "-" : text);
}

static void add_count(struct listing *listing, uint64_t count, bool known)
{
    if (!clc_type_known(&listing->type) || !known)
        clc_table_cell(&listing->table, known ? "not checked" : "?");
    else
        clc_table_styled(&listing->table, count ? CLC_STYLE_BAD : CLC_STYLE_PLAIN,
                         clc_human_count(count).text);
}

static clc_status add_row(struct listing *listing, const struct clc_change *change,
                          const struct clc_writer_of *writer)
{
    struct clc_table *table = &listing->table;
    const struct clc_holding *new = &change->new;
    add_number(table, change->old.first, change->old.known);
    add_number(table, new->first, new->known);
    add_number(table, new->min, new->known);
    add_number(table, new->max, new->known);
    add_count(listing, new->nan, new->known);
    add_count(listing, new->infinite, new->known);
    clc_buffer_clear(&listing->text);
    clc_writer_describe(writer, &listing->text);
    if (change->source.allocation)
        clc_buffer_printf(&listing->text, ", from byte %" PRIu64 " of allocation %" PRIu64,
                          change->source_offset, change->source.allocation);
    clc_table_cell(table, "%s", clc_buffer_text(&listing->text));
    return clc_buffer_status(&listing->text);
}

static clc_status list_change(const struct clc_change *change, void *context, bool *done)
{
    struct listing *listing = context;
    const struct clc_label *label = listing->elements.operand.label;
    struct clc_writer_of writer;
    if ((*done = label && change->view && change->view->launch.id + 1 < label->born))
        return clc_ok();
    *done = change->oldest;
    if (!change->changed)
        return clc_ok();
    *done |= ++listing->count == listing->options->limit;
    clc_change_writer(listing->reader, change, &writer);
    if (!listing->options->json)
        return add_row(listing, change, &writer);
    print_json(listing, change, &writer);
    return ferror(stdout) ? clc_fail_errno("cannot write the output") : clc_ok();
}

static void print_heading(struct listing *listing, struct clc_span span)
{
    struct clc_buffer *text = &listing->text;
    if (listing->options->index)
        clc_element_name(&listing->elements, span.offset, text);
    else
        clc_elements_name(&listing->elements, text);
    clc_buffer_printf(text, ", ");
    clc_elements_describe(&listing->elements, text);
    clc_buffer_printf(text, ", before launch %" PRIu64 " (", listing->view.launch.id);
    clc_launch_title(&listing->view, text);
    fputs(clc_style(stdout, CLC_STYLE_BOLD), stdout);
    clc_write_escaped(stdout, CLC_ESCAPE_LINE, clc_buffer_text(text));
    printf("), newest first%s\n", clc_style(stdout, CLC_STYLE_PLAIN));
}

static clc_status choose(struct listing *listing, struct clc_history *history,
                         struct clc_span *span)
{
    const struct history_options *options = listing->options;
    struct clc_types types = {0};
    struct clc_element element;
    size_t index;
    CLC_TRY(clc_launch_find_argument(&listing->view, options->argument, &index));
    if (!clc_operand(&listing->view, index).memory)
        return clc_fail(CLC_INVALID, "argument %s has no memory; 'clinspect show' prints it",
                        options->argument);
    clc_argument_type(&types, listing->reader, &listing->view, index, &listing->type);
    clc_types_free(&types);
    if (clc_given_bare_type())
        listing->type = *clc_given_bare_type();
    clc_warn_of_unused_types();
    if (!clc_type_known(&listing->type))
        clc_print_warning("the type of argument %s is not known, so it is read as bytes; name it "
                          "with --type",
                          options->argument);
    listing->elements = clc_elements_of(&listing->view, index, &listing->type);
    if (listing->elements.operand.label)
        clc_elements_focus(&listing->elements, listing->elements.operand.shown.offset);
    if (!options->index) {
        uint64_t size = clc_history_array(history, &listing->view, index).size;
        if (size < listing->elements.span.size)
            listing->elements.span.size = size / listing->type.size * listing->type.size;
        *span = listing->elements.span;
        return clc_ok();
    }
    CLC_TRY(clc_element_parse(&listing->elements, options->index, &element));
    *span = (struct clc_span){element.offset, element.member->size};
    /* The user's index may lie past the next pointer into the allocation. */
    if (span->offset - listing->elements.span.offset >= listing->elements.span.size)
        listing->elements.span.size =
            span->offset + listing->type.size - listing->elements.span.offset;
    listing->elements.gaps = false;
    return clc_ok();
}

static clc_status list_history(struct clc_capture *capture, const void *values)
{
    const struct history_options *options = values;
    const bool whole = !options->index;
    const struct clc_column columns[] = {
        {"Old", true, whole},  {"New", true, whole},  {"Min", true, !whole}, {"Max", true, !whole},
        {"NaN", true, !whole}, {"Inf", true, !whole}, {.title = "By"}};
    struct listing listing = {.options = options, .table = CLC_TABLE(columns, 2)};
    struct clc_history *history = NULL;
    struct clc_span span;
    clc_status status;
    if (!options->argument)
        return clc_fail(CLC_INVALID, "name an argument with --arg; 'clinspect show' lists them");
    CLC_TRY_CLEANUP(
        clc_select_one_launch(capture, &options->selection, &listing.reader, &listing.view));
    CLC_TRY_CLEANUP(clc_history_open(listing.reader, &history));
    CLC_TRY_CLEANUP(choose(&listing, history, &span));
    if (!options->json)
        print_heading(&listing, span);
    const struct clc_moment moment = {listing.elements.operand.argument->allocation,
                                      .view = &listing.view};
    CLC_TRY_CLEANUP(
        clc_history_trail(history, &moment, span, &listing.elements, list_change, &listing));
    if (!listing.count && !options->json)
        printf("  Nothing in this capture wrote it.\n");
    if (!clc_history_whole(listing.reader))
        clc_print_note("the capture holds only a part of the run");
    status = clc_reader_damage(listing.reader);
cleanup:
    if (clc_failed(clc_table_end(&listing.table)) && !clc_failed(status))
        status = clc_no_memory();
    clc_history_close(history);
    clc_launch_free(&listing.view);
    clc_buffer_free(&listing.text);
    return status;
}

#define AT(member) offsetof(struct history_options, member)

static const struct clc_option options[] = {
    CLC_OPTION("arg", "ARG", TEXT, AT(argument), "the argument's index or name"),
    CLC_OPTION("index", "I", TEXT, AT(index),
               "only this element: its index, or coordinates such as 41,77"),
    CLC_OPTION("limit", "N", UNSIGNED, AT(limit), "only the newest N changes", .min = 1),
};

static const struct clc_tool history_tool = {
    .name = "history",
    ONE_CAPTURE,
    .summary = "list what changed an argument's memory before a launch, newest first",
    .description = "It lists each launch, upload, copy, fill and host write. With --index it gives "
                   "the element's old and new value, and else the minimum, the maximum and the NaN "
                   "and Inf counts that each left.",
    CLC_EXAMPLES(
        {"clinspect history run1 --kernel 42 --arg 0 --index 5325", "where one value came from"},
        {"clinspect history run1 --kernel 42 --arg next", "a buffer's range over time"}),
    CLC_TAKES(struct history_options, CLC_OWN_OPTIONS(options),
              {&clc_launch_options, AT(selection)}, {&clc_typing_options, 0},
              {&clc_json_option, AT(json)}),
    .read = list_history,
};

CLC_SUBCOMMAND(history_tool, 35)
