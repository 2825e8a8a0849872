#include "tools/common/typing.h"

#include "analysis/data/given.h"
#include "analysis/data/operand.h"
#include "base/text/terminal.h"

static const struct clc_type *type_by_rules(void *rules, const struct clc_launch_view *view,
                                            size_t index)
{
    struct clc_policy policy;
    const struct clc_aim aim = {
        .owners = {{view, view->kernel.name, clc_launch_parameter(view, index)->name, (int)index}}};
    clc_rules_policy(rules, &(struct clc_tolerance){0}, &aim, &policy);
    return policy.type;
}

void clc_use_types_of(struct clc_rules *rules)
{
    clc_give_types_from(rules ? type_by_rules : NULL, rules);
}

clc_status clc_parse_type_option(const struct clc_option *option, const char *text, void *member)
{
    (void)option;
    (void)member;
    const char *name = strrchr(text, '=') ? strrchr(text, '=') + 1 : text, *other;
    struct clc_type type;
    if (clc_type_read(name, &type, &other) && other)
        clc_print_warning("%s is OpenCL's vector here; for NumPy's type, write %s", name, other);
    return clc_give_type(text);
}

static clc_status parse_rules(const struct clc_option *option, const char *text, void *member)
{
    (void)option;
    (void)member;
    static struct clc_rules *rules;
    clc_rules_free(rules);
    clc_status status = clc_rules_load(text, &rules);
    clc_use_types_of(rules);
    return status;
}

void clc_warn_of_unused_types(void)
{
    if (clc_given_type_unused())
        clc_print_warning("--type %s names no argument that has memory", clc_given_type_unused());
}

static const struct clc_option rows[] = {
    CLC_TYPE_OPTION,
    CLC_OPTION("rules", "FILE", CUSTOM, 0, "take types from this YAML file of rules",
               .parse = parse_rules),
};

const struct clc_option_group clc_typing_options = {"Types", rows, CLC_COUNT(rows)};
