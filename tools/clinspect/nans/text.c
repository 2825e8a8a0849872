/* Prints the origins of NaNs and infinities for people. */
#include "analysis/nans/inputs.h"
#include "analysis/timeline/names.h"
#include "base/text/escape.h"
#include "base/text/human.h"
#include "tools/clinspect/nans/nans.h"
#include "tools/common/table.h"
#include "tools/common/writers.h"

#include <inttypes.h>

enum {
    LISTED = 10
};

struct printing {
    const struct clc_nans *nans;
    struct shown_origin shown;
    struct clc_history *history;
    struct clc_table table;
    size_t inputs;
    struct clc_buffer text, next_step; /* the second: the options that trace the first input */
};

static const char *flush(struct clc_buffer *text)
{
    const char *all = clc_buffer_text(text);
    clc_buffer_clear(text);
    return all;
}

static void choose_next_step(struct printing *printing, const struct clc_elements *elements,
                             uint64_t offset)
{
    int64_t index = clc_element_at(elements, offset).index;
    if (!printing->next_step.size && index >= 0)
        clc_buffer_printf(&printing->next_step, " --arg %s --index %" PRId64, elements->operand.id,
                          index);
}

static clc_status add_input(const struct clc_input *input, void *context)
{
    struct printing *printing = context;
    const struct clc_elements *elements = input->elements;
    struct clc_buffer *text = &printing->text;
    if (elements->operand.memory)
        clc_item_name(elements, input->offset, text);
    else
        clc_elements_name(elements, text);
    clc_buffer_printf(text, " = ");
    clc_item_format(elements->type, input->item, text);
    clc_table_cell(&printing->table, "%s", printing->inputs++ ? "" : "Inputs");
    if (elements->operand.memory) {
        struct clc_writer_of writer, beyond = {0};
        if (!printing->history)
            CLC_TRY(clc_history_open(printing->shown.reader, &printing->history));
        CLC_TRY(clc_history_last_writer(
            printing->history, elements->view, elements->operand.argument->allocation,
            (struct clc_span){input->offset, elements->type->size}, &writer, &beyond));
        clc_buffer_printf(text, ", written by ");
        clc_describe_writers(&writer, &beyond, text);
        choose_next_step(printing, elements, input->offset);
    }
    clc_table_cell(&printing->table, "%s", flush(text));
    return clc_ok();
}

static void add_fact(struct printing *printing, const char *label)
{
    clc_table_cell(&printing->table, "%s", label);
    clc_table_cell(&printing->table, "%s", flush(&printing->text));
}

static clc_status print_first(struct printing *printing)
{
    static const struct clc_column columns[] = {{0}, {0}};
    const struct clc_nan_origin *origin = printing->nans->first;
    struct shown_origin *shown = &printing->shown;
    struct clc_buffer *text = &printing->text;
    CLC_TRY(origin_load(shown, printing->nans->capture, origin));
    fputs(clc_style(stdout, CLC_STYLE_BOLD), stdout);
    clc_write_escaped(stdout, CLC_ESCAPE_LINE, origin_headline(shown, printing->nans->capture));
    printf("%s\n", clc_style(stdout, CLC_STYLE_PLAIN));

    printing->table = (struct clc_table)CLC_TABLE(columns, 2);
    clc_buffer_printf(text, "%s = %s", origin_element(shown), shown->value);
    if (origin->elements.count > 1)
        clc_buffer_printf(text, ", and %s more", clc_human_count(origin->elements.count - 1).text);
    add_fact(printing, "Where");
    clc_buffer_printf(text, "argument %s, ", shown->elements.operand.id);
    clc_elements_describe(&shown->elements, text);
    clc_buffer_printf(text, ", index %" PRId64, shown->element.index);
    add_fact(printing, "In");
    if (origin->blind) {
        clc_buffer_printf(text, "it may instead have come from an argument that was not checked");
        add_fact(printing, "Note");
    }
    if (origin->beside_others) {
        clc_buffer_printf(text, "an input held some elsewhere, which did not reach other places in "
                                "earlier launches of this kernel");
        add_fact(printing, "Note");
    }
    if (origin->over_same) {
        clc_buffer_printf(text, "the same bits lay there before, and the launch overwrote those "
                                "around them; it may instead have skipped this element");
        add_fact(printing, "Note");
    }
    if (origin->writer && origin->writer->by) {
        clc_writer_describe(origin->writer, text);
        add_fact(printing, "Written by");
    }
    if (origin->before)
        choose_next_step(printing, &shown->elements, shown->element.offset);
    else
        CLC_TRY(clc_inputs_at(&shown->types, shown->reader, &shown->elements, shown->element.offset,
                              add_input, printing));
    if (origin->spreads)
        clc_buffer_printf(text, "by %s, from launch %" PRIu64 " on",
                          clc_human_plural(origin->spreads, "launch", "launches").text,
                          origin->first_spread);
    else
        clc_buffer_printf(text, "by no launch that was checked");
    add_fact(printing, "Spread");
    if (origin->doubtful_spread) {
        clc_buffer_printf(text,
                          "launch %" PRIu64 " wrote them at other places than it was given, and "
                          "may have made some; clreplay --check tells",
                          origin->doubtful_spread - 1);
        add_fact(printing, "Note");
    }
    if (origin->kind == CLC_INF && clc_nan_origin_idle(origin)) {
        clc_buffer_printf(text, "it led to no NaN, and may be meant");
        add_fact(printing, "Note");
    }
    return clc_table_end(&printing->table);
}

