#include "format/compare/source/tokens.h"

#include "format/compare/element.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_NESTING 64

static bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

bool clc_token_is_name(struct clc_token token)
{
    return token.size > 0 && is_word(token.text[0]) && !isdigit((unsigned char)token.text[0]);
}

/* Stops at a line break, unless that is escaped or inside a comment. */
static const char *skip_blanks(const char *at)
{
    for (;;) {
        if (at[0] == '\\' && (at[1] == '\n' || (at[1] == '\r' && at[2] == '\n'))) {
            at += at[1] == '\r' ? 3 : 2;
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (*at != '\n' && (isspace((unsigned char)*at) || (unsigned char)*at > 127)) {
            at++;
        } else {
            return at;
        }
    }
}

static size_t token_size(const char *at)
{
    static const char pairs[][3] = {"==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "##"};
    size_t size = 1;
    if (is_word(*at)) {
        while (is_word(at[size]))
            size++;
    } else if (*at == '"' || *at == '\'') {
        while (at[size] && at[size] != '\n' && at[size] != *at)
            size += at[size] == '\\' && at[size + 1] ? 2 : 1;
        size += at[size] == *at;
    } else {
        for (size_t i = 0; i < CLC_COUNT(pairs); i++)
            size += at[0] == pairs[i][0] && at[1] == pairs[i][1];
    }
    return size;
}

void clc_scan_line(const char **text, struct clc_buffer *list)
{
    const char *at = skip_blanks(*text);
    while (*at && *at != '\n') {
        struct clc_token token = {at, token_size(at)};
        clc_buffer_append(list, &token, sizeof token);
        at = skip_blanks(at + token.size);
    }
    *text = at + (*at == '\n');
}

struct value {
    bool known;
    int64_t number;
};

static const struct value unknown = {false, 0};

static int precedence(struct clc_token token)
{
    static const char *const levels[][4] = {
        {"||"},
        {"&&"},
        {"|"},
        {"^"},
        {"&"},
        {"==", "!="},
        {"<", ">", "<=", ">="},
        {"<<", ">>"},
        {"+", "-"},
        {"*", "/", "%"},
    };
    for (size_t level = 0; level < CLC_COUNT(levels); level++)
        for (size_t i = 0; i < 4 && levels[level][i]; i++)
            if (clc_token_is(token, levels[level][i]))
                return (int)level + 1;
    return 0;
}

static struct value combine(struct clc_token sign, struct value left, struct value right)
{
    int64_t a = left.number, b = right.number;
    uint64_t x = (uint64_t)a, y = (uint64_t)b;
    /* One known side can decide these two. */
    if (clc_token_is(sign, "||") && ((left.known && a) || (right.known && b)))
        return (struct value){true, 1};
    if (clc_token_is(sign, "&&") && ((left.known && !a) || (right.known && !b)))
        return (struct value){true, 0};
    bool divides = sign.text[0] == '/' || sign.text[0] == '%';
    if (!left.known || !right.known || (divides && b <= 0))
        return unknown;
    if (divides)
        return (struct value){true, sign.text[0] == '/' ? a / b : a % b};
    const struct {
        const char *sign;
        uint64_t result;
    } results[] = {
        {"||", a || b}, {"&&", a && b}, {"|", x | y},          {"^", x ^ y},
        {"&", x & y},   {"==", a == b}, {"!=", a != b},        {"<", a < b},
        {">", a > b},   {"<=", a <= b}, {">=", a >= b},        {"+", x + y},
        {"-", x - y},   {"*", x * y},   {"<<", x << (y & 63)}, {">>", x >> (y & 63)},
    };
    for (size_t i = 0; i < CLC_COUNT(results); i++)
        if (clc_token_is(sign, results[i].sign))
            return (struct value){true, (int64_t)results[i].result};
    return unknown;
}

static struct value expression(struct clc_tokens *tokens, int least, int depth);

/* Knows only the built-in types that are one word. */
static struct value size_of(struct clc_tokens *tokens)
{
    char name[32];
    struct clc_type type;
    if (!clc_tokens_take(tokens, "(") || tokens->at == tokens->end)
        return unknown;
    struct clc_token word = *tokens->at++;
    snprintf(name, sizeof name, "%.*s", (int)word.size, word.text);
    return clc_tokens_take(tokens, ")") && clc_type_parse(name, &type)
               ? (struct value){true, type.size}
               : unknown;
}

static struct value operand(struct clc_tokens *tokens, int depth)
{
    if (tokens->at == tokens->end || depth > MAX_NESTING)
        return unknown;
    struct clc_token token = *tokens->at++;
    if (isdigit((unsigned char)token.text[0]))
        return (struct value){true, (int64_t)strtoull(token.text, NULL, 0)};
    if (clc_token_is(token, "sizeof"))
        return size_of(tokens);
    if (clc_token_is(token, "(")) {
        struct value inner = expression(tokens, 1, depth + 1);
        return clc_tokens_take(tokens, ")") ? inner : unknown;
    }
    if (token.size != 1 || !strchr("!~-+", token.text[0]))
        return unknown;
    struct value value = operand(tokens, depth + 1);
    uint64_t bits = (uint64_t)value.number;
    char sign = token.text[0];
    value.number = (int64_t)(sign == '!'   ? !bits
                             : sign == '~' ? ~bits
                             : sign == '-' ? 0 - bits
                                           : bits);
    return value;
}

static struct value expression(struct clc_tokens *tokens, int least, int depth)
{
    struct value value = operand(tokens, depth);
    for (int level; (level = precedence(clc_tokens_peek(tokens))) >= least;) {
        struct clc_token sign = *tokens->at++;
        value = combine(sign, value, expression(tokens, level + 1, depth + 1));
    }
    return value;
}

bool clc_evaluate(struct clc_tokens *tokens, int64_t *value)
{
    struct value result = expression(tokens, 1, 0);
    *value = result.number;
    return result.known;
}

void clc_tokens_skip(struct clc_tokens *tokens)
{
    for (long depth = 0; tokens->at < tokens->end;) {
        char c = (tokens->at++)->text[0];
        depth += (c == '(' || c == '{') - (c == ')' || c == '}');
        if (depth <= 0)
            return;
    }
}

bool clc_tokens_take_any(struct clc_tokens *tokens, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (clc_tokens_take(tokens, words[i]))
            return true;
    return false;
}
