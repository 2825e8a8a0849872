/* Says why a selection holds no launch, and what to type instead. */
#include "analysis/launches/selection.h"
#include "base/dictionary.h"
#include "base/text/kernel_name.h"
#include "base/text/nearest.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    LISTED_NAMES = 6,
    MOST_NAMES = 100000
};

/* What the selected processes do hold. The dictionaries count launches. */
struct survey {
    uint64_t launches, lowest_id, highest_id;
    uint64_t by_kernel, by_range; /* how many pass each condition in turn */
    bool cut;                     /* by --keep-last */
    uint64_t savable;             /* among those that pass both */
    struct clc_dictionary kernels, ranges;
};

static void count_name(struct clc_dictionary *names, const char *name)
{
    uint64_t *count =
        names->count < MOST_NAMES ? clc_dictionary_add(names, name, strlen(name)) : NULL;
    if (count)
        ++*count;
}

static void survey_process(struct survey *survey, struct clc_reader *reader, const char *range,
                           const struct clc_selector *selector)
{
    struct clc_launch_view view = {0};
    survey->cut |= clc_stream_is_cut(clc_reader_info(reader));
    for (uint64_t id = 0; clc_reader_next_id(reader, CLC_RECORD_LAUNCH, id, &id); id++) {
        if (clc_failed(clc_launch_load_brief(reader, id, &view)))
            continue;
        if (survey->launches++ == 0 || id < survey->lowest_id)
            survey->lowest_id = id;
        if (id > survey->highest_id)
            survey->highest_id = id;
        count_name(&survey->kernels, clc_human_kernel(view.kernel.name).text);
        for (size_t i = 0; i < view.launch.range_count; i++)
            count_name(&survey->ranges, view.launch.ranges[i]);
        if (clc_launch_selected(selector, &view.launch, &view.kernel)) {
            survey->by_kernel++;
            bool inside = clc_launch_in_range(&view.launch, range);
            survey->by_range += inside;
            survey->savable += inside && clc_api_facts(view.launch.domain)->saves_memory;
        }
    }
    clc_launch_free(&view);
}

static void advise(struct clc_buffer *out, const char *typed, const char *plural,
                   const struct clc_dictionary *names)
{
    struct clc_nearest nearest = {.typed = typed};
    for (size_t i = 0; i < names->count; i++)
        clc_nearest_offer(&nearest, clc_dictionary_key(clc_dictionary_at(names, i)));
    if (nearest.best && strcmp(nearest.best, typed) != 0) {
        clc_buffer_printf(out, " Did you mean '%s'?", nearest.best);
        return;
    }
    clc_buffer_printf(out, " The %s are", plural);
    for (size_t i = 0; i < names->count && i < LISTED_NAMES; i++) {
        const uint64_t *count = clc_dictionary_at(names, i);
        clc_buffer_printf(out, "%s %.80s (%s)", i ? "," : "",
                          (const char *)clc_dictionary_key(count),
                          clc_human_plural(*count, "launch", "launches").text);
    }
    clc_buffer_printf(out, names->count > LISTED_NAMES ? " and more." : ".");
}

static void explain_kernel(struct clc_buffer *out, const struct survey *survey, const char *typed)
{
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(typed, ",#*?["), typed);
    clc_buffer_printf(out, "no launch matches '%s'.", typed);
    if (strpbrk(typed, "0123456789") == typed)
        clc_buffer_printf(out, " The ids run from %" PRIu64 " to %" PRIu64 ".", survey->lowest_id,
                          survey->highest_id);
    else
        advise(out, name, "kernels", &survey->kernels);
    if (survey->cut)
        clc_buffer_printf(out, " --keep-last dropped the others.");
    clc_buffer_printf(out, " 'clinspect launches' lists the launches.");
}

static void explain(struct clc_buffer *out, const struct survey *survey,
                    const struct clc_selection *selection)
{
    if (survey->launches == 0) {
        clc_buffer_printf(out,
                          "the capture holds no launch%s: no kernel was enqueued. "
                          "'clinspect calls' shows what the app did.",
                          selection->one_process ? " of this process" : "");
    } else if (survey->by_kernel == 0) {
        explain_kernel(out, survey, selection->kernel);
    } else if (survey->by_range == 0) {
        clc_buffer_printf(out, "no %slaunch is inside a range '%s'.",
                          selection->kernel ? "selected " : "", selection->range);
        if (survey->ranges.count)
            advise(out, selection->range, "ranges", &survey->ranges);
        else
            clc_buffer_printf(out, " The app opened no marker range around its launches.");
    } else if (survey->savable == 0) {
        clc_buffer_printf(out, "these launches are of an API whose memory is not saved. 'clinspect "
                               "stats' shows their times.");
    } else {
        clc_buffer_printf(out, "no launch has its memory saved. Capture again with --memory full, "
                               "and with --kernel to keep it small.");
    }
}

clc_status clc_explain_no_match(struct clc_capture *capture, const struct clc_selection *selection,
                                const struct clc_selector *selector)
{
    struct survey survey = {.kernels.value_size = sizeof(uint64_t),
                            .ranges.value_size = sizeof(uint64_t)};
    unsigned process, end;
    CLC_TRY(clc_select_processes(capture, selection, &process, &end));
    for (struct clc_reader *reader; process < end; process++)
        if (!clc_failed(clc_capture_process(capture, process, &reader)))
            survey_process(&survey, reader, selection->range, selector);

    struct clc_buffer text = {0};
    explain(&text, &survey, selection);
    clc_status status = clc_fail(CLC_NOT_FOUND, "%s", clc_buffer_text(&text));
    clc_buffer_free(&text);
    clc_dictionary_free(&survey.kernels);
    clc_dictionary_free(&survey.ranges);
    return status;
}
