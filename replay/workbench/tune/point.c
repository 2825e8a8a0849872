#include "replay/workbench/tune/point.h"

#include "analysis/clang/types.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool is_variable(const struct clc_axis *axis)
{
    for (size_t i = 0; i < axis->count; i++) {
        if (!axis->choices[i].is_integer)
            return false;
    }
    return true;
}

static void add_variable(struct clc_point *point, const char *name, uint64_t value)
{
    point->variables[point->variable_count++] = (struct clc_variable){name, (int64_t)value, 0};
}

static void add_launch_variables(struct clc_point *point, struct clc_reader *reader)
{
    static const char *const global_names[] = {"global_x", "global_y", "global_z"};
    static const char *const local_names[] = {"local_x", "local_y", "local_z"};
    for (size_t i = 0; i < 3; i++) {
        add_variable(point, global_names[i], point->start.global[i]);
        if (point->start.local[0])
            add_variable(point, local_names[i], point->start.local[i]);
    }
    struct clc_types types = {0};
    for (size_t i = 0; i < point->view->launch.argument_count; i++) {
        const struct clc_argument *argument = &point->view->launch.arguments[i];
        const char *name = clc_launch_parameter(point->view, i)->name;
        if (argument->kind != CLC_ARGUMENT_VALUE || !*name)
            continue;
        struct clc_type type;
        clc_argument_type(&types, reader, point->view, i, &type);
        if (type.scalars == 1 && type.size == argument->value.size &&
            clc_scalar_info(type.members[0].scalar)->class == CLC_CLASS_INTEGER)
            add_variable(point, name, clc_member_bits(&type.members[0], argument->value.data, 0));
    }
    clc_types_free(&types);
}

static size_t count_of(const struct clc_yaml *node)
{
    return node ? node->count : 0;
}

static clc_status check_dimensions(const struct clc_point *point, const struct clc_yaml *sizes)
{
    bool fits = sizes && sizes->count && sizes->count <= point->start.dimensions;
    for (size_t i = count_of(sizes); fits && i < 3; i++)
        fits = point->start.global[i] == 1;
    if (!sizes || fits)
        return clc_ok();
    return clc_yaml_fail(sizes,
                         "'%s' takes one size for each dimension, and the launch has %" PRIu32
                         "; to try several sizes, give them a name under 'parameters'",
                         sizes->key, point->start.dimensions);
}

static clc_status check_argument(const struct clc_point *point, const struct clc_yaml *node)
{
    size_t index;
    clc_status status = clc_launch_find_argument(point->view, node->key, &index);
    if (clc_failed(status))
        return clc_yaml_fail(node, "%s", status.message);
    return clc_ok();
}

clc_status clc_point_open(struct clc_point *point, struct clc_reader *reader,
                          struct clc_arena *arena)
{
    const struct clc_space *space = point->space;
    CLC_TRY(check_dimensions(point, space->local));
    CLC_TRY(check_dimensions(point, space->global));
    for (size_t i = 0; i < count_of(space->arguments); i++)
        CLC_TRY(check_argument(point, &space->arguments->items[i]));
    point->arguments = clc_arena_array(arena, count_of(space->arguments) + 1, sizeof(int64_t));
    point->variables =
        clc_arena_array(arena, space->axis_count + 2 * 3 + point->view->launch.argument_count,
                        sizeof *point->variables);
    if (!point->arguments || !point->variables)
        return clc_no_memory();
    point->variable_count = 0;
    for (size_t i = 0; i < space->axis_count; i++)
        point->of_axis[i] =
            is_variable(&space->axes[i]) ? &point->variables[point->variable_count++] : NULL;
    add_launch_variables(point, reader);
    return clc_point_move(point, (const uint32_t[CLC_MAX_AXES]){0});
}

static clc_status evaluate(struct clc_point *point, const struct clc_yaml *node, int64_t *value)
{
    bool defined;
    clc_status status = clc_expression_evaluate(node->text, point->variables, point->variable_count,
                                                value, &defined);
    if (clc_failed(status))
        return clc_yaml_fail(node, "in '%s': %s", node->text, status.message);
    point->allowed &= defined;
    return clc_ok();
}

static clc_status evaluate_sizes(struct clc_point *point, const struct clc_yaml *list,
                                 uint64_t sizes[3])
{
    for (size_t i = 0; list && i < 3; i++) {
        int64_t value = 1;
        if (i < list->count)
            CLC_TRY(evaluate(point, &list->items[i], &value));
        point->allowed &= value > 0;
        sizes[i] = (uint64_t)value;
    }
    return clc_ok();
}

void clc_point_narrow(struct clc_point *point, size_t axis, size_t first, size_t count)
{
    const struct clc_axis *own = &point->space->axes[axis];
    const struct clc_choice *choices = point->choices[axis] = &own->choices[first];
    int64_t low = choices->integer, high = low;
    for (size_t i = own->rises ? count - 1 : 1; i < count; i++) {
        low = choices[i].integer < low ? choices[i].integer : low;
        high = choices[i].integer > high ? choices[i].integer : high;
    }
    if (point->of_axis[axis])
        *point->of_axis[axis] =
            (struct clc_variable){own->name, low, (uint64_t)high - (uint64_t)low};
}

