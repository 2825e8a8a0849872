#include "tools/common/sharing.h"

#include "base/text/human.h"
#include "base/text/terminal.h"

static const struct clc_option verbatim_row =
    CLC_FLAG("verbatim", 0,
             "copy launches as recorded, not for sharing: with bytes that nothing wrote, whole "
             "parent buffers, device binaries and the command line");
const struct clc_option_group clc_verbatim_option = {NULL, &verbatim_row, 1};

static void add_count(struct clc_buffer *list, const char *before, uint64_t count, const char *one,
                      const char *many)
{
    if (count)
        clc_buffer_printf(list, "%s%s, ", before, clc_human_plural(count, one, many).text);
}

void clc_print_revealed(const char *path, const struct clc_copy_plan *plan)
{
    const struct clc_copy_report *report = plan->report;
    struct clc_buffer list = {0};
    add_count(&list, "the source and options of ", report->sources, "program", "programs");
    add_count(&list, "the binary of ", report->binaries, "program", "programs");
    add_count(&list, "the memory of ", report->allocations, "allocation", "allocations");
    add_count(&list, "", report->results, "result that the app got", "results that the app got");
    clc_print_note("wrote %s to %s. It reveals %sthe arguments, and the names of kernels, callers "
                   "and the device",
                   clc_human_plural(report->launches, "launch", "launches").text, path,
                   clc_buffer_text(&list));
    clc_buffer_free(&list);
    if (report->guessed_arrays)
        clc_print_note("%s in a pool had no label, so where each ends is a guess; clreplay says if "
                       "a launch needs more. Labels, as from --python, make it exact",
                       clc_human_plural(report->guessed_arrays, "array", "arrays").text);
    if (report->older_bytes)
        clc_print_note(
            "%s stay that may belong to other arrays: what an output held before, or what "
            "follows an input whose writer was not saved. 'clreplay --kernel N --reduce' "
            "removes them",
            clc_human_size(report->older_bytes).text);
    if (plan->verbatim)
        clc_print_note("it also reveals the command line, the host, paths, other launches' data "
                       "and whatever the app's heap held");
    if (report->junk_bytes)
        clc_print_note("zeros stand for %s that nothing wrote",
                       clc_human_size(report->junk_bytes).text);
    if (report->unneeded_bytes)
        clc_print_note("zeros stand for %s that the launches do not need",
                       clc_human_size(report->unneeded_bytes).text);
    if (report->doubtful_bytes)
        clc_print_note("%s stay that may be left over from the app's heap: a kernel could have "
                       "written the same values",
                       clc_human_size(report->doubtful_bytes).text);
    if (report->doubtful_headers)
        clc_print_note("it holds %s that the compiler may not have opened: that rests on the "
                       "runtime's own macros",
                       clc_human_plural(report->doubtful_headers, "header", "headers").text);
    if (report->junk_results)
        clc_print_warning(
            "the app got back bytes that nothing wrote in %s, so other runs may differ "
            "there; a rule with a range can leave them out",
            clc_human_plural(report->junk_results, "result", "results").text);
    if (report->junk_readers)
        clc_print_note("%s may read bytes that nothing wrote, first %s. One that does will not "
                       "match in the copy, and clreplay says so; --verbatim keeps those bytes",
                       clc_human_plural(report->junk_readers, "launch", "launches").text,
                       report->junk_reader);
}
