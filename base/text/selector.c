#include "base/text/selector.h"

#include "base/arena.h"
#include "base/number.h"
#include "base/text/kernel_name.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define MAX_TEXT ((size_t)128 << 10)

/* The range is of launch ids where `glob` is NULL, and otherwise of ordinals. */
struct term {
    const char *glob;
    uint64_t first, last;
};

struct clc_selector {
    struct clc_arena arena;
    struct term *terms;
    size_t count;
};

static bool parse_range(const char *text, struct term *term)
{
    if (!clc_take_decimal(&text, &term->first))
        return false;
    term->last = term->first;
    if (*text == '-') {
        term->last = UINT64_MAX;
        if (*++text && !clc_take_decimal(&text, &term->last))
            return false;
    }
    return !*text;
}

static char *trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    for (size_t size = strlen(text); size && isspace((unsigned char)text[size - 1]);)
        text[--size] = '\0';
    return text;
}

static clc_status parse_term(char *text, struct term *term)
{
    char *hash = strrchr(text, '#');
    /* As in "{lambda()#1}". */
    if (hash && strchr(hash, '}'))
        hash = NULL;
    bool named = !isdigit((unsigned char)*text) && *text != '-';
    *term = (struct term){named ? text : NULL, 0, UINT64_MAX};
    if (!*text || hash == text || ((hash || !named) && !parse_range(named ? hash + 1 : text, term)))
        return clc_fail(CLC_INVALID,
                        "'%.80s' selects no launch; write 42, 10-20, 100-, a name, a glob such as "
                        "'gemm*', or NAME#3",
                        text);
    if (term->first > term->last)
        return clc_fail(CLC_INVALID, "the range '%.80s' runs backwards", text);
    if (hash)
        *hash = '\0';
    return clc_ok();
}

/* As strsep() at commas, but for those between a template's arguments. */
static char *next_term(char **rest)
{
    char *term = *rest, *at = term;
    for (size_t depth = 0; *at && (depth || *at != ','); at++)
        depth += (size_t)((*at == '<' && strchr(at, '>')) - (*at == '>' && depth));
    *rest = *at ? at + 1 : NULL;
    *at = '\0';
    return term;
}

static clc_status parse_terms(const char *text, struct clc_selector *selector)
{
    size_t size = strlen(text);
    if (size > MAX_TEXT)
        return clc_fail(CLC_UNSUPPORTED, "a selection may have at most %zu characters", MAX_TEXT);
    size_t count = 1;
    for (const char *c = text; *c; c++)
        count += *c == ',';
    char *rest = clc_arena_copy(&selector->arena, text, size);
    selector->terms = clc_arena_array(&selector->arena, count, sizeof(struct term));
    if (!rest || !selector->terms)
        return clc_no_memory();
    while (rest)
        CLC_TRY(parse_term(trim(next_term(&rest)), &selector->terms[selector->count++]));
    return clc_ok();
}

clc_status clc_selector_parse(const char *text, struct clc_selector **selector)
{
    *selector = calloc(1, sizeof(**selector));
    if (!*selector)
        return clc_no_memory();
    clc_status status = parse_terms(text, *selector);
    if (clc_failed(status)) {
        clc_selector_free(*selector);
        *selector = NULL;
    }
    return status;
}

void clc_selector_free(struct clc_selector *selector)
{
    if (selector)
        clc_arena_free(&selector->arena);
    free(selector);
}

bool clc_name_matches(const char *pattern, const char *name)
{
    return strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0;
}

/* A C++ kernel also goes without its namespaces or its template arguments, and by what a table
 * shows of it. */
static bool kernel_matches(const char *pattern, const char *name)
{
    if (clc_name_matches(pattern, name))
        return true;
    if (strstr(pattern, "...") && strcmp(pattern, clc_human_kernel(name).text) == 0)
        return true;
    if (!strpbrk(name, ":<"))
        return false;
    size_t size, length = strlen(pattern);
    const char *function = clc_kernel_function(name, &size);
    return clc_name_matches(pattern, function) ||
           (length == size && strncmp(pattern, function, size) == 0) ||
           (length == (size_t)(function - name) + size && strncmp(pattern, name, length) == 0);
}

bool clc_globs_match(const char *const *globs, const char *name, int flags)
{
    while (*globs && fnmatch(*globs, name, flags) != 0)
        globs++;
    return *globs;
}

bool clc_selector_excludes(const struct clc_selector *selector, const char *name)
{
    for (size_t i = 0; selector && i < selector->count; i++)
        if (!selector->terms[i].glob || kernel_matches(selector->terms[i].glob, name))
            return false;
    return selector;
}

bool clc_selector_matches(const struct clc_selector *selector, uint64_t id, const char *name,
                          uint64_t ordinal)
{
    if (!selector)
        return true;
    for (size_t i = 0; i < selector->count; i++) {
        const struct term *term = &selector->terms[i];
        uint64_t number = term->glob ? ordinal : id;
        if (number >= term->first && number <= term->last &&
            (!term->glob || kernel_matches(term->glob, name)))
            return true;
    }
    return false;
}

bool clc_selector_next(const struct clc_selector *selector, uint64_t from, uint64_t *id)
{
    bool found = !selector;
    *id = from;
    for (size_t i = 0; selector && i < selector->count; i++) {
        const struct term *term = &selector->terms[i];
        if (!term->glob && term->last < from)
            continue;
        uint64_t next = !term->glob && term->first > from ? term->first : from;
        if (!found || next < *id)
            *id = next;
        found = true;
    }
    return found;
}
