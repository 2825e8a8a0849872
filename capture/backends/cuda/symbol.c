#include "capture/backends/cuda/symbol.h"

#include "base/source/signature.h"
#include "base/text/demangle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    QUALIFIER_CONST = 1 /* CL_KERNEL_ARG_TYPE_CONST */
};

/* The first spelling is C++'s. A vector's name is the second, followed by its length. */
static const struct number {
    const char *written, *in_vector, *type;
    size_t size;
} numbers[] = {
    {"bool", NULL, "uchar", 1},
    {"char", "char", "char", 1},
    {"signed char", NULL, "char", 1},
    {"unsigned char", "uchar", "uchar", 1},
    {"short", "short", "short", 2},
    {"unsigned short", "ushort", "ushort", 2},
    {"int", "int", "int", 4},
    {"unsigned int", "uint", "uint", 4},
    {"long", "long", "long", 8},
    {"unsigned long", "ulong", "ulong", 8},
    {"long long", "longlong", "long", 8},
    {"unsigned long long", "ulonglong", "ulong", 8},
    {"float", "float", "float", 4},
    {"double", "double", "double", 8},
    {"__half", "__half", "half", 2},
    {"_Float16", NULL, "half", 2},
    {"c10::Half", NULL, "half", 2},
    {"cutlass::half_t", NULL, "half", 2},
    {"Eigen::half", NULL, "half", 2},
    {"__nv_bfloat16", "__nv_bfloat16", "bfloat16", 2},
    {"c10::BFloat16", NULL, "bfloat16", 2},
    {"cutlass::bfloat16_t", NULL, "bfloat16", 2},
    {"Eigen::bfloat16", NULL, "bfloat16", 2},
    {"__nv_fp8_e4m3", NULL, "float8_e4m3fn", 1},
    {"c10::Float8_e4m3fn", NULL, "float8_e4m3fn", 1},
    {"cutlass::float_e4m3_t", NULL, "float8_e4m3fn", 1},
    {"__nv_fp8_e5m2", NULL, "float8_e5m2", 1},
    {"c10::Float8_e5m2", NULL, "float8_e5m2", 1},
    {"cutlass::float_e5m2_t", NULL, "float8_e5m2", 1},
};

char *symbol_readable(const char *symbol)
{
    return clc_demangle(symbol, false);
}

static bool take_ending(char *text, const char *ending)
{
    size_t size = strlen(text), length = strlen(ending);
    bool ends = size >= length && strcmp(text + size - length, ending) == 0;
    if (ends)
        text[size - length] = '\0';
    return ends;
}

/* Returns whether there was a `const` among them. */
static bool take_qualifiers(char *written)
{
    bool is_const = false;
    for (;;) {
        if (take_ending(written, " const"))
            is_const = true;
        else if (!take_ending(written, " volatile") && !take_ending(written, " restrict"))
            return is_const;
    }
}

/* `lanes` is 1, or how many of the number lie side by side. */
static const struct number *number_of(char *written, unsigned *lanes)
{
    static const char complex[] = "::complex<";
    char *inner = strstr(written, complex);
    bool is_complex =
        inner && !memchr(written, '<', (size_t)(inner - written)) && take_ending(written, ">");
    *lanes = is_complex ? 2 : 1;
    if (is_complex)
        written = inner + strlen(complex);
    /* CUDA 13 has each vector of 32 bytes in two alignments. */
    if (!take_ending(written, "_16a"))
        take_ending(written, "_32a");
    for (const struct number *number = numbers; number < numbers + CLC_COUNT(numbers); number++) {
        size_t stem = number->in_vector ? strlen(number->in_vector) : 0;
        if (strcmp(written, number->written) == 0)
            return number;
        if (stem && !is_complex && strncmp(written, number->in_vector, stem) == 0 &&
            written[stem] >= '1' && written[stem] <= '4' && !written[stem + 1]) {
            *lanes = (unsigned)(written[stem] - '0');
            return number;
        }
    }
    return NULL;
}

/* Three lanes have no padding here, so a pointer to them is one to their scalars. */
static void read_type(char *written, size_t size, struct clc_arena *arena,
                      struct clc_kernel_parameter *parameter)
{
    unsigned lanes;
    take_qualifiers(written);
    bool is_pointer = take_ending(written, "*");
    bool is_const = take_qualifiers(written);
    const struct number *number = number_of(written, &lanes);
    if (!number ||
        (is_pointer ? size != sizeof(void *) : size != number->size * lanes || lanes == 3))
        return;
    parameter->qualifiers = is_const ? QUALIFIER_CONST : 0;
    parameter->type = clc_arena_printf(arena, "%s%.0u%s", number->type, lanes % 2 ? 0 : lanes,
                                       is_pointer ? "*" : "");
}

/* Reads the list backwards from its closing bracket, since the name has brackets too. */
void symbol_types(const char *symbol, const struct clc_span *places, size_t count,
                  struct clc_arena *arena, struct clc_kernel_parameter *parameters)
{
    char *text = clc_demangle(symbol, true);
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
        read_type(at + 1 + (at[1] == ' '), places[left].size, arena, &parameters[left]);
        whole = sign == '(';
        *at = '\0';
    }
    for (size_t i = 0; (left || !whole) && i < count; i++)
        parameters[i] = (struct clc_kernel_parameter){0};
    free(text);
}

/* As a mangled name has it. */
static const char *usual_spelling(const char *type)
{
    static const char *const pairs[][2] = {{"unsigned", "unsigned int"},
                                           {"long int", "long"},
                                           {"long long int", "long long"},
                                           {"size_t", "unsigned long"},
                                           {"ptrdiff_t", "long"},
                                           {"half", "__half"},
                                           {"half2", "__half2"},
                                           {"nv_bfloat16", "__nv_bfloat16"},
                                           {"int8_t", "char"},
                                           {"uint8_t", "unsigned char"},
                                           {"int16_t", "short"},
                                           {"uint16_t", "unsigned short"},
                                           {"int32_t", "int"},
                                           {"uint32_t", "unsigned int"},
                                           {"int64_t", "long"},
                                           {"uint64_t", "unsigned long"},
                                           {"unsigned long long int", "unsigned long long"}};
    for (size_t i = 0; i < CLC_COUNT(pairs); i++)
        if (strcmp(type, pairs[i][0]) == 0)
            return pairs[i][1];
    return type;
}

void symbol_declared(const char *source, const char *options, const char *name, bool mangled,
                     const struct clc_span *places, size_t count, struct clc_arena *arena,
                     struct clc_kernel_parameter *parameters)
{
    struct clc_signature signature;
    if (!clc_signature_read(source, options, name, arena, &signature) || signature.conditional ||
        signature.count != count)
        return;
    for (size_t i = 0; i < count; i++) {
        const struct clc_written_parameter *written = &signature.parameters[i];
        char *type = clc_arena_printf(arena, "%s%s%s", usual_spelling(written->type),
                                      written->is_const && written->is_pointer ? " const" : "",
                                      written->is_pointer ? "*" : "");
        parameters[i].name = written->name;
        if (type && !mangled)
            read_type(type, places[i].size, arena, &parameters[i]);
    }
}
