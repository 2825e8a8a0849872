#include "format/api/generator/node.h"

#include <string.h>
#include <yaml.h>

struct clc_arena generator_arena;

static const char *copy_scalar(const yaml_node_t *from)
{
    if (from->type != YAML_SCALAR_NODE)
        return NULL;
    return clc_arena_copy(&generator_arena, from->data.scalar.value, from->data.scalar.length);
}

static clc_status convert(yaml_document_t *document, int index, const char *path, struct node *node)
{
    const yaml_node_t *from = yaml_document_get_node(document, index);
    if (!from)
        return clc_fail(CLC_INVALID, "%s is empty", path);
    node->path = path;
    node->line = from->start_mark.line + 1;
    node->text = copy_scalar(from);
    if (from->type == YAML_SCALAR_NODE)
        return node->text ? clc_ok() : clc_no_memory();

    bool mapping = from->type == YAML_MAPPING_NODE;
    const yaml_node_pair_t *pairs = from->data.mapping.pairs.start;
    const yaml_node_item_t *items = from->data.sequence.items.start;
    node->count = (size_t)(mapping ? from->data.mapping.pairs.top - pairs
                                   : from->data.sequence.items.top - items);
    node->children = clc_arena_array(&generator_arena, node->count + 1, sizeof(*node));
    if (!node->children)
        return clc_no_memory();
    for (size_t i = 0; i < node->count; i++) {
        struct node *child = &node->children[i];
        CLC_TRY(convert(document, mapping ? pairs[i].value : items[i], path, child));
        if (mapping && !(child->key = copy_scalar(yaml_document_get_node(document, pairs[i].key))))
            return node_fail(node, "a key is not a name in", node->key);
    }
    return clc_ok();
}

clc_status node_load(const char *path, struct node *root)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return clc_fail_errno("cannot open %s", path);
    yaml_parser_t parser;
    yaml_document_t document;
    clc_status status;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_file(&parser, file);
    if (yaml_parser_load(&parser, &document)) {
        status = convert(&document, 1, path, root);
        yaml_document_delete(&document);
    } else {
        status =
            clc_fail(CLC_INVALID, "%s:%zu: %s", path, parser.problem_mark.line + 1, parser.problem);
    }
    yaml_parser_delete(&parser);
    fclose(file);
    return status;
}

const struct node *node_get(const struct node *mapping, const char *key)
{
    static const struct node none = {.path = ""};
    for (size_t i = 0; i < mapping->count; i++)
        if (mapping->children[i].key && strcmp(mapping->children[i].key, key) == 0)
            return &mapping->children[i];
    return &none;
}

clc_status node_check_keys(const struct node *mapping, const char *known)
{
    const char *padded = clc_arena_printf(&generator_arena, " %s ", known);
    for (size_t i = 0; i < mapping->count; i++) {
        const char *key = mapping->children[i].key;
        const char *word = clc_arena_printf(&generator_arena, " %s ", key ? key : "");
        if (!padded || !word)
            return clc_no_memory();
        if (!strstr(padded, word))
            return node_fail(&mapping->children[i], "unknown key", key);
    }
    return clc_ok();
}
