/* Builds the model from YAML. format/api/README.md describes the language. */
#include "format/api/generator/load.h"

#include <stdlib.h>
#include <string.h>

struct clc_arena generator_arena;

const struct clc_yaml *child(const struct clc_yaml *map, const char *key)
{
    static const struct clc_yaml none = {.file = "", .key = "", .text = ""};
    const struct clc_yaml *found = clc_yaml_get(map, key);
    return found ? found : &none;
}

const char *text_of(const struct clc_yaml *map, const char *key)
{
    const char *text = child(map, key)->text;
    return *text ? text : NULL;
}

const struct type *api_type(const struct api *api, const char *name)
{
    for (size_t i = 0; name && i < api->type_count; i++)
        if (strcmp(api->types[i].name, name) == 0)
            return &api->types[i];
    return NULL;
}

clc_status use_type(const struct api *api, const struct clc_yaml *name, const struct type **type)
{
    *type = api_type(api, name->text);
    return *type ? clc_ok() : fail(name, "unknown type", name->text);
}

/* Adds the entries of a list, or the pairs of a mapping, to a type. */
static clc_status add_items(struct type *type, const struct clc_yaml *list, struct item model)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct clc_yaml *entry = &list->items[i];
        if (!*entry->text || type->item_count == MAX_ITEMS)
            return fail(entry, "too many items, or one that is not a name, in", type->name);
        struct item *item = type->items;
        while (item < type->items + type->item_count &&
               !(item->number && model.type && strcmp(item->name, entry->text) == 0))
            item++;
        if (item < type->items + type->item_count) {
            item->type = model.type;
            continue;
        }
        type->item_count++;
        *item = model;
        item->name = *entry->key ? entry->key : entry->text;
        if (*entry->key)
            *(model.number ? &item->number : &item->type) = entry->text;
    }
    return clc_ok();
}

struct type *add_type(struct api *api, const char *name)
{
    struct item *items = clc_arena_array(&generator_arena, MAX_ITEMS, sizeof *items);
    if (!items || api->type_count == MAX_TYPES || api_type(api, name))
        return NULL;
    api->types[api->type_count] = (struct type){.name = name, .items = items};
    return &api->types[api->type_count++];
}

static clc_status load_type(struct api *api, const struct clc_yaml *node)
{
    struct type *type;
    if (child(node, "struct")->count || child(node, "union")->count)
        return load_struct(api, node, node->key, node->key, &type);
    if (!*node->text)
        CLC_TRY(EXPECT_KEYS(node, "is", "as", "prefix", "values", "numbers", "typed", "members",
                            "takes"));
    if (!(type = add_type(api, node->key)))
        return fail(node, "too many types, or a second", node->key);
    const char *as = text_of(node, "as"), *prefix = text_of(node, "prefix");
    type->class = *node->text ? node->text : text_of(node, "is");
    type->spelling = as ? as : node->key;
    if (!type->class)
        return fail(node, "no 'is' in", node->key);

    struct item model = {.prefix = prefix ? prefix : ""};
    CLC_TRY(add_items(type, child(node, "values"), model));
    CLC_TRY(add_items(type, child(node, "numbers"),
                      (struct item){.prefix = model.prefix, .number = ""}));
    CLC_TRY(add_items(type, child(node, "members"), model));
    CLC_TRY(add_items(type, child(node, "takes"), model));
    const struct clc_yaml *typed = child(node, "typed");
    for (size_t i = 0; i < typed->count; i++) {
        const char *key = typed->items[i].key;
        size_t length = strcspn(key, "[");
        model.type = clc_arena_copy(&generator_arena, key, length);
        model.many = key[length] != '\0';
        CLC_TRY(add_items(type, &typed->items[i], model));
    }
    for (size_t i = 0; i < type->item_count; i++) {
        const struct item *item = &type->items[i];
        const char *used = child(node, "takes")->count ? item->name : item->type;
        if (used && !api_type(api, used))
            return fail(node, "unknown type", used);
    }
    return clc_ok();
}

static clc_status load_settings(struct api *api, const struct clc_yaml *node)
{
    CLC_TRY(EXPECT_KEYS(node, "name", "domain", "includes", "own_header", "loader", "status",
                        "macro_prefix", "enqueue"));
    struct type includes = {.name = "includes"};
    includes.items = clc_arena_array(&generator_arena, MAX_ITEMS, sizeof(struct item));
    if (!includes.items)
        return clc_no_memory();
    CLC_TRY(add_items(&includes, child(node, "includes"), (struct item){0}));
    api->includes = includes.items;
    api->include_count = includes.item_count;
    api->name = text_of(node, "name");
    const char *domain = text_of(node, "domain");
    api->domain = domain ? (unsigned)strtoul(domain, NULL, 10) : 0;
    api->own_header = text_of(node, "own_header");
    api->loader = text_of(node, "loader");
    api->guard = text_of(node, "macro_prefix");
    api->enqueue_defaults = child(node, "enqueue");
    return use_type(api, child(node, "status"), &api->status);
}

clc_status api_load(struct api *api, const char *path)
{
    const struct clc_yaml *root;
    CLC_TRY(clc_yaml_load(path, &generator_arena, &root));
    CLC_TRY(EXPECT_KEYS(root, "types", "api", "groups", "functions"));
    const struct clc_yaml *types = child(root, "types"), *functions = child(root, "functions");
    for (size_t i = 0; i < types->count; i++)
        CLC_TRY(load_type(api, &types->items[i]));
    if (child(root, "api")->count)
        CLC_TRY(load_settings(api, child(root, "api")));
    if (child(root, "groups")->count)
        api->groups = child(root, "groups");
    for (size_t i = 0; i < functions->count; i++)
        CLC_TRY(load_function(api, &functions->items[i]));
    return clc_ok();
}
