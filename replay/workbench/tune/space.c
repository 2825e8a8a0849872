#include "replay/workbench/tune/space.h"

#include "base/source/text.h"

#include <inttypes.h>
#include <string.h>

#define MAX_CHOICES 4096
#define DIGITS "0123456789"

/* To the preprocessor, `yes` and `on` would be 0, and 010 would be 8. */
static const char *as_c(const struct clc_yaml *node)
{
    static const char *const words[][2] = {{"false", "true"}, {"no", "yes"}, {"off", "on"}};
    const char *text = node->text;
    for (size_t i = 0; !node->quoted && i < CLC_COUNT(words); i++) {
        if (strcasecmp(text, words[i][0]) == 0 || strcasecmp(text, words[i][1]) == 0)
            return strcasecmp(text, words[i][0]) == 0 ? "0" : "1";
    }
    while (text[0] == '0' && text[1] && !text[strspn(text, DIGITS)])
        text++;
    return text;
}

/* As in `1, 2, 4`, `1 2 4`, `1-8` or `1..8`. */
static bool means_several(const struct clc_yaml *node)
{
    const char *text = node->text;
    bool numbers = strspn(text, DIGITS) && !text[strspn(text, DIGITS " -.:;")];
    return !node->quoted &&
           (strchr(text, ',') || (numbers && (strpbrk(text, " -:;") || strstr(text, ".."))));
}

static clc_status load_choice(const struct clc_yaml *node, struct clc_choice *choice)
{
    CLC_TRY(clc_yaml_expect(node, CLC_YAML_SCALAR));
    if (means_several(node))
        return clc_yaml_fail(node,
                             "'%s' is not one value; write a list such as [1, 2, 4], or a range "
                             "such as {from: 1, to: 8}",
                             node->text);
    choice->text = as_c(node);
    if (clc_failed(
            clc_expression_evaluate(choice->text, NULL, 0, &choice->integer, &choice->is_integer)))
        choice->is_integer = false;
    return clc_ok();
}

static clc_status range_bound(const struct clc_yaml *range, const char *key, uint64_t *value)
{
    const struct clc_yaml *node = clc_yaml_get(range, key);
    if (node)
        CLC_TRY(clc_yaml_unsigned(node, value));
    if (node && *value > INT32_MAX)
        return clc_yaml_fail(node, "'%s' may be at most %d", key, INT32_MAX);
    return clc_ok();
}

static clc_status load_range(const struct clc_yaml *node, struct clc_arena *arena,
                             struct clc_axis *axis)
{
    CLC_TRY(clc_yaml_expect_keys(node, (const char *const[]){"from", "to", "step", "times", NULL}));
    uint64_t from = 0, to = 0, step = !clc_yaml_get(node, "times"), times = 1;
    CLC_TRY(range_bound(node, "from", &from));
    CLC_TRY(range_bound(node, "to", &to));
    CLC_TRY(range_bound(node, "step", &step));
    CLC_TRY(range_bound(node, "times", &times));
    if (!clc_yaml_get(node, "from") || !clc_yaml_get(node, "to") || from > to ||
        from * times + step <= from || times == 0)
        return clc_yaml_fail(node, "a range must rise, as in {from: 1, to: 8, step: 1} or "
                                   "{from: 1, to: 8, times: 2}");
    axis->rises = true;
    axis->choices = clc_arena_array(arena, MAX_CHOICES, sizeof *axis->choices);
    if (!axis->choices)
        return clc_no_memory();
    for (uint64_t value = from; value <= to; value = value * times + step) {
        if (axis->count == MAX_CHOICES)
            return clc_yaml_fail(node, "a range may have at most %d values", MAX_CHOICES);
        const char *text = clc_arena_printf(arena, "%" PRIu64, value);
        if (!text)
            return clc_no_memory();
        axis->choices[axis->count++] = (struct clc_choice){text, true, (int64_t)value};
    }
    return clc_ok();
}

