/* Prints a launch for people. */
#include "tools/clinspect/show/show.h"

#include "base/text/escape.h"
#include "base/text/human.h"
#include "tools/common/table.h"
#include "tools/common/writers.h"

#include <inttypes.h>
#include <string.h>

/* A line under a heading. An empty label continues the line before. */
static void print_fact(const char *label, const char *text)
{
    if (!text || !*text)
        return;
    printf("  %-12s", label);
    clc_write_escaped(stdout, CLC_ESCAPE_LINE, text);
    putchar('\n');
}

static void print_overview(const struct shown_launch *shown)
{
    const struct clc_launch_view *view = &shown->view;
    const struct clc_launch *launch = &view->launch;
    printf("%sLaunch %" PRIu64 " of process %u: ", clc_style(stdout, CLC_STYLE_BOLD), launch->id,
           shown->process);
    clc_write_escaped(stdout, CLC_ESCAPE_LINE, shown->kernel);
    printf("#%" PRIu64 "%s\n", launch->ordinal, clc_style(stdout, CLC_STYLE_PLAIN));

    print_fact("Operator", launch->operation);
    print_fact("Line", launch->place);
    print_fact("Symbol", view->kernel.symbol);
    print_fact("Device", shown->device);
    print_fact("Global", clc_human_shape(launch->global, launch->dimensions).text);
    print_fact("Local", launch->local[0] ? clc_human_shape(launch->local, launch->dimensions).text
                                         : "left to the runtime");
    if (launch->offset[0] || launch->offset[1] || launch->offset[2])
        print_fact("Offset", clc_human_shape(launch->offset, launch->dimensions).text);
    if (launch->cluster[0])
        print_fact("Cluster", clc_human_shape(launch->cluster, CLC_COUNT(launch->cluster)).text);
    print_fact("Cooperative", launch->cooperative ? "yes" : NULL);
    if (launch->shared_memory)
        print_fact("Shared", clc_human_size(launch->shared_memory).text);
    char place[80];
    snprintf(place, sizeof place, "%" PRIu64 ", run %" PRIu64 "%s", launch->graph,
             launch->graph_run, launch->whole ? ", whole" : "");
    print_fact("Graph", launch->graph ? place : NULL);
    uint64_t ns;
    if (clc_launch_duration(view, &ns))
        print_fact("Time", clc_human_duration(ns).text);
    else
        print_fact("Time", view->finished ? "not measured" : "it was not seen to finish");
    print_fact("Replayable", shown->prospect.summary);
    for (size_t i = 0; i < launch->range_count; i++)
        print_fact(i ? "" : "Inside", launch->ranges[i]);
    for (size_t i = 0; i < shown->call_depth; i++)
        print_fact(i ? "" : "Called from", shown->call_path[i]);
}

static const char *own_name(const struct shown_argument *item)
{
    return clc_names_inner_pointer(item->name) ? "" : item->name;
}

static clc_status print_arguments(const struct shown_launch *shown)
{
    static const struct clc_column columns[] = {
        {.title = "arg", .right = true}, {.title = "name"}, {.title = "type"}, {.title = "value"}};
    struct clc_table table = CLC_TABLE(columns, 2);
    if (shown->view.launch.argument_count)
        clc_print_heading("Arguments");
    for (size_t i = 0; i < shown->view.operand_count; i++) {
        const struct shown_argument *item = &shown->arguments[i];
        clc_table_cell(&table, "%s", item->operand.id);
        clc_table_cell(&table, "%s", *own_name(item) ? own_name(item) : "-");
        clc_table_cell(&table, "%s", *item->declaration ? item->declaration : "-");
        clc_table_cell(&table, "%s", item->value);
    }
    return clc_table_end(&table);
}

static void add_figures(struct clc_table *table, const struct clc_member *member,
                        const struct clc_figures *each)
{
    char min[CLC_SCALAR_TEXT] = "-";
    char max[CLC_SCALAR_TEXT] = "-";
    if (each->finite) {
        clc_member_format(member, each->min, min);
        clc_member_format(member, each->max, max);
    }
    clc_table_cell(table, "%s", min);
    clc_table_cell(table, "%s", max);
    clc_table_cell(table, each->finite ? "%g" : "-", each->mean);
    if (member->scalar == CLC_SCALAR_BYTE) {
        clc_table_styled(table, CLC_STYLE_WARNING, "not checked");
        clc_table_cell(table, "-");
        return;
    }
    clc_table_styled(table, each->nan ? CLC_STYLE_BAD : CLC_STYLE_PLAIN,
                     clc_human_count(each->nan).text);
    clc_table_styled(table, each->infinite ? CLC_STYLE_BAD : CLC_STYLE_PLAIN,
                     clc_human_count(each->infinite).text);
}