bool clc_point_may_be_allowed(const struct clc_point *point)
{
    const struct clc_yaml *constraints = point->space->constraints;
    for (size_t i = 0; i < count_of(constraints); i++)
        if (!clc_expression_may_hold(constraints->items[i].text, point->variables,
                                     point->variable_count))
            return false;
    return true;
}

clc_status clc_point_move(struct clc_point *point, const uint32_t *picks)
{
    const struct clc_space *space = point->space;
    for (size_t i = 0; i < space->axis_count; i++)
        clc_point_narrow(point, i, picks[i], 1);
    point->allowed = true;
    point->ranges = point->start;
    for (size_t i = 0; i < count_of(space->constraints); i++) {
        int64_t holds = 0;
        CLC_TRY(evaluate(point, &space->constraints->items[i], &holds));
        point->allowed &= holds != 0;
    }
    for (size_t i = 0; i < count_of(space->arguments); i++)
        CLC_TRY(evaluate(point, &space->arguments->items[i], &point->arguments[i]));
    CLC_TRY(evaluate_sizes(point, space->global, point->ranges.global));
    return evaluate_sizes(point, space->local, point->ranges.local);
}

/* A list of words that is still growing. */
struct words {
    const char **items;
    size_t count;
    bool failed;
};

static struct words extend(struct clc_words base, size_t more, struct clc_arena *arena)
{
    struct words words = {.items = clc_arena_array(arena, base.count + more + 1, sizeof(char *))};
    words.failed = !words.items;
    for (; words.items && words.count < base.count; words.count++)
        words.items[words.count] = base.items[words.count];
    return words;
}

static void add_word(struct words *words, const char *word)
{
    words->failed |= !word;
    if (!words->failed)
        words->items[words->count++] = word;
}

static bool sets_argument(const struct words *words, const struct clc_launch_view *view,
                          size_t index, struct clc_arena *arena)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *name = clc_arena_copy(arena, words->items[i], strcspn(words->items[i], "="));
        size_t found;
        if (name && !clc_failed(clc_launch_find_argument(view, name, &found)) && found == index)
            return true;
    }
    return false;
}

/* The app sized its local memory for its own work-groups. Growing it with every dimension that
 * grows is enough for a tile with a border too. */
static void grow_local_memory(const struct clc_point *point, const uint64_t local[3],
                              struct clc_arena *arena, struct words *words)
{
    const struct clc_launch *launch = &point->view->launch;
    double factor = 1;
    for (uint32_t i = 0; launch->local[0] && i < launch->dimensions; i++)
        factor *= fmax(1, (double)local[i] / (double)launch->local[i]);
    for (size_t i = 0; factor > 1 && i < launch->argument_count; i++) {
        const struct clc_argument *argument = &launch->arguments[i];
        if (argument->kind == CLC_ARGUMENT_LOCAL && !sets_argument(words, point->view, i, arena))
            add_word(words,
                     clc_arena_printf(arena, "%zu=%.0f", i, ceil((double)argument->size * factor)));
    }
}

static const char *sizes_text(const uint64_t sizes[3], uint32_t dimensions, struct clc_arena *arena)
{
    const char *text = sizes[0] ? clc_arena_printf(arena, "%" PRIu64, sizes[0]) : "auto";
    for (uint32_t i = 1; text && sizes[0] && i < dimensions; i++)
        text = clc_arena_printf(arena, "%s,%" PRIu64, text, sizes[i]);
    return text;
}

clc_status clc_point_edits(const struct clc_point *point, const uint64_t local[3],
                           struct clc_arena *arena, struct clc_edits *edits)
{
    const struct clc_space *space = point->space;
    *edits = *point->base;
    struct words defines =
        extend((struct clc_words){edits->program.defines, edits->program.define_count},
               space->axis_count, arena);
    for (size_t i = 0; i < space->axis_count; i++) {
        if (space->axes[i].is_define)
            add_word(&defines, clc_arena_printf(arena, "%s=%s", space->axes[i].name,
                                                point->choices[i]->text));
    }
    struct words arguments = extend(
        edits->arguments, count_of(space->arguments) + point->view->launch.argument_count, arena);
    for (size_t i = 0; i < count_of(space->arguments); i++)
        add_word(&arguments, clc_arena_printf(arena, "%s=%" PRId64, space->arguments->items[i].key,
                                              point->arguments[i]));
    if (local)
        grow_local_memory(point, local, arena, &arguments);
    edits->program.defines = defines.items;
    edits->program.define_count = defines.count;
    edits->arguments = (struct clc_words){arguments.items, arguments.count};

    uint32_t dimensions = point->start.dimensions;
    if (defines.failed || arguments.failed ||
        (local && !(edits->local = sizes_text(local, dimensions, arena))) ||
        (space->global && !(edits->global = sizes_text(point->ranges.global, dimensions, arena))))
        return clc_no_memory();
    return clc_ok();
}
