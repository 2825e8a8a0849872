#include "tools/common/selection.h"

#include "base/selector.h"
#include "base/text/human.h"
#include "tools/common/terminal.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LISTED_CHOICES = 8
};

static clc_status parse_process(const struct clc_option *option, const char *text, void *member)
{
    (void)option;
    struct clc_selection *selection = member;
    uint64_t number;
    CLC_TRY(clc_parse_unsigned(text, &number));
    if (number >= UINT_MAX)
        return clc_fail(CLC_INVALID, "%s is too large", text);
    selection->one_process = true;
    selection->process = (unsigned)number;
    return clc_ok();
}

static clc_status parse_kernel(const struct clc_option *option, const char *text, void *member)
{
    (void)option;
    struct clc_selection *selection = member;
    struct clc_selector *selector = NULL;
    if (selection->kernel)
        return clc_fail(CLC_INVALID, "give it once, with commas: %s,%s", selection->kernel, text);
    CLC_TRY(clc_selector_parse(text, &selector));
    clc_selector_free(selector);
    selection->kernel = text;
    return clc_ok();
}

static clc_status parse_shard(const struct clc_option *option, const char *text, void *member)
{
    (void)option;
    struct clc_selection *selection = member;
    const char *slash = strchr(text, '/');
    char part[24];
    int length = snprintf(part, sizeof part, "%.*s", slash ? (int)(slash - text) : 0, text);
    if (!slash || length >= (int)sizeof part ||
        clc_failed(clc_parse_unsigned(part, &selection->shard)) ||
        clc_failed(clc_parse_unsigned(slash + 1, &selection->shard_count)) ||
        selection->shard < 1 || selection->shard > selection->shard_count)
        return clc_fail(CLC_INVALID, "'%s' is not I/N with I from 1 to N, such as 1/4", text);
    return clc_ok();
}

static const struct clc_option rows[] = {
    {.name = "process",
     .value = "N",
     .help = "only this process, counted from 0",
     .type = CLC_OPTION_CUSTOM,
     .parse = parse_process},
    {.name = "kernel",
     .value = "SEL",
     .help = "only these launches: a comma-separated list of 42, 10-20, 100-, a name or glob "
             "(gemm*), or NAME#3",
     .type = CLC_OPTION_CUSTOM,
     .parse = parse_kernel},
    {.name = "range",
     .value = "NAME",
     .help = "only launches inside a marker range with this name or glob",
     .type = CLC_OPTION_TEXT,
     .offset = offsetof(struct clc_selection, range)},
    {.name = "shard",
     .value = "I/N",
     .help = "only part I of N of the selected launches, counted from 1",
     .type = CLC_OPTION_CUSTOM,
     .parse = parse_shard},
    {.name = "distinct",
     .help = "only the first launch of each kernel and shape",
     .offset = offsetof(struct clc_selection, distinct)},
};

const struct clc_option_group clc_process_option = {"Selection", &rows[0], 1};
const struct clc_option_group clc_launch_options = {"Selection", &rows[0], 3};
const struct clc_option_group clc_shard_option = {"Selection", &rows[3], 1};
const struct clc_option_group clc_distinct_option = {"Selection", &rows[4], 1};

static clc_status fail_with_processes(struct clc_capture *capture, const char *problem)
{
    struct clc_buffer text = {0};
    unsigned count = clc_capture_process_count(capture);
    clc_buffer_printf(&text, "%s. Choose one of:", problem);
    for (unsigned i = 0; i < count && i < LISTED_CHOICES; i++) {
        struct clc_reader *reader;
        clc_buffer_printf(&text, "\n  --process %u", i);
        if (clc_failed(clc_capture_process(capture, i, &reader)))
            continue;
        const struct clc_stream_info *info = clc_reader_info(reader);
        clc_buffer_printf(&text, "  pid %" PRIu64 ", %s, %.100s", info->process->pid,
                          clc_human_plural(info->launches, "launch", "launches").text,
                          info->process->argument_count ? info->process->arguments[0] : "");
    }
    if (count > LISTED_CHOICES)
        clc_buffer_printf(&text, "\n  and so on, up to --process %u", count - 1);
    clc_status status = clc_fail(CLC_INVALID, "%s", clc_buffer_text(&text));
    clc_buffer_free(&text);
    return status;
}

