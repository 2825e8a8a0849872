/* Applies rules to launches, arguments, members and lanes. */
#include "analysis/compare/rule.h"
#include "analysis/data/operand.h"

#include <stdio.h>
#include <string.h>

static bool names(const struct clc_yaml *patterns, const char *name)
{
    size_t count;
    const struct clc_yaml *pattern = rule_words(patterns, &count);
    for (size_t i = 0; name && i < count; i++)
        if (clc_name_matches(pattern[i].text, name))
            return true;
    return !patterns;
}

static bool picks_launch(const struct rule *rule, const char *kernel,
                         const struct clc_launch_view *view)
{
    bool inside = !rule->given[MARKER], named = names(rule->given[KERNEL], kernel);
    size_t count;
    rule_words(rule->given[KERNEL], &count);
    for (size_t i = 0; view && !named && i < count; i++)
        named = rule->launches[i] &&
                clc_launch_selected(
                    rule->launches[i], &view->launch,
                    &(struct clc_kernel){.name = kernel, .symbol = view->kernel.symbol});
    for (size_t i = 0; view && !inside && i < view->launch.range_count; i++)
        inside = names(rule->given[MARKER], view->launch.ranges[i]);
    return named && inside;
}

static const char *label_name(const struct clc_owner *owner)
{
    const struct clc_label *label =
        owner->view && (size_t)owner->argument < owner->view->operand_count
            ? clc_operand(owner->view, (size_t)owner->argument).label
            : NULL;
    return label && *label->name ? label->name : NULL;
}

static bool picks_target(const struct rule *rule, const struct clc_aim *target)
{
    for (const struct clc_owner *owner = target->owners; owner < target->owners + 2; owner++) {
        if (!owner->kernel || !picks_launch(rule, owner->kernel, owner->view))
            continue;
        size_t count;
        const struct clc_yaml *word = rule_words(rule->given[ARG], &count);
        char number[16];
        snprintf(number, sizeof number, "%d", owner->argument);
        for (size_t i = 0;
             owner->argument >= 0 && !clc_names_inner_pointer(owner->name) && i < count; i++)
            if (strcmp(word[i].text, number) == 0)
                return true;
        if (names(rule->given[ARG], owner->name) || names(rule->given[ARG], target->alias) ||
            names(rule->given[ARG], label_name(owner)))
            return true;
    }
    return false;
}

/* A kernel that was renamed keeps the rules of its old name. */
static struct clc_aim with_old_name(struct clc_rules *rules, const struct clc_aim *target)
{
    struct clc_aim both = *target;
    const char *old = clc_rules_kernel_name(rules, both.owners[0].kernel);
    if (!both.owners[1].kernel && old != both.owners[0].kernel) {
        both.owners[1] = both.owners[0];
        both.owners[1].kernel = old;
    }
    return both;
}

static bool picks_lanes(const struct rule *rule)
{
    return rule->given[MEMBER] || rule->given[LANE];
}

/* A member's name also stands for all that is inside it. */
static bool picks_member(const struct rule *rule, const struct clc_member *member)
{
    char name[sizeof member->name];
    if (rule->given[LANE] && member->count == 1)
        return false;
    for (size_t size = strlen(member->name); size > 0; size--) {
        snprintf(name, sizeof name, "%.*s", (int)size, member->name);
        if (strchr(".[", member->name[size]) && names(rule->given[MEMBER], name))
            return true;
    }
    return !rule->given[MEMBER];
}

static void judge(const struct rule *rule, struct clc_tolerance *tolerance, bool *ignore)
{
    if (rule->tolerance.numeric || rule->exact)
        *tolerance = rule->tolerance;
    else if (rule->given[INTEGERS])
        tolerance->integers = rule->tolerance.integers;
    if (rule->given[IGNORE] && !(rule->given[RANGE] && rule->ignore))
        *ignore = rule->ignore;
}

void clc_rules_policy(struct clc_rules *rules, const struct clc_tolerance *base,
                      const struct clc_aim *target, struct clc_policy *policy)
{
    *policy = (struct clc_policy){.tolerance = *base, .range = {INT64_MIN, INT64_MAX}};
    struct clc_aim both = with_old_name(rules, target);
    for (size_t i = 0; rules && i < rules->count; i++) {
        const struct rule *rule = &rules->items[i];
        if (!picks_target(rule, &both))
            continue;
        rules->uses[i].matched = true;
        if (!picks_lanes(rule))
            judge(rule, &policy->tolerance, &policy->ignore);
        else if (rule->given[IGNORE] && !rule->ignore)
            policy->ignore = false;
        if (rule->type)
            policy->type = rule->type;
        if (rule->given[IGNORE_UNWRITTEN])
            policy->ignore_unwritten = rule->ignore_unwritten;
        if (rule->given[UNORDERED])
            policy->unordered = rule->unordered;
        if (rule->given[COUNT])
            policy->counter = &rule->counter;
        if (rule->given[RANGE] && rule->ignore)
            policy->ignored[policy->ignored_count++] = rule->range;
        else if (rule->given[RANGE])
            policy->range = rule->range;
    }
}

