/* Builds the model from YAML. format/api/README.md describes the language. */
#include "format/api/generator/model.h"
#include "format/api/generator/node.h"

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
    {"info", "void *"},
};

/* What the first file says for all of them. */
static struct node groups, enqueue_defaults;

const struct type *api_type(const struct api *api, const char *name)
{
    for (size_t i = 0; name && i < api->type_count; i++)
        if (strcmp(api->types[i].name, name) == 0)
            return &api->types[i];
    return NULL;
}

int parameter_index(const struct function *function, const char *name)
{
    for (size_t i = 0; name && i < function->parameter_count; i++)
        if (strcmp(function->parameters[i].name, name) == 0)
            return (int)i;
    return -1;
}

static clc_status use_type(const struct api *api, const struct node *name, const struct type **type)
{
    *type = api_type(api, name->text);
    return *type ? clc_ok() : node_fail(name, "unknown type", name->text);
}

/* Adds the entries of a list, or the pairs of a mapping, to a type. */
static clc_status add_items(struct type *type, const struct node *list, struct item model)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct node *entry = &list->children[i];
        if (!entry->text || type->item_count == MAX_ITEMS)
            return node_fail(entry, "too many items, or one that is not a name, in", type->name);
        struct item *item = &type->items[type->item_count++];
        *item = model;
        item->name = entry->key ? entry->key : entry->text;
        if (entry->key)
            item->type = entry->text;
    }
    return clc_ok();
}

static clc_status load_type(struct api *api, const struct node *node)
{
    CLC_TRY(node_check_keys(node, "is as prefix values typed members takes"));
    if (api->type_count == MAX_TYPES || api_type(api, node->key))
        return node_fail(node, "too many types, or a second", node->key);
    struct type *type = &api->types[api->type_count++];
    const char *as = node_get(node, "as")->text, *prefix = node_get(node, "prefix")->text;
    type->name = node->key;
    type->class = node->text ? node->text : node_get(node, "is")->text;
    type->spelling = as ? as : node->key;
    type->items = clc_arena_array(&generator_arena, MAX_ITEMS, sizeof(struct item));
    if (!type->class || !type->items)
        return node_fail(node, "no 'is' in", node->key);

    struct item model = {.prefix = prefix ? prefix : ""};
    CLC_TRY(add_items(type, node_get(node, "values"), model));
    CLC_TRY(add_items(type, node_get(node, "members"), model));
    CLC_TRY(add_items(type, node_get(node, "takes"), model));
    const struct node *typed = node_get(node, "typed");
    for (size_t i = 0; i < typed->count; i++) {
        const char *key = typed->children[i].key;
        size_t length = strcspn(key, "[");
        model.type = clc_arena_copy(&generator_arena, key, length);
        model.many = key[length] != '\0';
        CLC_TRY(add_items(type, &typed->children[i], model));
    }
    for (size_t i = 0; i < type->item_count; i++) {
        const struct item *item = &type->items[i];
        const char *used = node_get(node, "takes")->count ? item->name : item->type;
        if (used && !api_type(api, used))
            return node_fail(node, "unknown type", used);
    }
    return clc_ok();
}

static clc_status load_role(const struct api *api, const struct node *node,
                            struct parameter *parameter)
{
    CLC_TRY(node_check_keys(node,
                            "in out errcode properties bytes argument content setting "
                            "sources binaries info count written lengths selector always as"));
    size_t role = 0;
    while (role < CLC_COUNT(roles) && !node_get(node, roles[role].role)->text)
        role++;
    if (role == CLC_COUNT(roles))
        return node_fail(node, "no role in", node->key);
    parameter->role = roles[role].role;

    /* A role's value is its type where the pointer has one, and else its count. */
    const struct node *value = node_get(node, parameter->role);
    const char *count = value->text;
    parameter->spelling = roles[role].spelling;
    if (strchr(parameter->spelling, '%')) {
        CLC_TRY(use_type(api, value, &parameter->type));
        parameter->spelling =
            clc_arena_printf(&generator_arena, roles[role].spelling, parameter->type->spelling);
        count = node_get(node, "count")->text;
    }
    if (node_get(node, "as")->text)
        parameter->spelling = node_get(node, "as")->text;
    parameter->fixed = count ? (unsigned)strtoul(count, NULL, 10) : 0;
    parameter->count = parameter->fixed ? NULL : count;
    parameter->written = node_get(node, "written")->text;
    parameter->lengths = node_get(node, "lengths")->text;
    parameter->selector = node_get(node, "selector")->text;
    parameter->always = node_get(node, "always")->text != NULL;
    return clc_ok();
}

static clc_status load_parameters(const struct api *api, const struct node *list,
                                  struct function *function)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct node *entry = &list->children[i];
        if (entry->text) {
            if (!node_get(&groups, entry->text)->count)
                return node_fail(entry, "unknown group", entry->text);
            CLC_TRY(load_parameters(api, node_get(&groups, entry->text), function));
            continue;
        }
        if (entry->count != 1 || function->parameter_count == CLC_API_MAX_PARAMETERS)
            return node_fail(entry, "too many parameters, or a malformed one, in", function->name);
        const struct node *node = entry->children;
        struct parameter *parameter = &function->parameters[function->parameter_count++];
        *parameter = (struct parameter){.name = node->key, .role = "value"};
        if (!node->text) {
            CLC_TRY(load_role(api, node, parameter));
            continue;
        }
        CLC_TRY(use_type(api, node, &parameter->type));
        parameter->spelling = parameter->type->spelling;
    }
    return clc_ok();
}

