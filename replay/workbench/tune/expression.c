/* Evaluates the integer expressions of a tuning space. They are C's, with `and`, `or` and `not`
 * as other spellings, and with min(), max(), ceil_div() and round_up(). */
#include "replay/workbench/tune/space.h"

#include "base/buffer.h"
#include "base/source/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DEPTH 64

/* Where it is defined, it lies from `value` to `spread` above that. */
struct number {
    int64_t value;
    bool defined;
    uint64_t spread;
};

struct parser {
    const char *at;
    const struct clc_variable *variables;
    size_t count;
    unsigned depth;
};

enum operation {
    OR,
    AND,
    EQUAL,
    UNEQUAL,
    AT_MOST,
    AT_LEAST,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    LESS,
    GREATER,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    MIN,
    MAX,
    CEIL_DIV,
    ROUND_UP,
};

struct symbol {
    const char *text;
    enum operation operation;
    int precedence;
};

enum {
    NOT_PRECEDENCE = 3, /* of the word, which binds as loosely as in Python */
    UNARY_PRECEDENCE = 8,
};

/* A spelling comes before those that it starts with. */
static const struct symbol operators[] = {
    {"||", OR, 1},         {"or", OR, 1},          {"&&", AND, 2},     {"and", AND, 2},
    {"==", EQUAL, 3},      {"!=", UNEQUAL, 3},     {"<=", AT_MOST, 4}, {">=", AT_LEAST, 4},
    {"<<", SHIFT_LEFT, 5}, {">>", SHIFT_RIGHT, 5}, {"<", LESS, 4},     {">", GREATER, 4},
    {"+", ADD, 6},         {"-", SUBTRACT, 6},     {"*", MULTIPLY, 7}, {"//", DIVIDE, 7},
    {"/", DIVIDE, 7},      {"%", REMAINDER, 7},
};

static const struct symbol functions[] = {
    {"min", MIN, 0}, {"max", MAX, 0}, {"ceil_div", CEIL_DIV, 0}, {"round_up", ROUND_UP, 0}};

static bool accept(struct parser *parser, const char *token)
{
    while (*parser->at && (unsigned char)*parser->at <= ' ')
        parser->at++;
    if (*parser->at != *token)
        return false;
    size_t length = strlen(token);
    if (strncmp(parser->at, token, length) != 0 ||
        (clc_identifier_length(token) && clc_identifier_length(parser->at) != length))
        return false;
    parser->at += length;
    return true;
}

static clc_status expected(const struct parser *parser, const char *what)
{
    if (!*parser->at)
        return clc_fail(CLC_INVALID, "expected %s at the end", what);
    return clc_fail(CLC_INVALID, "expected %s at '%s'", what, parser->at);
}

static clc_status expect(struct parser *parser, const char *token)
{
    return accept(parser, token) ? clc_ok() : expected(parser, clc_message("'%s'", token));
}

static bool divide(enum operation operation, int64_t a, int64_t b, int64_t *result)
{
    if (b == 0 || (a == INT64_MIN && b == -1))
        return false;
    *result = operation == REMAINDER ? a % b : a / b;
    if (operation == CEIL_DIV || operation == ROUND_UP)
        *result += a % b != 0 && (a < 0) == (b < 0);
    return operation != ROUND_UP || !__builtin_mul_overflow(*result, b, result);
}

static bool calculate(enum operation operation, int64_t a, int64_t b, int64_t *result)
{
    const int64_t exact[] = {
        [OR] = a || b,         [AND] = a && b,        [EQUAL] = a == b, [UNEQUAL] = a != b,
        [AT_MOST] = a <= b,    [AT_LEAST] = a >= b,   [LESS] = (a < b), [GREATER] = (a > b),
        [MIN] = a < b ? a : b, [MAX] = a > b ? a : b,
    };
    switch (operation) {
    case ADD:
        return !__builtin_add_overflow(a, b, result);
    case SUBTRACT:
        return !__builtin_sub_overflow(a, b, result);
    case MULTIPLY:
        return !__builtin_mul_overflow(a, b, result);
    case SHIFT_LEFT:
        return b >= 0 && b < 63 && !__builtin_mul_overflow(a, (int64_t)1 << b, result);
    case SHIFT_RIGHT:
        return b >= 0 && b < 63 && divide(DIVIDE, a, (int64_t)1 << b, result);
    case DIVIDE:
    case REMAINDER:
    case CEIL_DIV:
    case ROUND_UP:
        return divide(operation, a, b, result);
    default:
        *result = exact[operation];
        return true;
    }
}

static int64_t top(struct number number)
{
    return (int64_t)((uint64_t)number.value + number.spread);
}

static struct number between(int64_t low, int64_t high)
{
    return (struct number){low, true, (uint64_t)high - (uint64_t)low};
}

static bool may_be_zero(struct number number)
{
    return number.value <= 0 && top(number) >= 0;
}

static struct number truth(struct number number)
{
    return between(!may_be_zero(number), number.value || number.spread);
}

/* All the other operations rise or fall with each operand, so the corners bound them. */
static struct number apply_to_ranges(enum operation operation, struct number a, struct number b)
{
    struct number anything = between(INT64_MIN, INT64_MAX);
    if (operation == EQUAL || operation == UNEQUAL)
        return top(a) < b.value || top(b) < a.value
                   ? between(operation == UNEQUAL, operation == UNEQUAL)
                   : between(0, 1);
    if (!a.defined || !b.defined || operation == REMAINDER || operation == ROUND_UP ||
        ((operation == DIVIDE || operation == CEIL_DIV) && may_be_zero(b)))
        return anything;
    if (operation == OR || operation == AND) {
        a = truth(a);
        b = truth(b);
    }
    int64_t low = INT64_MAX, high = INT64_MIN, value;
    for (int corner = 0; corner < 4; corner++) {
        int64_t left = corner & 1 ? top(a) : a.value, right = corner & 2 ? top(b) : b.value;
        if (!calculate(operation, left, right, &value)) {
            if (operation != MULTIPLY)
                return anything;
            value = (left < 0) == (right < 0) ? INT64_MAX : INT64_MIN;
        }
        low = value < low ? value : low;
        high = value > high ? value : high;
    }
    return between(low, high);
}

