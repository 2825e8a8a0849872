/* The values of elements: reading them from memory and from text, and writing them as text. */
#include "analysis/types/element.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t clc_member_bits(const struct clc_member *member, const void *item, uint32_t lane)
{
    const uint8_t *bytes = (const uint8_t *)item + member->offset + (size_t)lane * member->size;
    uint64_t bits = 0;
    for (unsigned i = 0; i < member->size; i++)
        bits |= (uint64_t)bytes[i] << 8 * i;
    if (member->bits)
        return bits >> member->shift & ((1u << member->bits) - 1);
    if (clc_scalar_info(member->scalar)->is_signed && member->size < 8 &&
        bytes[member->size - 1] & 0x80)
        bits |= UINT64_MAX << 8 * member->size;
    return bits;
}

/* The stored value that stands for 1. */
static double normalized_one(const struct clc_member *member)
{
    unsigned bits = member->bits ? member->bits : 8u * member->size;
    return (double)((1u << (bits - clc_scalar_info(member->scalar)->is_signed)) - 1);
}

double clc_member_number(const struct clc_member *member, uint64_t bits)
{
    union {
        uint32_t bits;
        float number;
    } narrow = {(uint32_t)bits};
    union {
        uint64_t bits;
        double number;
    } wide = {bits};
    if (member->scalar == CLC_SCALAR_FLOAT)
        return narrow.number;
    if (member->scalar == CLC_SCALAR_DOUBLE)
        return wide.number;
    if (clc_scalar_is_small_float(member->scalar))
        return clc_small_float_value(member->scalar, (uint16_t)bits);
    const struct clc_scalar_info *info = clc_scalar_info(member->scalar);
    double number = info->is_signed ? (double)(int64_t)bits : (double)bits;
    return info->class == CLC_CLASS_NORMALIZED ? fmax(number / normalized_one(member), -1) : number;
}

