#include "base/yaml/load.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <yaml.h>

static const char merge_key[] = "<<";

/* An anchor exists only once its node is whole, so no alias can make a cycle. */
struct anchor {
    const char *name;
    struct clc_yaml node;
    size_t nodes;
    unsigned height;
};

struct loader {
    yaml_parser_t parser;
    yaml_event_t event;
    struct clc_bytes text;
    const char *file;
    struct clc_arena *arena;
    size_t nodes, anchor_count;
    unsigned deepest;
    struct anchor anchors[CLC_YAML_MAX_ANCHORS];
};

static unsigned event_line(const struct loader *loader)
{
    return (unsigned)loader->event.start_mark.line + 1;
}

static clc_status past_limit(const struct loader *loader, int limit, const char *what)
{
    return clc_fail(CLC_UNSUPPORTED, "%s:%u: the limit is %d %s", loader->file, event_line(loader),
                    limit, what);
}

static clc_status next_event(struct loader *loader)
{
    const yaml_parser_t *parser = &loader->parser;
    yaml_event_delete(&loader->event);
    if (yaml_parser_parse(&loader->parser, &loader->event))
        return clc_ok();
    if (parser->error == YAML_MEMORY_ERROR)
        return clc_no_memory();
    size_t line = parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR) {
        line = 1;
        for (size_t i = 0; i < parser->problem_offset && i < loader->text.size; i++)
            line += loader->text.data[i] == '\n';
    }
    bool stray = parser->problem && strstr(parser->problem, "cannot start any token");
    const char *cause = NULL;
    if (stray && *parser->buffer.pointer == '\t')
        cause = "YAML is indented with spaces, not tabs";
    else if (stray && *parser->buffer.pointer == '`')
        cause = "``` belongs to Markdown; leave that line out";
    else if (memmem(loader->text.data, loader->text.size, "\xc2\xa0", 2))
        cause = "this is not valid YAML, and the file has no-break spaces; type plain ones";
    if (cause)
        return clc_fail(CLC_INVALID, "%s:%zu: %s", loader->file, line, cause);
    return clc_fail(CLC_INVALID, "%s:%zu: this is not valid YAML: %s%s%s", loader->file, line,
                    parser->problem ? parser->problem : "error", parser->context ? " " : "",
                    parser->context ? parser->context : "");
}

static clc_status count_nodes(struct loader *loader, size_t nodes, unsigned depth)
{
    loader->nodes += nodes;
    if (depth > loader->deepest)
        loader->deepest = depth;
    if (depth > CLC_YAML_MAX_DEPTH)
        return past_limit(loader, CLC_YAML_MAX_DEPTH, "levels of nesting");
    if (loader->nodes > CLC_YAML_MAX_NODES)
        return past_limit(loader, CLC_YAML_MAX_NODES, "values, with aliases expanded");
    return clc_ok();
}

static clc_status load_alias(struct loader *loader, unsigned depth, struct clc_yaml *node)
{
    const char *name = (const char *)loader->event.data.alias.anchor;
    for (size_t i = loader->anchor_count; i--;) {
        const struct anchor *anchor = &loader->anchors[i];
        if (strcmp(anchor->name, name) == 0) {
            *node = anchor->node;
            return count_nodes(loader, anchor->nodes, depth + anchor->height);
        }
    }
    return clc_yaml_fail(node,
                         "the alias *%.80s has no anchor before it; quote text that starts "
                         "with *",
                         name);
}

static clc_status load_scalar(struct loader *loader, struct clc_yaml *node)
{
    const char *text = (const char *)loader->event.data.scalar.value;
    size_t size = loader->event.data.scalar.length;
    if (memchr(text, '\0', size))
        return clc_yaml_fail(node, "a value holds a NUL character");
    node->quoted = loader->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    if (!node->quoted && (!size || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0))
        return clc_ok();
    /* A long text weighs more, or aliases could multiply it without limit. */
    CLC_TRY(count_nodes(loader, size / 64, 0));
    node->kind = CLC_YAML_SCALAR;
    node->text = clc_arena_copy(loader->arena, text, size);
    return node->text ? clc_ok() : clc_no_memory();
}

static int compare_keys(const void *a, const void *b)
{
    const struct clc_yaml *left = a, *right = b;
    int order = strcmp(left->key, right->key);
    return order ? order : (left->line > right->line) - (left->line < right->line);
}

/* Sorts `items`, which is a scratch copy. */
static clc_status check_distinct(struct clc_yaml *items, size_t count)
{
    qsort(items, count, sizeof(*items), compare_keys);
    for (size_t i = 1; i < count; i++)
        if (strcmp(items[i - 1].key, items[i].key) == 0)
            return clc_yaml_fail(&items[i], "the key '%.80s' appears twice", items[i].key);
    return clc_ok();
}

