/* Reads types as people write them in a rule. */
#include "analysis/types/element.h"

#include "base/number.h"
#include "base/text/words.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static const char *numpy_meaning(const char *name)
{
    static const char *const meanings[][2] = {
        {"float16", "half"},
        {"float32", "float"},
        {"float64", "double"},
        {"int8", "char"},
        {"int16", "short"},
        {"int32", "int"},
        {"int64", "long"},
        {"uint8", "uchar"},
        {"uint16", "ushort"},
        {"uint32", "uint"},
        {"uint64", "ulong"},
        {"single", "float"},
        {"complex128", "double2"},
        {"complex64", "float2"},
        {"bool_", "uchar"},
        {"bf16", "bfloat16"},
        {"fp16", "half"},
        {"fp32", "float"},
        {"fp64", "double"},
        {"fp8_e4m3", "float8_e4m3fn"},
        {"float8_e4m3", "float8_e4m3fn"},
        {"e4m3", "float8_e4m3fn"},
        {"fp8_e5m2", "float8_e5m2"},
        {"e5m2", "float8_e5m2"},
        {"complex32", "half2"},
    };
    for (size_t i = 0; i < CLC_COUNT(meanings); i++)
        if (strcmp(name, meanings[i][0]) == 0)
            return meanings[i][1];
    for (enum clc_scalar scalar = CLC_SCALAR_CHAR; scalar <= CLC_SCALAR_DOUBLE; scalar++)
        if (strcmp(name + strspn(name, "<|="), clc_scalar_info(scalar)->numpy + 1) == 0)
            return clc_scalar_info(scalar)->name;
    return NULL;
}

static bool take_prefix(char **text, const char *prefix)
{
    bool found = clc_starts_with(*text, prefix);
    *text += found ? strlen(prefix) : 0;
    return found;
}

bool clc_type_read(const char *text, struct clc_type *type, const char **other)
{
    char lower[64] = "", *name = lower;
    size_t size = 0;
    for (text += strspn(text, " "); *text && size + 1 < sizeof lower; text++)
        if (*text != ' ' || (text[1] && text[1] != ' '))
            lower[size++] = (char)tolower((unsigned char)*text);
    while (take_prefix(&name, "const ") || take_prefix(&name, "volatile "))
        continue;
    bool opencl = take_prefix(&name, "cl_");
    bool numpy =
        take_prefix(&name, "np.") || take_prefix(&name, "numpy.") || take_prefix(&name, "torch.");
    if (!take_prefix(&name, "__nv_"))
        take_prefix(&name, "__");
    if (size > 2 && strcmp(lower + size - 2, "_t") == 0) {
        lower[size - 2] = '\0';
        numpy = true;
    }
    const char *meaning = opencl ? NULL : numpy_meaning(name);
    *other = NULL;
    if (!(numpy && meaning) && clc_type_parse(name, type)) {
        *other = meaning;
        return true;
    }
    return meaning && clc_type_parse(meaning, type);
}

/* Cuts "[2][3]" off the end of a declarator, and gives the number of elements, or 0. */
static uint64_t cut_lengths(char *text)
{
    uint64_t count = 1, length;
    char *bracket = text + strcspn(text, "[");
    for (const char *at = bracket; *at; at += 1 + strspn(at + 1, " ")) {
        if (*at++ != '[' || !clc_take_decimal(&at, &length) || *at != ']' ||
            __builtin_mul_overflow(count, length, &count))
            return 0;
    }
    while (bracket > text && bracket[-1] == ' ')
        bracket--;
    *bracket = '\0';
    return count;
}

static bool add_declaration(struct clc_type *type, char *rest)
{
    struct clc_type base, pointer;
    clc_type_of_scalar(CLC_SCALAR_POINTER, 1, &pointer);
    bool known = false;
    for (bool first = true; rest; first = false) {
        char *text = strsep(&rest, ","), name[sizeof base.members[0].name];
        const char *other;
        uint64_t count = cut_lengths(text);
        bool points = strchr(text, '*');
        char *start = text + strlen(text);
        while (start > text && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
            start--;
        snprintf(name, sizeof name, "%s", start);
        if (first && clc_type_read(text, &base, &other)) {
            known = true;
            snprintf(name, sizeof name, "f%u", type->member_count);
        } else if (first) {
            *start = '\0';
            text[strcspn(text, "*")] = '\0';
            known = clc_type_read(text, &base, &other);
        } else if (text + strspn(text, " *") != start) {
            return false;
        }
        const struct clc_type *member = points ? &pointer : &base;
        if (!*name || !(known || points) ||
            !clc_type_place(type, name, member, count,
                            roundup((uint64_t)type->size, member->alignment)))
            return false;
    }
    return true;
}

bool clc_type_add_declared(struct clc_type *type, const char *text)
{
    char *copy = strdup(text), *rest = copy;
    bool valid = copy != NULL;
    for (char *at = copy; at && *at; at++)
        *at = isspace((unsigned char)*at) ? ' ' : *at;
    for (char *declaration; valid && (declaration = strsep(&rest, ";"));)
        valid = !declaration[strspn(declaration, " ")] || add_declaration(type, declaration);
    free(copy);
    return valid;
}