static clc_status print_others(struct printing *printing, const struct clc_dictionary *groups)
{
    static const char *const ways[] = {[CLC_NAN_MADE] = "made",
                                       [CLC_NAN_CONSTANT] = "a constant",
                                       [CLC_NAN_GIVEN] = "from the host",
                                       [CLC_NAN_UNTYPED] = "from unchecked memory",
                                       [CLC_NAN_JUNK] = "read from junk"};
    const struct clc_column columns[] = {
        {"Process", true, clc_capture_process_count(printing->nans->capture) == 1},
        {"Launch", true, false},
        {.title = "Origin"},
        {.title = "Where"},
        {"Times", true, false},
        {"Spread by", true, false},
        {.title = "In"}};
    struct clc_capture *capture = printing->nans->capture;
    if (groups->count == 1 && printing->nans->count == 1)
        return clc_ok();
    clc_print_heading("All origins, in order");
    printing->table = (struct clc_table)CLC_TABLE(columns, 2);
    size_t listed = 0, idle = 0;
    for (size_t i = 0; i < groups->count; i++) {
        const struct origin_group *group = clc_dictionary_at(groups, i);
        bool is_idle = clc_nan_origin_idle(group->origin);
        if (is_idle ? idle == LISTED / 2 : listed - idle == LISTED)
            continue;
        listed++;
        idle += is_idle;
        CLC_TRY(origin_load(&printing->shown, capture, group->origin));
        clc_table_cell(&printing->table, "%u", group->origin->process);
        clc_table_cell(&printing->table, "%" PRIu64, group->origin->launch);
        clc_table_cell(&printing->table, "%s %s%s", group->origin->kind == CLC_NAN ? "NaN" : "Inf",
                       group->origin->blind ? "made, or from unchecked memory"
                                            : ways[group->origin->how],
                       is_idle ? ", idle" : "");
        clc_table_cell(&printing->table, "%s", origin_element(&printing->shown));
        clc_table_cell(&printing->table, "%s", clc_human_count(group->launches).text);
        clc_table_cell(&printing->table, "%s", clc_human_count(group->spreads).text);
        clc_launch_title(&printing->shown.view, &printing->text);
        clc_table_cell(&printing->table, "%s", flush(&printing->text));
    }
    CLC_TRY(clc_table_end(&printing->table));
    if (idle)
        printf("  Idle: the app asked for them or dropped them, and no later launch got a NaN of "
               "them.\n");
    if (listed < groups->count)
        printf("  and %zu more; --json lists them\n", groups->count - listed);
    return clc_ok();
}