static void add_group(struct clc_buffer *groups, struct clc_lanes group)
{
    struct clc_lanes *last =
        groups->size ? (struct clc_lanes *)(groups->data + groups->size) - 1 : NULL;
    const struct clc_tolerance *a = &group.tolerance, *b = last ? &last->tolerance : NULL;
    if (last && group.lane && !group.padding && last->ignore == group.ignore &&
        a->numeric == b->numeric && a->integers == b->integers && a->rtol == b->rtol &&
        a->atol == b->atol && a->ulp == b->ulp)
        last->lanes += group.lanes;
    else
        clc_buffer_append(groups, &group, sizeof group);
}

/* Lists a group for each lane that a rule can pick, one for the rest, and the padding after them.
 */
static void list_lanes(const struct clc_type *type, const struct clc_member *member,
                       const struct clc_tolerance *base, struct clc_buffer *groups)
{
    bool last = member + 1 == type->members + type->member_count;
    uint32_t end = last ? type->size : member[1].offset;
    uint32_t lanes = (last ? type->scalars : member[1].first) - member->first;
    for (uint32_t lane = 0; lane < lanes && lane <= CLC_MAX_LANES; lane++) {
        struct clc_lanes group = {*member, lane, lane < CLC_MAX_LANES ? 1 : lanes - lane, *base,
                                  .padding = lane >= member->count};
        clc_buffer_append(groups, &group, sizeof group);
    }
    uint32_t start = member->offset + lanes * member->size;
    if (start >= end)
        return;
    struct clc_lanes gap = {.member = {"(padding)", CLC_SCALAR_BYTE, start, end - start,
                                       member->first + lanes - 1, .size = 1},
                            .lanes = end - start,
                            .padding = true,
                            .gap = true};
    clc_buffer_append(groups, &gap, sizeof gap);
}

void clc_rules_divide(struct clc_rules *rules, const struct clc_tolerance *base,
                      const struct clc_aim *target, const struct clc_type *type,
                      struct clc_buffer *groups)
{
    struct clc_buffer lanes = {0};
    for (uint32_t i = 0; i < type->member_count; i++)
        list_lanes(type, &type->members[i], base, &lanes);
    struct clc_lanes *all = (struct clc_lanes *)lanes.data;
    size_t count = lanes.size / sizeof *all;
    struct clc_aim both = with_old_name(rules, target);
    for (size_t i = 0; rules && i < rules->count; i++) {
        const struct rule *rule = &rules->items[i];
        if (!picks_target(rule, &both))
            continue;
        rules->uses[i].divided = true;
        for (size_t p = 0; p < count; p++) {
            if (!picks_member(rule, &all[p].member) ||
                (rule->given[LANE] && (all[p].gap || !(rule->lanes >> all[p].lane & 1))))
                continue;
            rules->uses[i].picked = true;
            judge(rule, &all[p].tolerance, &all[p].ignore);
        }
    }
    clc_buffer_clear(groups);
    for (size_t p = 0; p < count; p++)
        add_group(groups, all[p]);
    groups->failed |= lanes.failed;
    clc_buffer_free(&lanes);
}

const char *clc_rules_kernel_name(struct clc_rules *rules, const char *name)
{
    /* From the last rule back, so that a kernel that was renamed twice finds its first name. */
    for (size_t i = rules ? rules->count : 0; i--;) {
        const struct rule *rule = &rules->items[i];
        if (rule->given[RENAMED] && names(rule->given[RENAMED], name)) {
            rules->uses[i].matched = true;
            name = rule->given[KERNEL]->text;
        }
    }
    return name;
}

bool clc_rules_optional(struct clc_rules *rules, const struct clc_launch_view *view)
{
    const char *old = clc_rules_kernel_name(rules, view->kernel.name);
    bool optional = false;
    for (size_t i = 0; rules && i < rules->count; i++) {
        const struct rule *rule = &rules->items[i];
        if (rule->given[OPTIONAL] &&
            (picks_launch(rule, view->kernel.name, view) || picks_launch(rule, old, view))) {
            rules->uses[i].matched = true;
            optional = rule->optional;
        }
    }
    return optional;
}

const char *clc_rules_next_warning(const struct clc_rules *rules, size_t *position)
{
    while (rules && *position < rules->count) {
        const struct rule_use *use = &rules->uses[*position];
        const struct rule *rule = &rules->items[(*position)++];
        if (!use->matched && !rule->optional)
            return clc_yaml_fail(rule->node, "this rule matches nothing that was compared; check "
                                             "its names and their case")
                .message;
        if (use->divided && !use->picked)
            return clc_yaml_fail(rule->node, "the type of what this rule matches has no such "
                                             "member or lane")
                .message;
        if (rule->other_type)
            return clc_yaml_fail(rule->given[TYPE],
                                 "%s is OpenCL's vector here; for NumPy's type, write %s",
                                 rule->type->name, rule->other_type)
                .message;
    }
    return NULL;
}
