#include "tools/common/selection.h"

#include "base/number.h"
#include "base/text/selector.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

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
    CLC_OPTION("process", "N", CUSTOM, 0, "only this process, counted from 0",
               .parse = parse_process),
    CLC_OPTION("kernel", "SEL", CUSTOM, 0,
               "only these launches: a comma-separated list of 42, 10-20, 100-, a name or glob "
               "(gemm*), or NAME#3",
               .parse = parse_kernel),
    CLC_OPTION("range", "NAME", TEXT, offsetof(struct clc_selection, range),
               "only launches inside a marker range with this name or glob"),
    CLC_OPTION("shard", "I/N", CUSTOM, 0,
               "only part I of N of the selected launches, counted from 1", .parse = parse_shard),
    CLC_FLAG("distinct", offsetof(struct clc_selection, distinct),
             "only the first launch of each kernel and shape"),
};

const struct clc_option_group clc_process_option = {"Selection", &rows[0], 1};
const struct clc_option_group clc_launch_options = {"Selection", &rows[0], 3};
const struct clc_option_group clc_shard_option = {"Selection", &rows[3], 1};
const struct clc_option_group clc_distinct_option = {"Selection", &rows[4], 1};