/* One row where the launch changed nothing, else one for each version that was saved. */
static void add_member(struct clc_table *table, const struct shown_argument *item, uint32_t m)
{
    const struct clc_member *member = &item->type.members[m];
    bool both = item->saved[SHOWN_BEFORE] && item->saved[SHOWN_AFTER];
    bool same = both && !item->changed[m];
    uint64_t scalars = item->items * member->count;
    for (int when = SHOWN_BEFORE; when <= SHOWN_AFTER; when++) {
        if (!item->saved[when] || (same && when == SHOWN_BEFORE))
            continue;
        clc_table_cell(table, "%s", item->operand.id);
        clc_table_cell(table, "%s%s%s", own_name(item), *member->name ? "." : "", member->name);
        clc_table_cell(table, "%s %s", clc_human_count(scalars).text,
                       clc_scalar_info(member->scalar)->name);
        clc_table_cell(table, "%s", same ? "both" : when ? "after" : "before");
        add_figures(table, member, &item->figures[when][m]);
        if (both && when == SHOWN_AFTER && scalars)
            clc_table_cell(table, "%s (%.3g%%)", clc_human_count(item->changed[m]).text,
                           100.0 * (double)item->changed[m] / (double)scalars);
        else
            clc_table_cell(table, "%s", "");
    }
}

/* A library's struct may point to one array a dozen times. */
static bool is_repeated(const struct shown_launch *shown, size_t index)
{
    const struct shown_argument *item = &shown->arguments[index];
    for (size_t i = 0; clc_names_inner_pointer(item->name) && i < index; i++)
        if (strcmp(shown->arguments[i].value, item->value) == 0 &&
            strcmp(shown->arguments[i].type.name, item->type.name) == 0)
            return true;
    return false;
}

static clc_status print_memory(const struct shown_launch *shown)
{
    static const struct clc_column columns[] = {
        {.title = "arg", .right = true},      {.title = "name"},
        {.title = "elements", .right = true}, {.title = "when"},
        {.title = "min", .right = true},      {.title = "max", .right = true},
        {.title = "mean", .right = true},     {.title = "NaN", .right = true},
        {.title = "Inf", .right = true},      {.title = "changed"},
    };
    struct clc_table table = CLC_TABLE(columns, 2);
    bool any = false;
    for (size_t i = 0; i < shown->view.operand_count; i++) {
        const struct shown_argument *item = &shown->arguments[i];
        if ((!item->saved[SHOWN_BEFORE] && !item->saved[SHOWN_AFTER]) || is_repeated(shown, i))
            continue;
        if (!any)
            clc_print_heading("Memory");
        any = true;
        item = item->lanes ? item->lanes : item;
        for (uint32_t m = 0; m < item->type.member_count; m++)
            add_member(&table, item, m);
    }
    return clc_table_end(&table);
}

static clc_status print_writers(const struct shown_launch *shown)
{
    static const struct clc_column columns[] = {{.right = true}, {0}, {0}};
    struct clc_table table = CLC_TABLE(columns, 2);
    struct clc_buffer text = {0};
    bool any = false;
    for (size_t i = 0; i < shown->view.operand_count; i++) {
        const struct shown_argument *item = &shown->arguments[i];
        if ((!item->writer.by && !item->writer.certain) || is_repeated(shown, i))
            continue;
        if (!any)
            clc_print_heading("Last written, before it, by");
        any = true;
        clc_buffer_clear(&text);
        clc_describe_writers(&item->writer, &item->copied, &text);
        clc_table_cell(&table, "%s", item->operand.id);
        clc_table_cell(&table, "%s", own_name(item));
        clc_table_cell(&table, "%s", clc_buffer_text(&text));
    }
    clc_buffer_free(&text);
    return clc_table_end(&table);
}

static void print_build(const struct shown_launch *shown, size_t index)
{
    const struct shown_build *item = &shown->builds[index];
    const struct clc_build *build = item->build;
    clc_print_heading(index ? "Linked into it" : "Build");
    print_fact("From", clc_build_origin(build));
    print_fact("File", item->source_path);
    for (size_t i = 0; i < build->include_count; i++)
        if (!program_include_repeats(build, i))
            print_fact(i ? "" : "Includes", build->includes[i].name);
    print_fact("Options", *build->options ? build->options : "none");
    print_fact("Attributes", index ? NULL : shown->view.kernel.attributes);
    const char *log = item->log + strspn(item->log, " \r\n");
    if (!*log) {
        print_fact("Log", "empty");
        return;
    }
    clc_print_heading("Build log");
    clc_write_escaped(stdout, CLC_ESCAPE_TERMINAL, log);
    if (log[strlen(log) - 1] != '\n')
        putchar('\n');
}

clc_status show_as_text(const struct shown_launch *shown)
{
    print_overview(shown);
    CLC_TRY(print_arguments(shown));
    CLC_TRY(print_memory(shown));
    if (shown->also_count)
        clc_print_heading("Changed where no argument points");
    for (size_t i = 0; i < shown->also_count; i++) {
        fputs("  ", stdout);
        clc_write_escaped(stdout, CLC_ESCAPE_LINE, shown->also_changed[i]);
        putchar('\n');
    }
    CLC_TRY(print_writers(shown));
    for (size_t i = 0; i < shown->program.unit_count; i++)
        print_build(shown, i);
    return clc_ok();
}
