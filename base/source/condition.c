#include "base/source/macros.h"

#include "base/source/text.h"
#include "base/text/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DEPTH 64
#define UNKNOWN (-1)

/* A value is a number below 2^31, or UNKNOWN. So neither signs nor overflow can mislead. */
struct parser {
    const char *at;
    enum clc_truth (*defined)(void *, const char *);
    void *context;
    unsigned depth;
    bool lost;
};

static const struct binary {
    const char *text;
    char code;
    int rank;
} binaries[] = {{"||", 'o', 1}, {"&&", 'a', 2}, {"==", '=', 6}, {"!=", '!', 6}, {"<=", 'l', 7},
                {">=", 'g', 7}, {"<<", 'L', 8}, {">>", 'R', 8}, {"|", '|', 3},  {"^", '^', 4},
                {"&", '&', 5},  {"<", '<', 7},  {">", '>', 7},  {"+", '+', 9},  {"-", '-', 9},
                {"*", '*', 10}, {"/", '/', 10}, {"%", '%', 10}, {"?", '?', 0}};

static int64_t apply(char code, int64_t a, int64_t b)
{
    bool unknown = a == UNKNOWN || b == UNKNOWN;
    if (code == 'o')
        return a > 0 || b > 0 ? 1 : unknown ? UNKNOWN : 0;
    if (code == 'a')
        return !a || !b ? 0 : unknown ? UNKNOWN : 1;
    if (unknown || (strchr("/%", code) && !b) || (strchr("LR", code) && b > 31))
        return UNKNOWN;
    const int64_t results[] = {a == b,        a != b,        a <= b, a >= b,        a<b, a> b,
                               a << (b & 31), a >> (b & 31), a | b,  a ^ b,         a & b,
                               a + b,         a - b,         a * b,  b ? a / b : 0, b ? a % b : 0};
    static const char codes[] = "=!lg<>LR|^&+-*/%";
    int64_t result = results[strchr(codes, code) - codes];
    return result < 0 || result > INT32_MAX ? UNKNOWN : result;
}

static bool accept(struct parser *parser, char sign)
{
    bool found = *parser->at == sign;
    parser->at = found ? clc_skip_space(parser->at + 1) : parser->at;
    return found;
}

static int64_t name_value(struct parser *parser, const char *word)
{
    if (clc_token_among(word, "defined")) {
        bool open = accept(parser, '(');
        enum clc_truth truth = parser->defined(parser->context, parser->at);
        parser->at = clc_next_token(parser->at);
        parser->lost |= open && !accept(parser, ')');
        return truth == CLC_MAYBE ? UNKNOWN : truth == CLC_YES;
    }
    if (*parser->at != '(')
        return parser->defined(parser->context, word) == CLC_NO ? 0 : UNKNOWN;
    const char *past = clc_past_brackets(parser->at);
    parser->at = past ? clc_skip_space(past) : "";
    return UNKNOWN;
}

// NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it.
static int64_t expression(struct parser *parser, int rank);

static int64_t operand(struct parser *parser)
{
    const char *token = parser->at;
    parser->at = clc_next_token(token);
    if (clc_identifier_length(token))
        return name_value(parser, token);
    if (isdigit((unsigned char)*token)) {
        char *end;
        unsigned long long number = strtoull(token, &end, 0);
        bool whole = end + strspn(end, "uUlL") == token + clc_token_length(token);
        return whole && number <= INT32_MAX ? (int64_t)number : UNKNOWN;
    }
    if (!*token || !strchr("(!~+-", *token)) {
        parser->lost = true;
        return UNKNOWN;
    }
    int64_t value = expression(parser, *token == '(' ? 0 : INT32_MAX);
    parser->lost |= *token == '(' && !accept(parser, ')');
    return *token == '!' ? apply('=', value, 0) : strchr("(+", *token) ? value : UNKNOWN;
}

static int64_t expression(struct parser *parser, int rank)
{
    parser->lost |= ++parser->depth > MAX_DEPTH;
    int64_t value = parser->lost ? UNKNOWN : operand(parser);
    while (!parser->lost) {
        const struct binary *sign = binaries, *end = binaries + CLC_COUNT(binaries);
        while (sign < end && !clc_starts_with(parser->at, sign->text))
            sign++;
        if (sign == end || sign->rank < rank)
            break;
        parser->at = clc_skip_space(parser->at + strlen(sign->text));
        if (sign->code != '?') {
            value = apply(sign->code, value, expression(parser, sign->rank + 1));
            continue;
        }
        int64_t chosen = expression(parser, 0);
        parser->lost |= !accept(parser, ':');
        int64_t other = expression(parser, 0);
        value = value == UNKNOWN ? UNKNOWN : value ? chosen : other;
    }
    parser->depth--;
    return value;
}
// NOLINTEND(misc-no-recursion)

enum clc_truth clc_condition(const char *text, enum clc_truth (*defined)(void *, const char *name),
                             void *context)
{
    struct parser parser = {.at = clc_skip_space(text), .defined = defined, .context = context};
    int64_t value = expression(&parser, 0);
    return parser.lost || *parser.at || value == UNKNOWN ? CLC_MAYBE : value ? CLC_YES : CLC_NO;
}
