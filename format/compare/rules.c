#include "format/compare/rules.h"

#include "format/compare/source/declarations.h"
#include "format/text/nearest.h"
#include "format/yaml/load.h"

#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define MAX_RULES 10000

enum key {
    KERNEL,
    ARG,
    RTOL,
    ATOL,
    ULP,
    INTEGERS,
    EXACT,
    TYPE,
    LAYOUT,
    RANGE,
    IGNORE,
    KEY_COUNT
};

static const char *const key_names[KEY_COUNT] = {
    "kernel", "arg",  "rtol",   "atol",  "ulp",    "integers",
    "exact",  "type", "layout", "range", "ignore",
};

struct rule {
    const struct clc_yaml *node, *given[KEY_COUNT];
    struct clc_tolerance tolerance;
    struct clc_type *type;
    struct clc_range range;
    bool exact, ignore, used;
};

struct clc_rules {
    struct clc_arena arena;
    struct rule *items;
    size_t count;
};

static clc_status unknown_key(const struct clc_yaml *item)
{
    struct clc_nearest nearest = {.typed = item->key};
    for (size_t key = 0; key < KEY_COUNT; key++)
        clc_nearest_offer(&nearest, key_names[key]);
    if (nearest.best)
        return clc_yaml_fail(item, "unknown key '%s'; did you mean '%s'?", item->key, nearest.best);
    return clc_yaml_fail(item,
                         "unknown key '%s'; a rule has kernel, arg, rtol, atol, ulp, integers, "
                         "exact, type, layout, range and ignore",
                         item->key);
}

static clc_status sort_keys(struct rule *rule)
{
    CLC_TRY(clc_yaml_expect(rule->node, CLC_YAML_MAP));
    for (size_t i = 0; i < rule->node->count; i++) {
        const struct clc_yaml *item = &rule->node->items[i];
        size_t key = 0;
        while (key < KEY_COUNT && strcasecmp(item->key, key_names[key]) != 0)
            key++;
        if (key == KEY_COUNT)
            return unknown_key(item);
        if (rule->given[key])
            return clc_yaml_fail(item, "'%s' is given twice", key_names[key]);
        rule->given[key] = item;
    }
    return clc_ok();
}

/* Where a list is allowed, one word stands for a list of one. */
static const struct clc_yaml *words(const struct clc_yaml *node, size_t *count)
{
    *count = !node ? 0 : node->kind == CLC_YAML_LIST ? node->count : 1;
    return node && node->kind == CLC_YAML_LIST ? node->items : node;
}

static clc_status expect_words(const struct clc_yaml *node)
{
    size_t count;
    const struct clc_yaml *word = words(node, &count);
    for (size_t i = 0; i < count; i++)
        CLC_TRY(clc_yaml_expect(&word[i], CLC_YAML_SCALAR));
    return clc_ok();
}

static clc_status read_bound(const struct clc_yaml *node, double *bound)
{
    if (!node)
        return clc_ok();
    CLC_TRY(clc_yaml_double(node, bound));
    if (!isfinite(*bound) || *bound < 0)
        return clc_yaml_fail(node, "%s must be a finite number, 0 or more", node->key);
    return clc_ok();
}

static clc_status read_flag(const struct clc_yaml *node, bool *flag)
{
    return node ? clc_yaml_bool(node, flag) : clc_ok();
}

static clc_status read_tolerance(struct rule *rule)
{
    const struct clc_yaml *const *given = rule->given;
    rule->tolerance.numeric = given[RTOL] || given[ATOL] || given[ULP];
    CLC_TRY(read_bound(given[RTOL], &rule->tolerance.rtol));
    CLC_TRY(read_bound(given[ATOL], &rule->tolerance.atol));
    if (given[ULP])
        CLC_TRY(clc_yaml_unsigned(given[ULP], &rule->tolerance.ulp));
    CLC_TRY(read_flag(given[INTEGERS], &rule->tolerance.integers));
    CLC_TRY(read_flag(given[EXACT], &rule->exact));
    if (rule->exact && rule->tolerance.numeric)
        return clc_yaml_fail(given[EXACT], "a rule cannot be exact and have a tolerance");
    return clc_ok();
}

static clc_status read_layout(const struct clc_yaml *node, struct clc_type *type)
{
    size_t count;
    const struct clc_yaml *word = words(node, &count);
    CLC_TRY(expect_words(node));
    for (size_t i = 0; i < count; i++)
        if (!clc_type_add_declared(type, word[i].text))
            return clc_yaml_fail(&word[i],
                                 "cannot read the member '%s'; write it as in OpenCL C, such as "
                                 "'float3 position' (at most %d members and %d bytes)",
                                 word[i].text, CLC_MAX_MEMBERS, CLC_MAX_ITEM_SIZE);
    return clc_type_end(type, "struct") ? clc_ok() : clc_yaml_fail(node, "the layout is empty");
}

static clc_status read_type(struct rule *rule, struct clc_arena *arena)
{
    const struct clc_yaml *name = rule->given[TYPE], *layout = rule->given[LAYOUT];
    if (!name && !layout)
        return clc_ok();
    if (name && layout)
        return clc_yaml_fail(layout, "a rule has a type or a layout, not both");
    if (!(rule->type = clc_arena_array(arena, 1, sizeof *rule->type)))
        return clc_no_memory();
    if (layout)
        return read_layout(layout, rule->type);

    CLC_TRY(clc_yaml_expect(name, CLC_YAML_SCALAR));
    char lower[32] = "";
    for (size_t i = 0; name->text[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)name->text[i]);
    if (!clc_type_parse(lower, rule->type))
        return clc_yaml_fail(name,
                             "'%s' is not a type such as float, int4, half or byte; describe a "
                             "struct with 'layout'",
                             name->text);
    return clc_ok();
}

