/* Builds a function of the model from its YAML. */
#include "format/api/generator/load.h"

#include <stdlib.h>
#include <string.h>

static const char *const enqueue_fields[ENQUEUE_FIELDS] = {
    "queue", "wait_count", "wait_list", "event", "blocking", "source", "target", "size"};

/* The key that gives a role, and the C type of such a parameter. */
static const struct {
    const char *role, *spelling;
} roles[] = {
    {"in", "%s const *"},         {"out", "%s *"},
    {"errcode", "%s *"},          {"properties", "%s const *"},
    {"bytes", "const void *"},    {"argument", "const void *"},
    {"content", "const void *"},  {"setting", "const void *"},
    {"sources", "const char **"}, {"binaries", "const unsigned char **"},
    {"info", "void *"},           {"copy", "%s const *"},
};

int parameter_index(const struct function *function, const char *name)
{
    for (size_t i = 0; name && i < function->parameter_count; i++)
        if (strcmp(function->parameters[i].name, name) == 0)
            return (int)i;
    return -1;
}

static clc_status load_role(const struct api *api, const struct clc_yaml *node,
                            struct parameter *parameter)
{
    CLC_TRY(EXPECT_KEYS(node, "in", "out", "errcode", "properties", "bytes", "argument", "content",
                        "setting", "sources", "binaries", "info", "count", "written", "lengths",
                        "selector", "always", "as", "copy", "less"));
    size_t role = 0;
    while (role < CLC_COUNT(roles) && !text_of(node, roles[role].role))
        role++;
    if (role == CLC_COUNT(roles))
        return fail(node, "no role in", node->key);
    parameter->role = roles[role].role;

    /* A role's value is its type where the pointer has one, and else its count. */
    const struct clc_yaml *value = child(node, parameter->role);
    const char *count = strcmp(value->text, "typed") == 0 ? NULL : value->text;
    parameter->spelling = roles[role].spelling;
    if (strchr(parameter->spelling, '%')) {
        CLC_TRY(use_type(api, value, &parameter->type));
        parameter->spelling =
            clc_arena_printf(&generator_arena, roles[role].spelling, parameter->type->spelling);
        count = text_of(node, "count");
    }
    if (text_of(node, "as"))
        parameter->spelling = text_of(node, "as");
    parameter->fixed = count ? (unsigned)strtoul(count, NULL, 10) : 0;
    parameter->count = parameter->fixed ? NULL : count;
    parameter->written = text_of(node, "written");
    parameter->lengths = text_of(node, "lengths");
    parameter->selector = text_of(node, "selector");
    parameter->always = text_of(node, "always") != NULL;
    parameter->less = (unsigned)strtoul(child(node, "less")->text, NULL, 10);
    parameter->is_copied = text_of(node, "copy") != NULL;
    parameter->role = parameter->is_copied ? "in" : parameter->role;
    return clc_ok();
}

static clc_status load_parameters(const struct api *api, const struct clc_yaml *list,
                                  struct function *function)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct clc_yaml *entry = &list->items[i];
        if (*entry->text) {
            if (!child(api->groups, entry->text)->count)
                return fail(entry, "unknown group", entry->text);
            CLC_TRY(load_parameters(api, child(api->groups, entry->text), function));
            continue;
        }
        if (entry->count != 1 || function->parameter_count == CLC_API_MAX_PARAMETERS)
            return fail(entry, "too many parameters, or a malformed one, in", function->name);
        const struct clc_yaml *node = entry->items;
        struct parameter *parameter = &function->parameters[function->parameter_count++];
        *parameter = (struct parameter){.name = node->key, .role = "value"};
        if (!*node->text) {
            CLC_TRY(load_role(api, node, parameter));
            continue;
        }
        parameter->type = api_type(api, node->text);
        if (!parameter->type)
            return fail(node, "unknown type", node->text);
        parameter->spelling = parameter->type->spelling;
    }
    return clc_ok();
}

static clc_status check_references(const struct clc_yaml *node, const struct function *function)
{
    for (size_t i = 0; i < function->parameter_count; i++) {
        const struct parameter *p = &function->parameters[i];
        const char *names[] = {p->count, p->written, p->lengths, p->selector};
        for (size_t j = 0; j < CLC_COUNT(names); j++)
            if (names[j] && parameter_index(function, names[j]) < 0)
                return fail(node, "unknown parameter", names[j]);
    }
    return clc_ok();
}

