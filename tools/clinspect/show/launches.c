/* `clinspect launches`: a row for each launch. */
#include "analysis/timeline/names.h"
#include "base/text/human.h"
#include "base/text/json.h"
#include "base/text/kernel_name.h"
#include "tools/clinspect/clinspect.h"
#include "tools/clinspect/show/show.h"
#include "tools/common/table.h"

#include <inttypes.h>
#include <string.h>

enum {
    FROM = 2 /* the column that only a capture of --python has */
};

struct row {
    unsigned process;
    const struct clc_launch_view *view;
    const char *name; /* for people */
    struct clc_prospect prospect;
};

static void print_json(struct clc_json *json, const struct row *row)
{
    const struct clc_launch *launch = &row->view->launch;
    clc_json_begin_object(json, NULL);
    clc_json_unsigned(json, "process", row->process);
    clc_json_unsigned(json, "id", launch->id);
    clc_json_string(json, "kernel", row->view->kernel.name);
    if (strcmp(row->name, row->view->kernel.name) != 0)
        clc_json_string(json, "demangled", row->name);
    print_launch_json(json, row->view, &row->prospect);
    clc_json_bool(json, "saved", launch->saved);
    if (row->view->has_inputs && row->view->has_outputs)
        clc_json_bool(json, "changed_memory", !clc_launch_changed_nothing(row->view));
    clc_json_bool(json, "finished", row->view->finished);
    clc_json_unsigned(json, "call", launch->call);
    clc_json_unsigned(json, "queue", launch->queue);
    clc_json_unsigned(json, "device", launch->device);
    clc_json_strings(json, "ranges", launch->ranges, launch->range_count);
    clc_json_end_object(json);
}

static void print_row(struct clc_table *table, const struct row *row)
{
    const struct clc_launch *launch = &row->view->launch;
    uint64_t ns;
    clc_table_cell(table, "%u", row->process);
    clc_table_cell(table, "%" PRIu64, launch->id);
    struct clc_buffer origin = {0};
    clc_launch_print_origin(launch, &origin);
    clc_table_cell(table, "%s", clc_buffer_text(&origin));
    clc_buffer_free(&origin);
    clc_table_cell(table, "%s", clc_human_kernel(row->name).text);
    clc_table_cell(table, "%s", clc_human_shape(launch->global, launch->dimensions).text);
    clc_table_cell(table, "%s",
                   launch->local[0] ? clc_human_shape(launch->local, launch->dimensions).text
                                    : "-");
    if (row->view->finished && row->view->execution.status < 0)
        clc_table_styled(table, CLC_STYLE_BAD, "failed");
    else if (clc_launch_duration(row->view, &ns))
        clc_table_cell(table, "%s", clc_human_duration(ns).text);
    else
        clc_table_cell(table, "%s", row->view->finished ? "-" : "unfinished");
    if (row->prospect.reason)
        clc_table_cell(table, "no: %s", row->prospect.reason);
    else
        clc_table_cell(table, "%s", row->prospect.summary);
}

static clc_status list(struct clc_capture *capture, const void *values)
{
    const struct clc_listing_options *options = values;
    struct clc_column columns[] = {
        {"Process", true, clc_capture_process_count(capture) == 1},
        {.title = "Id", .right = true},
        [FROM] = {.title = "From", .hidden = true},
        {.title = "Kernel"},
        {.title = "Global", .right = true},
        {.title = "Local", .right = true},
        {.title = "Time", .right = true},
        {.title = "Replayable"},
    };
    struct clc_table table = CLC_TABLE(columns, 0);
    struct clc_json json = {.out = stdout};
    struct names names = {.shorten = options->short_names};
    struct clc_launch_view full = {0};
    struct clc_buffer damage = {0};

    struct clc_walk walk = {.capture = capture, .selection = &options->selection};
    for (unsigned released = 0; clc_walk_next(&walk) && !ferror(stdout);) {
        while (released < walk.process)
            clc_capture_release(capture, released++);
        struct row row = {walk.process, &walk.view,
                          .name = names_readable(&names, walk.view.kernel.name)};
        clc_status loaded = clc_launch_load(walk.reader, walk.id, &full);
        if (clc_failed(loaded)) {
            clc_buffer_clear(&damage);
            clc_buffer_printf(&damage, "%s", loaded.message);
            row.prospect.reason = clc_buffer_text(&damage);
        } else {
            row.view = &full;
            row.prospect = clc_launch_prospect(walk.reader, &full);
        }
        if (!table.rows && *walk.view.launch.place)
            columns[FROM].hidden = false;
        if (options->json)
            print_json(&json, &row);
        else
            print_row(&table, &row);
    }
    clc_status status = clc_table_end(&table), walked = clc_walk_end(&walk);
    if (clc_failed(walked))
        status = walked;
    else if (damage.size)
        status = clc_fail(CLC_DAMAGED, "%s", clc_buffer_text(&damage));
    if (!clc_failed(status))
        clc_warn_of_idle_term(capture, &options->selection);
    clc_buffer_free(&damage);
    clc_launch_free(&full);
    names_free(&names);
    return status;
}

static const struct clc_tool launches = {
    .name = "launches",
    ONE_CAPTURE,
    .summary = "list the kernel launches",
    .description = "Each row has a launch's id, shape and device time, and says whether it can be "
                   "replayed. --json prints JSON Lines.",
    CLC_EXAMPLES({"clinspect launches run1 --kernel 'gemm*'", "the launches of some kernels"},
                 {"clinspect launches run1 --distinct", "one launch of each kernel and shape"}),
    CLC_TAKES(struct clc_listing_options, {&clc_json_option, LISTING(json)},
              {&short_names_option, LISTING(short_names)},
              {&clc_launch_options, LISTING(selection)}, {&clc_distinct_option, LISTING(selection)},
              {&clc_shard_option, LISTING(selection)}),
    .read = list,
};
CLC_SUBCOMMAND(launches, 10)