static clc_status load_node(struct loader *loader, unsigned depth, struct clc_yaml *node);

static clc_status load_pair(struct loader *loader, unsigned depth, struct clc_yaml *item)
{
    struct clc_yaml key;
    CLC_TRY(load_node(loader, depth, &key));
    if (key.kind != CLC_YAML_SCALAR || strlen(key.text) > 1024)
        return clc_yaml_fail(&key, "a key must be a name");
    CLC_TRY(next_event(loader));
    CLC_TRY(load_node(loader, depth, item));
    item->key = !key.quoted && strcmp(key.text, merge_key) == 0 ? merge_key : key.text;
    item->line = key.line;
    return clc_ok();
}

static clc_status merge_map(struct loader *loader, const struct clc_yaml *map,
                            struct clc_buffer *items)
{
    if (map->kind != CLC_YAML_MAP)
        return clc_yaml_fail(map, "<< takes a map, or a list of maps");
    size_t count = items->size / sizeof *map;
    /* Each key is looked for among all the others, and that work is bounded too. */
    CLC_TRY(count_nodes(loader, count * map->count / 64, 0));
    for (size_t i = 0; i < map->count; i++) {
        struct clc_yaml own = {.kind = CLC_YAML_MAP, .items = (void *)items->data, .count = count};
        if (!clc_yaml_get(&own, map->items[i].key))
            clc_buffer_append(items, &map->items[i], sizeof *map);
    }
    return clc_ok();
}

/* A map's own keys win over merged ones, and an earlier map's over a later one's. */
static clc_status merge(struct loader *loader, const struct clc_buffer *merges,
                        struct clc_buffer *items)
{
    const struct clc_yaml *merged = (const void *)merges->data;
    for (size_t i = 0; i < merges->size / sizeof *merged; i++) {
        bool list = merged[i].kind == CLC_YAML_LIST;
        for (size_t j = 0; j < (list ? merged[i].count : 1); j++)
            CLC_TRY(merge_map(loader, list ? &merged[i].items[j] : &merged[i], items));
    }
    return clc_buffer_status(merges);
}

static clc_status load_items(struct loader *loader, unsigned depth, struct clc_yaml *node)
{
    bool map = loader->event.type == YAML_MAPPING_START_EVENT;
    struct clc_buffer items = {0}, merges = {0};
    clc_status status;
    node->kind = map ? CLC_YAML_MAP : CLC_YAML_LIST;
    for (;;) {
        struct clc_yaml item;
        CLC_TRY_CLEANUP(next_event(loader));
        if (loader->event.type == (map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT))
            break;
        CLC_TRY_CLEANUP((map ? load_pair : load_node)(loader, depth + 1, &item));
        clc_buffer_append(item.key == merge_key ? &merges : &items, &item, sizeof(item));
    }
    CLC_TRY_CLEANUP(merge(loader, &merges, &items));
    CLC_TRY_CLEANUP(clc_buffer_status(&items));
    node->count = items.size / sizeof(*node);
    if (node->count) {
        node->items = clc_arena_copy(loader->arena, items.data, items.size);
        if (!node->items)
            status = clc_no_memory();
        else if (map)
            status = check_distinct((struct clc_yaml *)(void *)items.data, node->count);
    }
cleanup:
    clc_buffer_free(&items);
    clc_buffer_free(&merges);
    return status;
}

static const char *anchor_name(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        return (const char *)event->data.scalar.anchor;
    return (const char *)(event->type == YAML_MAPPING_START_EVENT
                              ? event->data.mapping_start.anchor
                              : event->data.sequence_start.anchor);
}

/* The standard tags, such as !!str, arrive spelled out and so do not start with `!`. */
static bool has_local_tag(const yaml_event_t *event)
{
    const yaml_char_t *tag = event->type == YAML_SCALAR_EVENT ? event->data.scalar.tag
                             : event->type == YAML_MAPPING_START_EVENT
                                 ? event->data.mapping_start.tag
                                 : event->data.sequence_start.tag;
    return tag && *tag == '!';
}