static clc_status load_axis(const struct clc_yaml *node, struct clc_arena *arena,
                            struct clc_axis *axis)
{
    axis->name = node->key;
    if (!*node->key || clc_identifier_length(node->key) != strlen(node->key))
        return clc_yaml_fail(node, "'%s' is not a C identifier", node->key);
    if (node->kind == CLC_YAML_MAP)
        return load_range(node, arena, axis);
    bool single = node->kind == CLC_YAML_SCALAR;
    axis->count = single ? 1 : node->count;
    if (axis->count == 0)
        return clc_yaml_fail(node, "%s needs a list of values, such as [1, 2, 4]", node->key);
    axis->choices = clc_arena_array(arena, axis->count, sizeof *axis->choices);
    if (!axis->choices)
        return clc_no_memory();
    for (size_t i = 0; i < axis->count; i++)
        CLC_TRY(load_choice(single ? node : &node->items[i], &axis->choices[i]));
    return clc_ok();
}

/* A key with nothing after it counts as absent. */
static const struct clc_yaml *section(const struct clc_yaml *root, const char *key)
{
    const struct clc_yaml *node = clc_yaml_get(root, key);
    return node && node->kind != CLC_YAML_NULL ? node : NULL;
}

static clc_status load_axes(const struct clc_yaml *map, bool is_define, struct clc_arena *arena,
                            struct clc_space *space)
{
    if (!map)
        return clc_ok();
    CLC_TRY(clc_yaml_expect(map, CLC_YAML_MAP));
    for (const struct clc_yaml *node = map->items; node < map->items + map->count; node++) {
        for (size_t i = 0; i < space->axis_count; i++) {
            if (strcmp(space->axes[i].name, node->key) == 0)
                return clc_yaml_fail(node, "%s is both a define and a parameter", node->key);
        }
        if (space->axis_count == CLC_MAX_AXES)
            return clc_yaml_fail(node, "a space may have at most %d names", CLC_MAX_AXES);
        struct clc_axis *axis = &space->axes[space->axis_count++];
        axis->is_define = is_define;
        CLC_TRY(load_axis(node, arena, axis));
    }
    return clc_ok();
}

/* One expression stands for a list of one. */
static clc_status load_expressions(const struct clc_yaml *node, enum clc_yaml_kind kind,
                                   struct clc_arena *arena, const struct clc_yaml **out)
{
    *out = node;
    if (!node)
        return clc_ok();
    if (kind == CLC_YAML_LIST && node->kind == CLC_YAML_SCALAR) {
        struct clc_yaml list = *node;
        list.items = node;
        list.count = 1;
        *out = clc_arena_copy(arena, &list, sizeof list);
        return *out ? clc_ok() : clc_no_memory();
    }
    CLC_TRY(clc_yaml_expect(node, kind));
    for (size_t i = 0; i < node->count; i++)
        CLC_TRY(clc_yaml_expect(&node->items[i], CLC_YAML_SCALAR));
    return clc_ok();
}

clc_status clc_space_load(const char *path, struct clc_arena *arena, struct clc_space *space)
{
    static const char *const keys[] = {"defines", "parameters", "constraints", "local",
                                       "global",  "arguments",  NULL};
    *space = (struct clc_space){0};
    const struct clc_yaml *root;
    CLC_TRY(clc_yaml_load(path, arena, &root));
    CLC_TRY(clc_yaml_expect_keys(root, keys));
    CLC_TRY(load_axes(section(root, "defines"), true, arena, space));
    CLC_TRY(load_axes(section(root, "parameters"), false, arena, space));
    CLC_TRY(
        load_expressions(section(root, "constraints"), CLC_YAML_LIST, arena, &space->constraints));
    CLC_TRY(load_expressions(section(root, "local"), CLC_YAML_LIST, arena, &space->local));
    CLC_TRY(load_expressions(section(root, "global"), CLC_YAML_LIST, arena, &space->global));
    return load_expressions(section(root, "arguments"), CLC_YAML_MAP, arena, &space->arguments);
}
