#include "tools/common/options.h"

#include "base/buffer.h"
#include "base/number.h"
#include "base/text/nearest.h"

#include <stdlib.h>
#include <string.h>

static const struct clc_option json_options[] = {
    {.name = "json", .help = "print JSON, and nothing else, on stdout"},
};
const struct clc_option_group clc_json_option = {NULL, json_options, CLC_COUNT(json_options)};

static clc_status check_range(const struct clc_option *option, const char *text, double value)
{
    if (option->max != 0 && (value < option->min || value > option->max))
        return clc_fail(CLC_INVALID, "%s is not between %.15g and %.15g", text, option->min,
                        option->max);
    if (value < option->min)
        return clc_fail(CLC_INVALID, "%s is too small; the least is %.15g", text, option->min);
    return clc_ok();
}

static clc_status set_choice(const struct clc_option *option, const char *text, unsigned *index)
{
    struct clc_nearest nearest = {.typed = text};
    for (unsigned i = 0; option->choices[i]; i++) {
        if (strcmp(text, option->choices[i]) == 0) {
            *index = i;
            return clc_ok();
        }
        clc_nearest_offer(&nearest, option->choices[i]);
    }
    struct clc_buffer advice = {0};
    for (size_t i = 0; option->choices[i]; i++)
        clc_buffer_printf(&advice, "%s%s", i ? ", " : "", option->choices[i]);
    if (nearest.best)
        clc_buffer_printf(&advice, ". Did you mean '%s'?", nearest.best);
    clc_status status =
        clc_fail(CLC_INVALID, "'%s' is not one of %s", text, clc_buffer_text(&advice));
    clc_buffer_free(&advice);
    return status;
}

static clc_status add_to_list(struct clc_option_list *list, const char *text)
{
    const char **items = reallocarray(list->items, list->count + 1, sizeof *items);
    if (!items)
        return clc_no_memory();
    items[list->count++] = text;
    list->items = items;
    return clc_ok();
}

clc_status clc_option_set(const struct clc_option *option, const char *text, void *values)
{
    void *member = (char *)values + option->offset;
    switch (option->type) {
    case CLC_OPTION_FLAG:
        *(bool *)member = true;
        return clc_ok();
    case CLC_OPTION_PATH:
    case CLC_OPTION_TEXT:
        if (option->type == CLC_OPTION_PATH && !*text)
            return clc_fail(CLC_INVALID, "the path is empty");
        *(const char **)member = text;
        return clc_ok();
    case CLC_OPTION_LIST:
        return add_to_list(member, text);
    case CLC_OPTION_UNSIGNED:
        CLC_TRY(clc_parse_unsigned(text, member));
        return check_range(option, text, (double)*(uint64_t *)member);
    case CLC_OPTION_SIZE:
        CLC_TRY(clc_parse_size(text, member));
        return check_range(option, text, (double)*(uint64_t *)member);
    case CLC_OPTION_REAL:
        CLC_TRY(clc_parse_real(text, member));
        return check_range(option, text, *(double *)member);
    case CLC_OPTION_SECONDS:
        CLC_TRY(clc_parse_seconds(text, member));
        return check_range(option, text, *(double *)member);
    case CLC_OPTION_CHOICE:
        return set_choice(option, text, member);
    case CLC_OPTION_CUSTOM:
        break;
    }
    return option->parse(option, text, member);
}
