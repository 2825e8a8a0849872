/* Reads a file of rules. */
#include "analysis/compare/rule.h"
#include "base/number.h"
#include "base/text/nearest.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>

#define MAX_RULES 10000
#define USES_SIZE (MAX_RULES * sizeof(struct rule_use))

static const char *const key_names[KEY_COUNT] = {
    "kernel",    "marker", "arg",     "member",   "lane",
    "rtol",      "atol",   "ulp",     "integers", "exact",
    "type",      "layout", "range",   "ignore",   "ignore_unwritten",
    "unordered", "count",  "renamed", "optional",
};

static clc_status unknown_key(const struct clc_yaml *item)
{
    struct clc_nearest nearest = {.typed = item->key};
    for (size_t key = 0; key < KEY_COUNT; key++)
        clc_nearest_offer(&nearest, key_names[key]);
    if (nearest.best)
        return clc_yaml_fail(item, "unknown key '%s'; did you mean '%s'?", item->key, nearest.best);
    clc_status status = clc_yaml_fail(item, "unknown key '%s'; a rule has", item->key);
    for (size_t key = 0; key < KEY_COUNT; key++)
        status.message = clc_message("%s%s %s", status.message, key ? "," : "", key_names[key]);
    return status;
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

static clc_status expect_words(const struct clc_yaml *node)
{
    size_t count;
    const struct clc_yaml *word = rule_words(node, &count);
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
    const struct clc_yaml *word = rule_words(node, &count);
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
    if (!clc_type_read(name->text, rule->type, &rule->other_type))
        return clc_yaml_fail(name,
                             "'%s' is not a type such as float, int4, float64 or byte; describe a "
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

static clc_status read_launches(struct rule *rule, struct clc_arena *arena)
{
    size_t count;
    const struct clc_yaml *word = rule_words(rule->given[KERNEL], &count);
    if (!(rule->launches = clc_arena_array(arena, count + 1, sizeof(void *))))
        return clc_no_memory();
    for (size_t i = 0; i < count; i++) {
        /* The signature of a C++ function is only a name, whatever it holds. */
        if (strpbrk(word[i].text, "(<"))
            continue;
        clc_status status = clc_selector_parse(word[i].text, &rule->launches[i]);
        if (clc_failed(status))
            return clc_yaml_fail(&word[i], "%s", status.message);
    }
    return clc_ok();
}

static clc_status read_lanes(struct rule *rule)
{
    static const char letters[] = "xyzw";
    size_t count;
    const struct clc_yaml *word = rule_words(rule->given[LANE], &count);
    for (size_t i = 0; i < count; i++) {
        const char *text = word[i].text;
        struct clc_range range = {0};
        if (*text && !text[strspn(text, letters)]) {
            for (; *text; text++)
                rule->lanes |= 1u << (strchr(letters, *text) - letters);
            continue;
        }
        if (clc_failed(read_range(&word[i], &range)) || range.last >= CLC_MAX_LANES)
            return clc_yaml_fail(&word[i], "a lane is x, y, z, w or a number below %d",
                                 CLC_MAX_LANES);
        rule->lanes |= (2u << range.last) - (1u << range.first);
    }
    return clc_ok();
}

static clc_status read_counter(struct rule *rule, struct clc_arena *arena)
{
    const struct clc_yaml *node = rule->given[COUNT];
    size_t length = strcspn(node->text, "[");
    const char *at = node->text + length;
    if (!length ||
        (*at++ && (!clc_take_decimal(&at, &rule->counter.index) || strcmp(at, "]") != 0)))
        return clc_yaml_fail(node, "a count is the argument that holds it, such as n or sizes[2]");
    if (!rule->given[ARG])
        return clc_yaml_fail(node, "a rule with a count needs 'arg', which names the list");
    rule->counter.node = node;
    rule->counter.argument = clc_arena_copy(arena, node->text, length);
    return rule->counter.argument ? clc_ok() : clc_no_memory();
}

static clc_status check_together(const struct rule *rule)
{
    const struct clc_yaml *const *given = rule->given, *kernel = given[KERNEL];
    if (given[RANGE] && (given[MEMBER] || given[LANE]))
        return clc_yaml_fail(given[RANGE], "a range is of the whole argument, and cannot go with "
                                           "a member or a lane");
    if (given[RENAMED] && (!kernel || kernel->kind != CLC_YAML_SCALAR || given[MARKER] ||
                           strpbrk(kernel->text, "*?#")))
        return clc_yaml_fail(given[RENAMED], "'renamed' gives a new name, and needs the one old "
                                             "name in 'kernel', and no marker");
    if (given[OPTIONAL] && !kernel && !given[MARKER])
        return clc_yaml_fail(given[OPTIONAL], "'optional' needs a kernel or a marker");
    for (size_t key = RTOL; key < KEY_COUNT; key++)
        if (given[key])
            return clc_ok();
    return clc_yaml_fail(rule->node, "this rule does nothing; give it a tolerance, a type, a "
                                     "range or 'ignore: true'");
}

static clc_status read_rule(struct rule *rule, struct clc_arena *arena)
{
    CLC_TRY(sort_keys(rule));
    for (size_t key = KERNEL; key < RTOL; key++)
        CLC_TRY(expect_words(rule->given[key]));
    CLC_TRY(expect_words(rule->given[RENAMED]));
    CLC_TRY(read_launches(rule, arena));
    CLC_TRY(read_lanes(rule));
    CLC_TRY(read_tolerance(rule));
    CLC_TRY(read_type(rule, arena));
    CLC_TRY(read_flag(rule->given[IGNORE], &rule->ignore));
    CLC_TRY(read_flag(rule->given[IGNORE_UNWRITTEN], &rule->ignore_unwritten));
    CLC_TRY(read_flag(rule->given[UNORDERED], &rule->unordered));
    CLC_TRY(read_flag(rule->given[OPTIONAL], &rule->optional));
    if (rule->given[RANGE])
        CLC_TRY(read_range(rule->given[RANGE], &rule->range));
    if (rule->given[COUNT])
        CLC_TRY(read_counter(rule, arena));
    return check_together(rule);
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

    void *uses = mmap(NULL, USES_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (uses == MAP_FAILED)
        return clc_no_memory();
    rules->uses = uses;
    rules->list = list;

    size_t ignored_ranges = 0;
    while (rules->count < list->count) {
        struct rule *rule = &rules->items[rules->count];
        rule->node = &list->items[rules->count++];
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
    if (!rules)
        return;
    for (size_t i = 0, count; i < rules->count; i++) {
        rule_words(rules->items[i].given[KERNEL], &count);
        while (rules->items[i].launches && count--)
            clc_selector_free(rules->items[i].launches[count]);
    }
    if (rules->uses)
        munmap(rules->uses, USES_SIZE);
    clc_arena_free(&rules->arena);
    free(rules);
}

const struct clc_yaml *clc_rules_written(const struct clc_rules *rules)
{
    return rules ? rules->list : NULL;
}

struct clc_owner clc_owner_of(const struct clc_launch_view *view, int argument, const char *name)
{
    return (struct clc_owner){
        view, view->kernel.name,
        argument < 0 ? name : clc_launch_parameter(view, (size_t)argument)->name, argument};
}