static clc_status load_node(struct loader *loader, unsigned depth, struct clc_yaml *node)
{
    *node =
        (struct clc_yaml){.file = loader->file, .line = event_line(loader), .key = "", .text = ""};
    if (loader->event.type == YAML_ALIAS_EVENT)
        return load_alias(loader, depth, node);
    if (has_local_tag(&loader->event))
        return clc_yaml_fail(node, "YAML takes this ! for a tag; quote text that starts with !");

    const char *name = anchor_name(&loader->event);
    if (name && !(name = clc_arena_copy(loader->arena, name, strlen(name))))
        return clc_no_memory();
    size_t nodes_before = loader->nodes;
    unsigned deepest_before = loader->deepest;
    loader->deepest = 0;
    CLC_TRY(count_nodes(loader, 1, depth));
    CLC_TRY(loader->event.type == YAML_SCALAR_EVENT ? load_scalar(loader, node)
                                                    : load_items(loader, depth, node));
    if (name && loader->anchor_count == CLC_YAML_MAX_ANCHORS)
        return past_limit(loader, CLC_YAML_MAX_ANCHORS, "anchors");
    if (name)
        loader->anchors[loader->anchor_count++] =
            (struct anchor){name, *node, loader->nodes - nodes_before, loader->deepest - depth};
    return count_nodes(loader, 0, deepest_before);
}

/* By tokens, so that the directives of a second document are not parsed either. */
static clc_status expect_end(struct loader *loader)
{
    yaml_token_t token = {.type = YAML_DOCUMENT_END_TOKEN};
    unsigned line = event_line(loader);
    yaml_token_type_t type = token.type;
    while (type == YAML_DOCUMENT_END_TOKEN && yaml_parser_scan(&loader->parser, &token)) {
        type = token.type;
        line = (unsigned)token.start_mark.line + 1;
        yaml_token_delete(&token);
    }
    if (type == YAML_STREAM_END_TOKEN || type == YAML_NO_TOKEN)
        return clc_ok();
    return clc_fail(CLC_INVALID, "%s:%u: a second YAML document, or stray text, starts here",
                    loader->file, line);
}

static clc_status load_document(struct loader *loader, struct clc_yaml *root)
{
    *root = (struct clc_yaml){.file = loader->file, .line = 1, .key = "", .text = ""};
    CLC_TRY(next_event(loader));
    CLC_TRY(next_event(loader));
    if (loader->event.type == YAML_STREAM_END_EVENT)
        return clc_ok();
    CLC_TRY(next_event(loader));
    CLC_TRY(load_node(loader, 0, root));
    CLC_TRY(next_event(loader));
    return expect_end(loader);
}

/* libyaml compares each %TAG directive with all before it, ahead of the event that holds them.
 * They come before any content, so a scan for them ends at the first other token. */
static bool has_tag_directive(struct clc_bytes text)
{
    yaml_parser_t scanner;
    yaml_token_type_t type = YAML_STREAM_START_TOKEN;
    if (!text.size || !yaml_parser_initialize(&scanner))
        return false;
    yaml_parser_set_input_string(&scanner, text.data, text.size);
    for (yaml_token_t token;
         (type == YAML_STREAM_START_TOKEN || type == YAML_VERSION_DIRECTIVE_TOKEN) &&
         yaml_parser_scan(&scanner, &token);) {
        type = token.type;
        yaml_token_delete(&token);
    }
    yaml_parser_delete(&scanner);
    return type == YAML_TAG_DIRECTIVE_TOKEN;
}

clc_status clc_yaml_parse(const char *file, struct clc_bytes text, struct clc_arena *arena,
                          const struct clc_yaml **root)
{
    if (text.size > CLC_YAML_MAX_SIZE)
        return clc_fail(CLC_UNSUPPORTED, "%s: the limit for a YAML file is %u MiB", file,
                        CLC_YAML_MAX_SIZE >> 20);
    if (has_tag_directive(text))
        return clc_fail(CLC_UNSUPPORTED, "%s: %%TAG directives are not supported", file);
    struct clc_yaml *node = clc_arena_array(arena, 1, sizeof(*node));
    file = clc_arena_copy(arena, file, strlen(file));
    struct loader *loader = calloc(1, sizeof(*loader));
    if (!node || !file || !loader || !yaml_parser_initialize(&loader->parser)) {
        free(loader);
        return clc_no_memory();
    }
    loader->file = file;
    loader->text = text;
    loader->arena = arena;
    yaml_parser_set_input_string(&loader->parser, text.size ? text.data : (const uint8_t *)"",
                                 text.size);
    clc_status status = load_document(loader, node);
    yaml_event_delete(&loader->event);
    yaml_parser_delete(&loader->parser);
    free(loader);
    *root = node;
    return status;
}

clc_status clc_yaml_load(const char *path, struct clc_arena *arena, const struct clc_yaml **root)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        enum clc_code code = errno == ENOENT ? CLC_NOT_FOUND : CLC_SYSTEM;
        return (clc_status){code, clc_message_errno("cannot open %s", path)};
    }
    struct clc_buffer text = {0};
    clc_status status = clc_read_rest(fd, CLC_YAML_MAX_SIZE, &text)
                            ? clc_yaml_parse(path, clc_buffer_bytes(&text), arena, root)
                            : clc_fail_errno("cannot read %s", path);
    close(fd);
    clc_buffer_free(&text);
    return status;
}
