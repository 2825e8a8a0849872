#include "base/number.h"
#include "base/yaml/load.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const struct clc_yaml *clc_yaml_get(const struct clc_yaml *map, const char *key)
{
    for (size_t i = 0; map && map->kind == CLC_YAML_MAP && i < map->count; i++)
        if (strcasecmp(map->items[i].key, key) == 0)
            return &map->items[i];
    return NULL;
}

clc_status clc_yaml_fail(const struct clc_yaml *node, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    return clc_fail(CLC_INVALID, "%s:%u: %s", node->file, node->line, text);
}

static clc_status expected(const struct clc_yaml *node, const char *what)
{
    const char *subject = *node->key ? node->key : "this";
    if (node->kind == CLC_YAML_SCALAR)
        return clc_yaml_fail(node, "%.80s must be %s, not '%.80s'", subject, what, node->text);
    return clc_yaml_fail(node, "%.80s must be %s", subject, what);
}

clc_status clc_yaml_expect(const struct clc_yaml *node, enum clc_yaml_kind kind)
{
    static const char *const names[] = {[CLC_YAML_NULL] = "empty",
                                        [CLC_YAML_SCALAR] = "a single value",
                                        [CLC_YAML_LIST] = "a list",
                                        [CLC_YAML_MAP] = "a map of keys and values"};
    return node->kind == kind ? clc_ok() : expected(node, names[kind]);
}

static clc_status unknown_key(const struct clc_yaml *item, const char *const *keys)
{
    struct clc_buffer list = {0};
    for (size_t i = 0; keys[i]; i++)
        clc_buffer_printf(&list, "%s%s", i ? ", " : "", keys[i]);
    clc_status status = clc_yaml_fail(item, "unknown key '%.80s'; the keys here are %s", item->key,
                                      clc_buffer_text(&list));
    clc_buffer_free(&list);
    return status;
}

clc_status clc_yaml_expect_keys(const struct clc_yaml *map, const char *const *keys)
{
    CLC_TRY(clc_yaml_expect(map, CLC_YAML_MAP));
    for (size_t i = 0; i < map->count; i++) {
        const char *const *key = keys;
        while (*key && strcasecmp(*key, map->items[i].key) != 0)
            key++;
        if (!*key)
            return unknown_key(&map->items[i], keys);
        if (clc_yaml_get(map, *key) != &map->items[i])
            return clc_yaml_fail(&map->items[i], "'%s' is given twice", *key);
    }
    return clc_ok();
}

clc_status clc_yaml_unsigned(const struct clc_yaml *node, uint64_t *value)
{
    const char *text = node->text;
    if (clc_take_decimal(&text, value) && !*text)
        return clc_ok();
    double number;
    text = node->text;
    if (!clc_take_double(&text, &number) || *text || !(number >= 0 && number <= 0x1p53) ||
        number != (double)(uint64_t)number)
        return expected(node, "a whole number");
    *value = (uint64_t)number;
    return clc_ok();
}

clc_status clc_yaml_double(const struct clc_yaml *node, double *value)
{
    const char *text = node->text;
    return clc_take_double(&text, value) && !*text ? clc_ok() : expected(node, "a number");
}

clc_status clc_yaml_bool(const struct clc_yaml *node, bool *value)
{
    *value = strcasecmp(node->text, "true") == 0 || strcasecmp(node->text, "yes") == 0;
    if (*value || strcasecmp(node->text, "false") == 0 || strcasecmp(node->text, "no") == 0)
        return clc_ok();
    return expected(node, "true or false");
}