static clc_status print_unchecked(const struct clc_nans *nans)
{
    static const struct clc_column columns[] = {
        {.title = "Kernel"}, {.title = "Argument"}, {"Launches", true, false}, {.title = "Why"}};
    struct clc_table table = CLC_TABLE(columns, 2);
    struct names names = {0};
    bool untyped = false;
    if (nans->unchecked.count)
        clc_print_heading("Not checked");
    for (size_t i = 0; i < nans->unchecked.count; i++) {
        const struct clc_unchecked *entry = clc_dictionary_at(&nans->unchecked, i);
        untyped |= strcmp(entry->why, CLC_NO_TYPE) == 0;
        if (i >= LISTED)
            continue;
        clc_table_cell(&table, "%.60s", *entry->kernel ? names_bare(&names, entry->kernel) : "-");
        clc_table_cell(&table, "%s", entry->argument && *entry->argument ? entry->argument : "-");
        /* A reason with no kernel may be about the whole process. */
        bool counted = *entry->kernel || entry->launches > 1;
        clc_table_cell(&table, "%s", counted ? clc_human_count(entry->launches).text : "-");
        clc_table_cell(&table, "%s", entry->why);
    }
    names_free(&names);
    CLC_TRY(clc_table_end(&table));
    if (nans->unchecked.count > LISTED)
        printf("  and %zu more; --json lists them\n", nans->unchecked.count - LISTED);
    if (untyped)
        printf("  Give types with --type ARG=TYPE or --rules, or capture with --python.\n");
    return clc_ok();
}

static clc_status print_next_steps(struct printing *printing)
{
    static const struct clc_column columns[] = {{0}, {0}};
    const struct clc_nan_origin *origin = printing->nans->first;
    struct clc_capture *capture = printing->nans->capture;
    struct clc_buffer *text = &printing->text;
    CLC_TRY(origin_load(&printing->shown, capture, origin));
    bool replays = !clc_launch_prospect(printing->shown.reader, &printing->shown.view).reason;
    const struct clc_run *run = clc_capture_run(capture);
    bool again = clc_has_digests(printing->shown.reader) && run->command_count;
    if (again)
        clc_buffer_clear(&printing->next_step);
    if (!replays && !again && !printing->next_step.size)
        return clc_ok();
    printing->table = (struct clc_table)CLC_TABLE(columns, 2);
    clc_print_heading("Try next");
    if (again) {
        clc_buffer_printf(text, "clcapture -o launch%" PRIu64 " --kernel %" PRIu64 "%s --",
                          origin->launch, origin->launch,
                          printing->shown.view.launch.label_count ? " --python" : "");
        for (size_t i = 0; i < run->command_count; i++) {
            clc_buffer_printf(text, " ");
            clc_escape(text, CLC_ESCAPE_SHELL, run->command[i]);
        }
        clc_table_cell(&printing->table, "%s", flush(text));
        clc_table_cell(&printing->table, "# save its memory");
    }
    if (replays) {
        process_command(text, "clreplay", capture, clc_capture_path(capture), origin->process);
        clc_table_cell(&printing->table, "%s --kernel %" PRIu64 " --check", flush(text),
                       origin->launch);
        clc_table_cell(&printing->table, "# run it alone");
    }
    if (printing->next_step.size) {
        process_command(text, "clinspect history", capture, clc_capture_path(capture),
                        origin->process);
        clc_table_cell(&printing->table, "%s --kernel %" PRIu64 "%s", flush(text), origin->launch,
                       clc_buffer_text(&printing->next_step));
        clc_table_cell(&printing->table, "# where that input came from");
    }
    return clc_table_end(&printing->table);
}

clc_status nans_print(const struct clc_nans *nans)
{
    struct printing printing = {.nans = nans};
    struct clc_dictionary groups = {0};
    clc_status status;
    CLC_TRY_CLEANUP(group_origins(nans, &groups));
    if (nans->first) {
        CLC_TRY_CLEANUP(print_first(&printing));
        CLC_TRY_CLEANUP(print_others(&printing, &groups));
    } else {
        printf("No NaN or Inf in %s%s.\n", nans->unchecked.count ? "what was checked of " : "",
               clc_human_plural(nans->launches, "launch", "launches").text);
    }
    if (nans->junk_launches)
        printf("\nIn %s, memory that nothing had written held junk that reads as NaN or Inf.\n",
               clc_human_plural(nans->junk_launches, "launch", "launches").text);
    CLC_TRY_CLEANUP(print_unchecked(nans));
    if (nans->first)
        status = print_next_steps(&printing);
cleanup:
    clc_history_close(printing.history);
    clc_dictionary_free(&groups);
    clc_buffer_free(&printing.text);
    clc_buffer_free(&printing.next_step);
    origin_free(&printing.shown);
    return status;
}