const char *clc_why_empty(const struct clc_capture *capture)
{
    return clc_capture_missed_process(capture)
               ? "a process used the GPU and could not be recorded. Check free disk space and "
                 "memory, and capture it again"
               : "the app never called OpenCL. Check that it uses OpenCL in this run, and run "
                 "'clinspect doctor'";
}

clc_status clc_select_processes(struct clc_capture *capture, const struct clc_selection *selection,
                                unsigned *first, unsigned *end)
{
    unsigned count = clc_capture_process_count(capture);
    *first = *end = 0;
    if (count == 0)
        return clc_fail(CLC_NOT_FOUND, "'%s' is empty: %s", clc_capture_path(capture),
                        clc_why_empty(capture));
    if (selection->one_process && selection->process >= count)
        return fail_with_processes(capture,
                                   clc_message("there is no process %u", selection->process));
    *first = selection->one_process ? selection->process : 0;
    *end = selection->one_process ? selection->process + 1 : count;
    return clc_ok();
}

clc_status clc_select_one_launch(struct clc_capture *capture, const struct clc_selection *selection,
                                 struct clc_reader **reader, struct clc_launch_view *view)
{
    struct clc_walk walk = {.capture = capture, .selection = selection};
    struct clc_buffer choices = {0};
    uint64_t id = 0;
    while (walk.count <= LISTED_CHOICES && clc_walk_next(&walk)) {
        *reader = walk.reader;
        id = walk.id;
        clc_buffer_printf(&choices, "\n  ");
        if (walk.count > LISTED_CHOICES)
            clc_buffer_printf(&choices, "and more; 'clinspect launches' lists them");
        else if (clc_capture_process_count(capture) > 1)
            clc_buffer_printf(&choices, "--process %u ", walk.process);
        if (walk.count <= LISTED_CHOICES)
            clc_buffer_printf(&choices, "--kernel %" PRIu64 "  (%.60s)", id, walk.view.kernel.name);
    }
    uint64_t count = walk.count;
    clc_status status = clc_walk_end(&walk);
    if (count > 1)
        status = clc_fail(CLC_INVALID,
                          "this needs one launch, and several are selected. "
                          "Choose one of:%s",
                          clc_buffer_text(&choices));
    clc_buffer_free(&choices);
    CLC_TRY(status);
    return clc_launch_load(*reader, id, view);
}

clc_status clc_count_selected(struct clc_capture *capture, const struct clc_selection *selection,
                              uint64_t *count)
{
    struct clc_walk walk = {.capture = capture, .selection = selection};
    while (clc_walk_next(&walk))
        continue;
    *count = walk.count;
    return clc_walk_end(&walk);
}

clc_status clc_require_terms(struct clc_capture *capture, const struct clc_selection *selection)
{
    char *terms =
        selection->kernel && strchr(selection->kernel, ',') ? strdup(selection->kernel) : NULL;
    struct clc_selection one = {.one_process = selection->one_process,
                                .process = selection->process,
                                .range = selection->range};
    clc_status status = clc_ok();
    for (char *rest = terms; rest && status.code != CLC_NOT_FOUND;) {
        one.kernel = strsep(&rest, ",");
        one.kernel += strspn(one.kernel, " ");
        struct clc_walk walk = {.capture = capture, .selection = &one};
        (void)clc_walk_next(&walk);
        status = clc_walk_end(&walk);
    }
    free(terms);
    if (status.code != CLC_NOT_FOUND)
        return clc_ok();
    return selection->range ? clc_fail(status.code, "a part of --kernel: %s", status.message)
                            : status;
}

void clc_warn_of_idle_term(struct clc_capture *capture, const struct clc_selection *selection)
{
    clc_status status = clc_require_terms(capture, selection);
    if (clc_failed(status))
        clc_print_warning("%s", status.message);
}
