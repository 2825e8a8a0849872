#include "format/api/api.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "generated/cuda.h"
#ifdef CLC_HAVE_LEVEL_ZERO
#include "generated/level_zero.h"
#endif

static const struct clc_api *const apis[] = {
    &clc_opencl,
    &clc_cuda,
#ifdef CLC_HAVE_LEVEL_ZERO
    &clc_level_zero,
#endif
};

const struct clc_api_function *clc_api_find(const char *name)
{
    for (size_t i = 0; i < CLC_COUNT(apis); i++) {
        for (size_t j = 0; j < apis[i]->function_limit; j++) {
            const struct clc_api_function *function = &apis[i]->functions[j];
            if (function->name && !function->extension && strcmp(function->name, name) == 0)
                return function;
        }
    }
    return NULL;
}

const struct clc_api_function *clc_api_function_of(uint64_t id)
{
    for (size_t i = 0; i < CLC_COUNT(apis); i++) {
        uint64_t number = id - CLC_FUNCTION_ID(apis[i]->domain, 0);
        if (number < apis[i]->function_limit && apis[i]->functions[number].name)
            return &apis[i]->functions[number];
    }
    return NULL;
}

const struct clc_api_function *clc_api_describe(const struct clc_function *record)
{
    const struct clc_api_function *function = clc_api_function_of(record->id);
    if (!function || function->parameter_count != record->parameter_count)
        return NULL;
    return strcmp(function->name, record->name) == 0 ? function : NULL;
}

const struct clc_api_function *clc_api_variant(const struct clc_api_function *function,
                                               uint32_t version)
{
    return function->older && version < function->older->before ? function->older : function;
}

const struct clc_api_type *clc_api_find_type(const char *name)
{
    for (size_t i = 0; i < CLC_COUNT(apis) && *name; i++)
        for (size_t j = 0; j < apis[i]->type_count; j++)
            if (strcmp(apis[i]->types[j].name, name) == 0)
                return &apis[i]->types[j];
    return NULL;
}

const struct clc_api_constant *clc_api_find_constant(const struct clc_api_type *type, int64_t value)
{
    for (size_t i = 0; type && i < type->constant_count; i++)
        if (type->constants[i].value == value)
            return &type->constants[i];
    return NULL;
}

const char *clc_api_enum_name(const char *type, int64_t value)
{
    const struct clc_api_constant *constant = clc_api_find_constant(clc_api_find_type(type), value);
    return constant ? constant->name : NULL;
}

const char *clc_api_error_name(int code)
{
    static _Thread_local char unknown[32];
    const char *name = clc_api_enum_name("cl_error", code);
    if (name)
        return name;
    snprintf(unknown, sizeof(unknown), "OpenCL error %d", code);
    return unknown;
}

static void format_bits(const struct clc_api_type *type, uint64_t bits, struct clc_buffer *out)
{
    const char *separator = "";
    for (size_t i = 0; i < type->constant_count; i++) {
        uint64_t mask = (uint64_t)type->constants[i].value;
        if (mask == 0 || (bits & mask) != mask)
            continue;
        clc_buffer_printf(out, "%s%s", separator, type->constants[i].name);
        separator = "|";
        bits &= ~mask;
    }
    if (bits || !*separator)
        clc_buffer_printf(out, "%s%#" PRIx64, separator, bits);
}

void clc_api_format_number(const struct clc_api_type *type, uint64_t number, struct clc_buffer *out)
{
    const struct clc_api_constant *constant = clc_api_find_constant(type, (int64_t)number);
    enum clc_api_class class = type ? type->class : CLC_CLASS_UNSIGNED;
    const union {
        uint32_t bits;
        float value;
    } real = {(uint32_t)number};
    if (constant)
        clc_buffer_append(out, constant->name, strlen(constant->name));
    else if (class == CLC_CLASS_BITS)
        format_bits(type, number, out);
    else if (class == CLC_CLASS_REAL)
        clc_buffer_printf(out, "%.9g", (double)real.value);
    else if (class == CLC_CLASS_VERSION)
        clc_buffer_printf(out, "%" PRIu64 ".%" PRIu64 ".%" PRIu64, number >> 22,
                          number >> 12 & 0x3ff, number & 0xfff);
    else if (class == CLC_CLASS_SIGNED || class == CLC_CLASS_STATUS)
        clc_buffer_printf(out, "%" PRId64, (int64_t)number);
    else if (class == CLC_CLASS_UNSIGNED)
        clc_buffer_printf(out, "%" PRIu64, number);
    else
        clc_buffer_printf(out, "%#" PRIx64, number);
}

const struct clc_api_type *clc_api_property_step(struct clc_api_property_walk *walk,
                                                 const struct clc_api_type *list, uint64_t word)
{
    if (!walk->in_value) {
        walk->key = clc_api_find_constant(list, (int64_t)word);
        walk->ended = word == 0;
        walk->in_value = word != 0;
        return word ? list : NULL;
    }
    bool many = walk->key && walk->key->many;
    walk->in_value = many && word != 0;
    return walk->key && (word != 0 || !many) ? walk->key->type : NULL;
}
