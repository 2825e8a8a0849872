/* Small questions about strings. Any thread may call these functions. */
#ifndef CLC_BASE_TEXT_WORDS_H
#define CLC_BASE_TEXT_WORDS_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

/* The text, unless it is NULL or empty. */
static inline const char *clc_or_else(const char *text, const char *fallback)
{
    return text && text[0] ? text : fallback;
}

static inline bool clc_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Whether `item`, which is not empty, is one of those that `separator` parts. */
static inline bool clc_list_has(const char *list, char separator, const char *item)
{
    size_t size = strlen(item);
    for (const char *at = list; (at = strstr(at, item)); at++)
        if ((at == list || at[-1] == separator) && (!at[size] || at[size] == separator))
            return true;
    return false;
}

static inline bool clc_is_yaml_name(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix && (strcasecmp(suffix, ".yaml") == 0 || strcasecmp(suffix, ".yml") == 0);
}

#endif
