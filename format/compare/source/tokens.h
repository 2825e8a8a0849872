/* Enough of OpenCL C's preprocessor to find declarations: conditions, includes and macros.
 * Where a condition depends on the compiler, both branches are kept, and a macro that
 * they define differently expands to "?". One thread at a time. */
#ifndef CLC_FORMAT_SOURCE_TOKENS_H
#define CLC_FORMAT_SOURCE_TOKENS_H

#include "format/base/arena.h"
#include "format/base/buffer.h"

#include <string.h>

/* Points into a source text. */
struct clc_token {
    const char *text;
    size_t size;
};

struct clc_tokens {
    const struct clc_token *at, *end;
};

static inline bool clc_token_is(struct clc_token token, const char *text)
{
    return strlen(text) == token.size && memcmp(token.text, text, token.size) == 0;
}

/* Whether it is longer than the prefix, and starts with it. */
static inline bool clc_token_starts(struct clc_token token, const char *prefix)
{
    return token.size > strlen(prefix) && strncmp(token.text, prefix, strlen(prefix)) == 0;
}

/* An empty token at the end. */
static inline struct clc_token clc_tokens_peek(const struct clc_tokens *tokens)
{
    return tokens->at < tokens->end ? *tokens->at : (struct clc_token){"", 0};
}

/* Steps over the next token if it is this one. */
static inline bool clc_tokens_take(struct clc_tokens *tokens, const char *text)
{
    if (tokens->at == tokens->end || !clc_token_is(*tokens->at, text))
        return false;
    tokens->at++;
    return true;
}

static inline struct clc_tokens clc_tokens_of(const struct clc_buffer *list)
{
    static const struct clc_token none = {"", 0};
    const struct clc_token *first = list->size ? (const struct clc_token *)list->data : &none;
    return (struct clc_tokens){first, first + list->size / sizeof *first};
}

bool clc_tokens_take_any(struct clc_tokens *tokens, const char *const *words, size_t count);
/* Steps over one token, or over all that lies between a pair of brackets. */
void clc_tokens_skip(struct clc_tokens *tokens);

bool clc_token_is_name(struct clc_token token);
/* Appends the tokens of the line at `*text` to `list`, and moves `*text` to the next line. */
void clc_scan_line(const char **text, struct clc_buffer *list);
/* Evaluates an integer expression, as far as it goes. False: it has no known value. */
bool clc_evaluate(struct clc_tokens *tokens, int64_t *value);

struct clc_translation_unit {
    const char *source, *options;
    const char *extensions; /* of the device; NULL where they are not known */
    /* The text of a file that file number `parent` includes, and its number. NULL: not known. */
    const char *(*include)(void *context, struct clc_token name, size_t parent, size_t *number);
    void *context;
};

/* Appends tokens to `list`. They last as long as the unit's texts and the arena.
 * False: past a limit, or out of memory. */
bool clc_preprocess(const struct clc_translation_unit *unit, struct clc_arena *arena,
                    struct clc_buffer *list);

#endif