/* The stored form of the value that `text` starts with, for a member that is no integer. */
static uint64_t parse_real(const struct clc_member *member, const char *text, char **end)
{
    uint64_t bits = 0;
    if (member->scalar == CLC_SCALAR_FLOAT) {
        float narrow = strtof(text, end);
        memcpy(&bits, &narrow, sizeof narrow);
        return bits;
    }
    double number = strtod(text, end);
    if (clc_scalar_is_small_float(member->scalar))
        return clc_small_float_bits(member->scalar, number);
    if (member->scalar != CLC_SCALAR_DOUBLE)
        return (uint64_t)llrint(fmin(fmax(number, -1), 1) * normalized_one(member));
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static void format_real(const struct clc_member *member, uint64_t bits, char text[CLC_SCALAR_TEXT])
{
    double number = clc_member_number(member, bits);
    /* Starting at the digits before the point keeps 100 from becoming 1e+02. */
    int digits = fabs(number) >= 1 && fabs(number) < 1e9 ? (int)log10(fabs(number)) + 1 : 1;
    for (; digits <= 17; digits++) {
        snprintf(text, CLC_SCALAR_TEXT, "%.*g", digits, number);
        if (!isfinite(number) || parse_real(member, text, NULL) == bits)
            return;
    }
}

void clc_member_format(const struct clc_member *member, uint64_t bits, char text[CLC_SCALAR_TEXT])
{
    const struct clc_scalar_info *info = clc_scalar_info(member->scalar);
    if (info->class == CLC_CLASS_OPAQUE)
        snprintf(text, CLC_SCALAR_TEXT, "0x%02" PRIx64, bits);
    else if (info->class != CLC_CLASS_INTEGER)
        format_real(member, bits, text);
    else if (info->is_signed)
        snprintf(text, CLC_SCALAR_TEXT, "%" PRId64, (int64_t)bits);
    else
        snprintf(text, CLC_SCALAR_TEXT, "%" PRIu64, bits);
}

void clc_item_format(const struct clc_type *type, const void *item, struct clc_buffer *out)
{
    bool named = type->members[0].name[0] != '\0';
    for (uint32_t i = 0; i < type->member_count; i++) {
        const struct clc_member *member = &type->members[i];
        if (named)
            clc_buffer_printf(out, "%s%s = ", i ? ", " : "{", member->name);
        for (uint32_t lane = 0; lane < member->count; lane++) {
            char text[CLC_SCALAR_TEXT];
            clc_member_format(member, clc_member_bits(member, item, lane), text);
            clc_buffer_printf(out, "%s%s", lane ? ", " : member->count > 1 ? "(" : "", text);
        }
        if (member->count > 1)
            clc_buffer_printf(out, ")");
    }
    if (named)
        clc_buffer_printf(out, "}");
}

static uint64_t largest(const struct clc_member *member)
{
    uint64_t all = member->size < 8 ? ((uint64_t)1 << 8 * member->size) - 1 : UINT64_MAX;
    return clc_scalar_info(member->scalar)->is_signed ? all / 2 : all;
}

static bool parse_integer(const struct clc_member *member, const char *text, char **end,
                          uint64_t *bits)
{
    bool negative = *text == '-';
    const char *digits = text + (negative || *text == '+');
    if (!isdigit((unsigned char)*digits))
        return false;
    bool hexadecimal = digits[0] == '0' && tolower((unsigned char)digits[1]) == 'x';
    errno = 0;
    uint64_t size = strtoull(digits, end, hexadecimal ? 16 : 10);
    uint64_t most = !negative                                    ? largest(member)
                    : clc_scalar_info(member->scalar)->is_signed ? largest(member) + 1
                                                                 : 0;
    *bits = negative ? 0 - size : size;
    *end += strspn(*end, "uUlL");
    return errno == 0 && size <= most;
}

static bool parse_scalar(const struct clc_member *member, const char **text, uint64_t *bits)
{
    const struct clc_scalar_info *info = clc_scalar_info(member->scalar);
    char *end = NULL;
    if (info->class == CLC_CLASS_INTEGER || info->class == CLC_CLASS_OPAQUE) {
        if (!parse_integer(member, *text, &end, bits))
            return false;
    } else {
        double number = strtod(*text, NULL);
        *bits = parse_real(member, *text, &end);
        int first = tolower((unsigned char)(*text)[strspn(*text, "+-")]);
        double stored = clc_member_number(member, *bits);
        if (end == *text || (!isfinite(stored) && first != (isnan(stored) ? 'n' : 'i')))
            return false;
        if (info->class == CLC_CLASS_NORMALIZED &&
            !(number <= 1 && number >= (info->is_signed ? -1 : 0)))
            return false;
        end += *end == 'f' || *end == 'F';
    }
    *text = end + strspn(end, " )}]");
    return **text == ',' || **text == '\0';
}

static clc_status does_not_fit(const struct clc_member *member, const char *text)
{
    const struct clc_scalar_info *info = clc_scalar_info(member->scalar);
    int size = (int)strcspn(text, ",");
    if (info->class == CLC_CLASS_FLOAT || info->class == CLC_CLASS_NORMALIZED)
        return clc_fail(CLC_INVALID, "'%.*s' is not a number that fits in type %s", size, text,
                        info->name);
    uint64_t most = largest(member);
    return clc_fail(
        CLC_INVALID,
        "'%.*s' does not fit %s, which holds whole numbers from %s%" PRIu64 " to %" PRIu64, size,
        text, info->name, info->is_signed ? "-" : "", info->is_signed ? most + 1 : 0, most);
}

clc_status clc_item_parse(const struct clc_type *type, const char *text, void *item)
{
    size_t wanted = 0, given = 1;
    for (uint32_t i = 0; i < type->member_count; i++)
        wanted += type->members[i].count;
    for (const char *at = text; *at; at++)
        given += *at == ',';
    if (given != 1 && given != wanted)
        return clc_fail(CLC_INVALID, "'%s' has %zu numbers, but %s takes %zu", text, given,
                        type->name, wanted);

    memset(item, 0, type->size);
    const char *at = text;
    for (uint32_t i = 0; i < type->member_count; i++) {
        const struct clc_member *member = &type->members[i];
        uint8_t *bytes = (uint8_t *)item + member->offset;
        for (uint32_t lane = 0; lane < member->count; lane++) {
            const char *start = given == 1 ? text : at + (*at == ',');
            at = start += strspn(start, " ({[");
            uint64_t bits = 0;
            if (!parse_scalar(member, &at, &bits))
                return does_not_fit(member, start);
            for (unsigned byte = 0; byte < member->size; byte++)
                *bytes++ |= (uint8_t)(bits << member->shift >> 8 * byte);
        }
    }
    return clc_ok();
}
