#include "analysis/launches/selection.h"

#include "base/text/kernel_name.h"

#include "base/text/human.h"
#include "base/text/terminal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LISTED_CHOICES = 8
};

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
               : "the app never called OpenCL or CUDA. Check that it uses one in this run, and run "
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
            clc_buffer_printf(&choices, "--kernel %" PRIu64 "  (%s)", id,
                              clc_human_kernel(walk.view.kernel.name).text);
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