static bool take_index(const char **text, int64_t *index)
{
    char *end;
    *text += strspn(*text, " ");
    if (!isdigit((unsigned char)**text))
        return false;
    *index = strtoll(*text, &end, 10);
    *text = end + strspn(end, " ");
    return true;
}

static clc_status read_range(const struct clc_yaml *node, struct clc_range *range)
{
    const char *at = node->text;
    bool valid = take_index(&at, &range->first);
    range->last = range->first;
    if (valid && *at == '-') {
        at++;
        if (!take_index(&at, &range->last))
            range->last = INT64_MAX;
    }
    if (!valid || *at || range->last < range->first)
        return clc_yaml_fail(node, "a range is one index, FIRST-LAST or FIRST-, such as 0-99");
    return clc_ok();
}

static clc_status read_rule(struct rule *rule, struct clc_arena *arena)
{
    CLC_TRY(sort_keys(rule));
    CLC_TRY(expect_words(rule->given[KERNEL]));
    CLC_TRY(expect_words(rule->given[ARG]));
    CLC_TRY(read_tolerance(rule));
    CLC_TRY(read_type(rule, arena));
    CLC_TRY(read_flag(rule->given[IGNORE], &rule->ignore));
    if (rule->given[RANGE])
        CLC_TRY(read_range(rule->given[RANGE], &rule->range));
    for (size_t key = RTOL; key < KEY_COUNT; key++)
        if (rule->given[key])
            return clc_ok();
    return clc_yaml_fail(rule->node, "this rule does nothing; give it a tolerance, a type, a "
                                     "range or 'ignore: true'");
}

static clc_status read_rules(const char *path, struct clc_rules *rules)
{
    const struct clc_yaml *root;
    CLC_TRY(clc_yaml_load(path, &rules->arena, &root));
    const struct clc_yaml *list = root;
    for (size_t i = 0; root->kind == CLC_YAML_MAP && i < root->count; i++) {
        list = &root->items[i];
        if (i > 0 || strcasecmp(list->key, "rules") != 0)
            return clc_yaml_fail(list, "unknown key '%s'; the file holds one list, under 'rules:'",
                                 list->key);
    }
    if (list->kind == CLC_YAML_NULL)
        return clc_ok();
    CLC_TRY(clc_yaml_expect(list, CLC_YAML_LIST));
    if (list->count > MAX_RULES)
        return clc_yaml_fail(list, "there are more than %d rules", MAX_RULES);
    if (!(rules->items = clc_arena_array(&rules->arena, list->count + 1, sizeof *rules->items)))
        return clc_no_memory();

    size_t ignored_ranges = 0;
    for (; rules->count < list->count; rules->count++) {
        struct rule *rule = &rules->items[rules->count];
        rule->node = &list->items[rules->count];
        CLC_TRY(read_rule(rule, &rules->arena));
        if (rule->ignore && rule->given[RANGE] && ++ignored_ranges > CLC_MAX_IGNORED_RANGES)
            return clc_yaml_fail(rule->node, "more than %d rules ignore a range",
                                 CLC_MAX_IGNORED_RANGES);
    }
    return clc_ok();
}

clc_status clc_rules_load(const char *path, struct clc_rules **rules)
{
    if (!(*rules = calloc(1, sizeof **rules)))
        return clc_no_memory();
    clc_status status = read_rules(path, *rules);
    if (clc_failed(status)) {
        clc_rules_free(*rules);
        *rules = NULL;
    }
    return status;
}

void clc_rules_free(struct clc_rules *rules)
{
    if (rules)
        clc_arena_free(&rules->arena);
    free(rules);
}

static bool matches(const struct clc_yaml *patterns, const char *name, const char *index)
{
    size_t count;
    const struct clc_yaml *pattern = words(patterns, &count);
    for (size_t i = 0; i < count; i++)
        if (strcmp(pattern[i].text, name) == 0 || fnmatch(pattern[i].text, name, 0) == 0 ||
            (*index && strcmp(pattern[i].text, index) == 0))
            return true;
    return !patterns;
}

static void apply(const struct rule *rule, struct clc_policy *policy)
{
    if (rule->tolerance.numeric || rule->exact)
        policy->tolerance = rule->tolerance;
    else if (rule->given[INTEGERS])
        policy->tolerance.integers = rule->tolerance.integers;
    if (rule->type)
        policy->type = rule->type;
    if (rule->given[RANGE] && rule->ignore) {
        policy->ignored[policy->ignored_count++] = rule->range;
        return;
    }
    if (rule->given[RANGE])
        policy->range = rule->range;
    if (rule->given[IGNORE])
        policy->ignore = rule->ignore;
}

void clc_rules_apply(struct clc_rules *rules, const struct clc_tolerance *base, const char *kernel,
                     int index, const char *name, struct clc_policy *policy)
{
    *policy = (struct clc_policy){.tolerance = *base, .range = {INT64_MIN, INT64_MAX}};
    char number[16] = "";
    if (rules && index >= 0)
        snprintf(number, sizeof number, "%d", index);
    for (size_t i = 0; rules && i < rules->count; i++) {
        struct rule *rule = &rules->items[i];
        if (matches(rule->given[KERNEL], kernel, "") && matches(rule->given[ARG], name, number)) {
            rule->used = true;
            apply(rule, policy);
        }
    }
}

const char *clc_rules_next_unused(const struct clc_rules *rules, size_t *position)
{
    while (rules && *position < rules->count) {
        const struct rule *rule = &rules->items[(*position)++];
        if (!rule->used)
            return clc_yaml_fail(rule->node, "this rule matches nothing that was compared; check "
                                             "its names and their case")
                .message;
    }
    return NULL;
}
