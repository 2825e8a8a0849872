/* Builds a struct or a union that the description declares itself. */
#include "format/api/generator/load.h"

#include <string.h>

/* An inner struct has no name in C. The members of a nameless one, `_`, are its parent's. */
static clc_status load_inner(struct api *api, const struct clc_yaml *node,
                             const struct type *parent, struct item *item)
{
    const char *spelling = strcmp(node->key, "_") == 0
                               ? parent->spelling
                               : clc_arena_printf(&generator_arena, "__typeof__(((%s *)0)->%s)",
                                                  parent->spelling, node->key);
    struct type *inner;
    item->type = clc_arena_printf(&generator_arena, "%s_%s", parent->name, node->key);
    CLC_TRY(load_struct(api, node, item->type, spelling, &inner));
    inner->is_inner = true;
    return clc_ok();
}

static clc_status load_member(struct api *api, const struct clc_yaml *node,
                              const struct type *parent, struct item *item)
{
    *item = (struct item){.name = node->key,
                          .count = text_of(node, "count"),
                          .spelling = text_of(node, "as"),
                          .when = child(node, "when"),
                          .is_pointer = text_of(node, "in"),
                          .is_unused = text_of(node, "unused")};
    if (!*node->text)
        CLC_TRY(EXPECT_KEYS(node, "is", "in", "unused", "struct", "union", "count", "when", "as"));
    if (child(node, "struct")->count || child(node, "union")->count)
        return load_inner(api, node, parent, item);
    const char *key = item->is_pointer ? "in" : item->is_unused ? "unused" : "is";
    item->type = *node->text ? node->text : text_of(node, key);
    return api_type(api, item->type) ? clc_ok() : fail(node, "an unknown type in", node->key);
}

clc_status load_struct(struct api *api, const struct clc_yaml *node, const char *name,
                       const char *spelling, struct type **made)
{
    struct type *type = *made = add_type(api, name);
    const char *keyword = child(node, "union")->count ? "union" : "struct";
    const struct clc_yaml *members = child(node, keyword);
    if (!type || members->count > MAX_ITEMS)
        return fail(node, "too many types or members, or a second", name);
    type->class = "struct";
    type->keyword = keyword;
    type->spelling = spelling;
    for (size_t i = 0; i < members->count; i++)
        CLC_TRY(load_member(api, &members->items[i], type, &type->items[type->item_count++]));
    return clc_ok();
}
