#include "capture/backends/cuda/symbol.h"

#include <stdlib.h>
#include <string.h>

/* Else libiberty declares a basename() that clashes with the C library's. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

static const struct {
    const char *written, *type;
    size_t size;
} numbers[] = {
    {"bool", "uchar", 1},  {"char", "char", 1},           {"signed char", "char", 1},
    {"short", "short", 2}, {"unsigned char", "uchar", 1}, {"unsigned short", "ushort", 2},
    {"int", "int", 4},     {"unsigned int", "uint", 4},   {"__half", "half", 2},
    {"float", "float", 4}, {"double", "double", 8},
};

char *symbol_readable(const char *symbol)
{
    return cplus_demangle_v3(symbol, DMGL_ANSI);
}

static const char *type_of(const char *written, size_t size)
{
    for (size_t i = 0; i < CLC_COUNT(numbers); i++)
        if (strcmp(written, numbers[i].written) == 0 && size == numbers[i].size)
            return numbers[i].type;
    return NULL;
}

/* Reads the list backwards from its closing bracket, since the name has brackets too. */
void symbol_types(const char *symbol, const struct clc_span *places, size_t count,
                  struct clc_kernel_parameter *parameters)
{
    char *text = cplus_demangle_v3(symbol, DMGL_ANSI | DMGL_PARAMS);
    char *at = text ? strrchr(text, ')') : NULL;
    size_t left = count;
    bool whole = false;
    if (at)
        *at = '\0';
    for (int depth = 0; at && at > text && left && !whole;) {
        char sign = *--at;
        if (depth || (sign != ',' && sign != '(')) {
            depth += (strchr(")>]}", sign) != NULL) - (strchr("(<[{", sign) != NULL);
            continue;
        }
        left--;
        parameters[left].type = type_of(at + 1 + (sign == ','), places[left].size);
        whole = sign == '(';
        *at = '\0';
    }
    for (size_t i = 0; (left || !whole) && i < count; i++)
        parameters[i].type = NULL;
    free(text);
}
