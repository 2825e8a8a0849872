/* What the summary says of NaNs and infinities. */
#include "tools/clinspect/nans/nans.h"

#include "base/text/human.h"

#include <stdlib.h>

/* About half a second's work. */
#define BUDGET ((uint64_t)1 << 30)

static const char *describe(struct capture_summary *summary, const struct clc_nans *nans)
{
    struct shown_origin shown = {0};
    const char *text = NULL;
    if (nans->first && !clc_failed(origin_load(&shown, nans->capture, nans->first)))
        text = clc_arena_printf(&summary->arena, "%s%s", origin_headline(&shown, nans->capture),
                                nans->first->kind == CLC_INF && clc_nan_origin_idle(nans->first)
                                    ? ", which led to no NaN"
                                    : "");
    else if (nans->cut)
        text = clc_arena_printf(&summary->arena, "no NaN or Inf in the %s checked so far",
                                clc_human_plural(nans->launches, "launch", "launches").text);
    else if (nans->launches)
        text = nans->unchecked.count ? "no NaN or Inf found, but some memory was not checked"
                                     : "no NaN or Inf";
    origin_free(&shown);
    return text;
}

static const char *as_json(struct capture_summary *summary, const struct clc_nans *nans)
{
    char *text = NULL;
    size_t size = 0;
    struct clc_json json = {.out = open_memstream(&text, &size)};
    if (!json.out)
        return NULL;
    clc_json_begin_object(&json, NULL);
    bool whole = !clc_failed(origin_json(&json, "first", nans->capture, nans->first));
    clc_json_unsigned(&json, "unchecked", nans->unchecked.count);
    clc_json_unsigned(&json, "launches", nans->launches);
    clc_json_bool(&json, "stopped_short", nans->cut);
    clc_json_end_object(&json);
    whole &= fclose(json.out) == 0;
    const char *kept = whole ? clc_arena_copy(&summary->arena, text, size - 1) : NULL;
    free(text);
    return kept;
}

void summary_find_nans(struct capture_summary *summary, const struct clc_selection *selection)
{
    struct clc_nans nans = {.capture = summary->capture, .budget = BUDGET};
    if (summary->saved && !clc_failed(clc_nans_find(&nans, selection))) {
        summary->numbers = describe(summary, &nans);
        summary->numbers_json = as_json(summary, &nans);
        summary->suggests_nans = nans.first || nans.cut;
    }
    if (summary->numbers && nans.first) {
        summary->has_nan_launch = true;
        summary->nan_process = nans.first->process;
        summary->nan_launch = nans.first->launch;
    }
    clc_nans_free(&nans);
}