static struct number apply(enum operation operation, struct number a, struct number b)
{
    /* As in C, the right side does not matter once the left has decided. */
    if (a.defined && !truth(a).spread && operation == (truth(a).value ? OR : AND))
        return truth(a);
    if (a.spread || b.spread)
        return apply_to_ranges(operation, a, b);
    struct number result = {0};
    result.defined =
        a.defined && b.defined && calculate(operation, a.value, b.value, &result.value);
    return result;
}

static clc_status unknown_name(const struct parser *parser, size_t length)
{
    struct clc_buffer names = {0};
    for (size_t i = 0; i < parser->count; i++)
        clc_buffer_printf(&names, "%s%s", i ? ", " : "", parser->variables[i].name);
    clc_status status = clc_fail(CLC_INVALID, "'%.*s' is not one of the integers %s", (int)length,
                                 parser->at, clc_buffer_text(&names));
    clc_buffer_free(&names);
    return status;
}

static clc_status parse_atom(struct parser *parser, struct number *out)
{
    if (isdigit((unsigned char)*parser->at)) {
        char *end;
        errno = 0;
        out->value =
            strtoll(parser->at, &end, tolower((unsigned char)parser->at[1]) == 'x' ? 16 : 10);
        out->defined = errno == 0;
        out->spread = 0;
        parser->at = end;
        return clc_ok();
    }
    for (size_t i = 0; i < parser->count; i++) {
        if (accept(parser, parser->variables[i].name)) {
            *out = (struct number){parser->variables[i].value, true, parser->variables[i].spread};
            return clc_ok();
        }
    }
    size_t length = clc_identifier_length(parser->at);
    return length ? unknown_name(parser, length) : expected(parser, "a number or a name");
}

// NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it.
static clc_status parse(struct parser *parser, int precedence, struct number *out);

static clc_status parse_call(struct parser *parser, enum operation operation, struct number *out)
{
    struct number second;
    CLC_TRY(expect(parser, "("));
    CLC_TRY(parse(parser, 0, out));
    CLC_TRY(expect(parser, ","));
    CLC_TRY(parse(parser, 0, &second));
    *out = apply(operation, *out, second);
    return expect(parser, ")");
}

static clc_status parse_unary(struct parser *parser, enum operation operation, int precedence,
                              struct number *out)
{
    CLC_TRY(parse(parser, precedence, out));
    *out = apply(operation, between(0, 0), *out);
    return clc_ok();
}

static clc_status parse_operand(struct parser *parser, struct number *out)
{
    if (accept(parser, "(")) {
        CLC_TRY(parse(parser, 0, out));
        return expect(parser, ")");
    }
    if (accept(parser, "-"))
        return parse_unary(parser, SUBTRACT, UNARY_PRECEDENCE, out);
    if (accept(parser, "!"))
        return parse_unary(parser, EQUAL, UNARY_PRECEDENCE, out);
    if (accept(parser, "not"))
        return parse_unary(parser, EQUAL, NOT_PRECEDENCE, out);
    for (size_t i = 0; i < CLC_COUNT(functions); i++) {
        if (accept(parser, functions[i].text))
            return parse_call(parser, functions[i].operation, out);
    }
    return parse_atom(parser, out);
}

static const struct symbol *accept_operator(struct parser *parser, int precedence)
{
    struct parser ahead = *parser;
    for (size_t i = 0; i < CLC_COUNT(operators); i++) {
        if (!accept(&ahead, operators[i].text))
            continue;
        if (operators[i].precedence < precedence)
            return NULL;
        *parser = ahead;
        return &operators[i];
    }
    return NULL;
}

/* Reads on while the operators bind at least as tightly as `precedence`. */
static clc_status parse(struct parser *parser, int precedence, struct number *out)
{
    if (++parser->depth > MAX_DEPTH)
        return clc_fail(CLC_UNSUPPORTED, "it nests more than %d deep", MAX_DEPTH);
    CLC_TRY(parse_operand(parser, out));
    for (const struct symbol *symbol; (symbol = accept_operator(parser, precedence));) {
        struct number right;
        CLC_TRY(parse(parser, symbol->precedence + 1, &right));
        *out = apply(symbol->operation, *out, right);
    }
    parser->depth--;
    return clc_ok();
}
// NOLINTEND(misc-no-recursion)

clc_status clc_expression_evaluate(const char *text, const struct clc_variable *variables,
                                   size_t count, int64_t *value, bool *defined)
{
    struct parser parser = {.at = text, .variables = variables, .count = count};
    struct number result = {0};
    CLC_TRY(parse(&parser, 0, &result));
    parser.at += strspn(parser.at, " \t\r\n");
    if (*parser.at)
        return expected(&parser, "an operator");
    *value = result.value;
    *defined = result.defined;
    return clc_ok();
}

bool clc_expression_may_hold(const char *text, const struct clc_variable *variables, size_t count)
{
    struct parser parser = {.at = text, .variables = variables, .count = count};
    struct number result = {0};
    return !clc_failed(parse(&parser, 0, &result)) && result.defined && top(truth(result));
}