static clc_status check_references(const struct node *node, const struct function *function)
{
    for (size_t i = 0; i < function->parameter_count; i++) {
        const struct parameter *p = &function->parameters[i];
        const char *names[] = {p->count, p->written, p->lengths, p->selector};
        for (size_t j = 0; j < CLC_COUNT(names); j++)
            if (names[j] && parameter_index(function, names[j]) < 0)
                return node_fail(node, "unknown parameter", names[j]);
    }
    return clc_ok();
}

static clc_status load_enqueue(const struct node *node, struct function *function)
{
    CLC_TRY(node_check_keys(node, "kind queue wait_count wait_list event blocking source target "
                                  "size"));
    function->enqueue_kind = node->text ? node->text : node_get(node, "kind")->text;
    for (size_t i = 0; i < ENQUEUE_FIELDS; i++) {
        const char *given = node_get(node, enqueue_fields[i])->text;
        const char *name = given ? given : node_get(&enqueue_defaults, enqueue_fields[i])->text;
        function->enqueue[i] = parameter_index(function, name);
        if (given && function->enqueue[i] < 0)
            return node_fail(node, "unknown parameter", given);
    }
    return clc_ok();
}

static clc_status add_function(struct api *api, const struct node *node, struct function **added)
{
    const char *id = node_get(node, "id")->text;
    unsigned number = id ? (unsigned)strtoul(id, NULL, 10) : 0;
    for (size_t i = 0; i < api->function_count; i++)
        if (api->functions[i].number == number)
            return node_fail(node, "this id is taken by", api->functions[i].symbol);
    if (number == 0 || number >= MAX_FUNCTIONS)
        return node_fail(node, "a missing or too large id in", node->key);
    *added = &api->functions[api->function_count++];
    (*added)->number = number;
    return clc_ok();
}

static clc_status load_older(struct api *api, const struct node *node, struct function *function)
{
    CLC_TRY(node_check_keys(node, "id since before extension takes without"));
    const char *since = node_get(node, "since")->text, *without = node_get(node, "without")->text;
    const struct node *before = node_get(node, "before");
    struct function *older;
    CLC_TRY(add_function(api, node, &older));
    older->name = function->name;
    older->returns = function->returns;
    older->extension = node_get(node, "extension")->text;
    if (!since || before->count != 3 || !older->extension)
        return node_fail(node, "'since', 'before' and 'extension' are needed in", function->name);
    older->symbol = clc_arena_printf(&generator_arena, "%s_%s", function->name, since);
    for (size_t i = 0; i < 3; i++)
        older->before = older->before << (i == 2 ? 12 : 10) |
                        (unsigned)strtoul(before->children[i].text, NULL, 10);
    for (size_t i = 0; without && i < function->parameter_count; i++)
        if (strcmp(function->parameters[i].name, without) != 0)
            older->parameters[older->parameter_count++] = function->parameters[i];
    function->older = older;
    CLC_TRY(load_parameters(api, node_get(node, "takes"), older));
    return check_references(node, older);
}

static clc_status load_function(struct api *api, const struct node *node)
{
    CLC_TRY(node_check_keys(node, "id loader returns takes enqueue older"));
    struct function *function;
    CLC_TRY(add_function(api, node, &function));
    function->symbol = function->name = node->key;
    function->loader = node_get(node, "loader")->text;
    const struct node *returns = node_get(node, "returns");
    if (!returns->text)
        function->returns = api->status;
    else if (strcmp(returns->text, "nothing") != 0)
        CLC_TRY(use_type(api, returns, &function->returns));
    CLC_TRY(load_parameters(api, node_get(node, "takes"), function));
    CLC_TRY(check_references(node, function));
    CLC_TRY(load_enqueue(node_get(node, "enqueue"), function));
    const struct node *older = node_get(node, "older");
    return older->count ? load_older(api, older, function) : clc_ok();
}

static clc_status load_settings(struct api *api, const struct node *node)
{
    CLC_TRY(node_check_keys(node, "name domain includes status macro_prefix enqueue"));
    struct type includes = {.name = "includes"};
    includes.items = clc_arena_array(&generator_arena, MAX_ITEMS, sizeof(struct item));
    if (!includes.items)
        return clc_no_memory();
    CLC_TRY(add_items(&includes, node_get(node, "includes"), (struct item){0}));
    api->includes = includes.items;
    api->include_count = includes.item_count;
    api->name = node_get(node, "name")->text;
    const char *domain = node_get(node, "domain")->text;
    api->domain = domain ? (unsigned)strtoul(domain, NULL, 10) : 0;
    api->guard = node_get(node, "macro_prefix")->text;
    enqueue_defaults = *node_get(node, "enqueue");
    return use_type(api, node_get(node, "status"), &api->status);
}

clc_status api_load(struct api *api, const char *path)
{
    struct node root = {0};
    CLC_TRY(node_load(path, &root));
    CLC_TRY(node_check_keys(&root, "types api groups functions"));
    const struct node *types = node_get(&root, "types"), *functions = node_get(&root, "functions");
    for (size_t i = 0; i < types->count; i++)
        CLC_TRY(load_type(api, &types->children[i]));
    if (node_get(&root, "api")->count)
        CLC_TRY(load_settings(api, node_get(&root, "api")));
    if (node_get(&root, "groups")->count)
        groups = *node_get(&root, "groups");
    for (size_t i = 0; i < functions->count; i++)
        CLC_TRY(load_function(api, &functions->children[i]));
    return clc_ok();
}