static clc_status load_enqueue(const struct api *api, const struct clc_yaml *node,
                               struct function *function)
{
    if (node->count)
        CLC_TRY(EXPECT_KEYS(node, "kind", "queue", "wait_count", "wait_list", "event", "blocking",
                            "source", "target", "size"));
    function->enqueue_kind = *node->text ? node->text : text_of(node, "kind");
    for (size_t i = 0; i < ENQUEUE_FIELDS; i++) {
        const char *given = text_of(node, enqueue_fields[i]);
        const char *name = given ? given : text_of(api->enqueue_defaults, enqueue_fields[i]);
        function->enqueue[i] = parameter_index(function, name);
        if (given && function->enqueue[i] < 0)
            return fail(node, "unknown parameter", given);
    }
    return clc_ok();
}

static clc_status add_function(struct api *api, const struct clc_yaml *node, unsigned past_id,
                               struct function **added)
{
    const char *id = text_of(node, "id");
    unsigned number = id ? (unsigned)strtoul(id, NULL, 10) + past_id : 0;
    for (size_t i = 0; i < api->function_count; i++)
        if (api->functions[i].number == number)
            return fail(node, "this id is taken by", api->functions[i].symbol);
    if (number == 0 || number >= MAX_FUNCTIONS)
        return fail(node, "a missing or too large id in", node->key);
    *added = &api->functions[api->function_count++];
    (*added)->number = number;
    return clc_ok();
}

static clc_status load_older(struct api *api, const struct clc_yaml *node,
                             struct function *function)
{
    CLC_TRY(EXPECT_KEYS(node, "id", "since", "before", "extension", "takes", "without"));
    const char *since = text_of(node, "since"), *without = text_of(node, "without");
    const struct clc_yaml *before = child(node, "before");
    struct function *older;
    CLC_TRY(add_function(api, node, 0, &older));
    older->name = function->name;
    older->returns = function->returns;
    older->extension = text_of(node, "extension");
    if (!since || before->count != 3 || !older->extension)
        return fail(node, "'since', 'before' and 'extension' are needed in", function->name);
    older->symbol = clc_arena_printf(&generator_arena, "%s_%s", function->name, since);
    for (size_t i = 0; i < 3; i++)
        older->before = older->before << (i == 2 ? 12 : 10) |
                        (unsigned)strtoul(before->items[i].text, NULL, 10);
    for (size_t i = 0; without && i < function->parameter_count; i++)
        if (strcmp(function->parameters[i].name, without) != 0)
            older->parameters[older->parameter_count++] = function->parameters[i];
    function->older = older;
    CLC_TRY(load_parameters(api, child(node, "takes"), older));
    return check_references(node, older);
}

static clc_status load_twin(struct api *api, const struct clc_yaml *node,
                            const struct function *function)
{
    struct function *twin;
    CLC_TRY(add_function(api, node, 1, &twin));
    *twin = *function;
    twin->number++;
    twin->symbol = twin->name =
        clc_arena_printf(&generator_arena, "%s%s", function->name, text_of(node, "twin"));
    return twin->name ? clc_ok() : clc_no_memory();
}

clc_status load_function(struct api *api, const struct clc_yaml *node)
{
    CLC_TRY(
        EXPECT_KEYS(node, "id", "loader", "returns", "takes", "enqueue", "older", "twin", "does"));
    struct function *function;
    CLC_TRY(add_function(api, node, 0, &function));
    function->symbol = function->name = node->key;
    function->does = text_of(node, "does");
    function->loader = text_of(node, "loader") ? text_of(node, "loader") : api->loader;
    const struct clc_yaml *returns = child(node, "returns");
    if (!*returns->text)
        function->returns = api->status;
    else if (strcmp(returns->text, "nothing") != 0)
        CLC_TRY(use_type(api, returns, &function->returns));
    CLC_TRY(load_parameters(api, child(node, "takes"), function));
    CLC_TRY(check_references(node, function));
    CLC_TRY(load_enqueue(api, child(node, "enqueue"), function));
    if (text_of(node, "twin"))
        CLC_TRY(load_twin(api, node, function));
    const struct clc_yaml *older = child(node, "older");
    return older->count ? load_older(api, older, function) : clc_ok();
}
