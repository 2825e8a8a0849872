#include "analysis/types/element.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static const struct clc_scalar_info scalars[] = {
    [CLC_SCALAR_BYTE] = {"byte", 1, CLC_CLASS_OPAQUE, false, "|u1"},
    [CLC_SCALAR_CHAR] = {"char", 1, CLC_CLASS_INTEGER, true, "|i1"},
    [CLC_SCALAR_UCHAR] = {"uchar", 1, CLC_CLASS_INTEGER, false, "|u1"},
    [CLC_SCALAR_SHORT] = {"short", 2, CLC_CLASS_INTEGER, true, "<i2"},
    [CLC_SCALAR_USHORT] = {"ushort", 2, CLC_CLASS_INTEGER, false, "<u2"},
    [CLC_SCALAR_INT] = {"int", 4, CLC_CLASS_INTEGER, true, "<i4"},
    [CLC_SCALAR_UINT] = {"uint", 4, CLC_CLASS_INTEGER, false, "<u4"},
    [CLC_SCALAR_LONG] = {"long", 8, CLC_CLASS_INTEGER, true, "<i8"},
    [CLC_SCALAR_ULONG] = {"ulong", 8, CLC_CLASS_INTEGER, false, "<u8"},
    [CLC_SCALAR_HALF] = {"half", 2, CLC_CLASS_FLOAT, false, "<f2"},
    [CLC_SCALAR_FLOAT] = {"float", 4, CLC_CLASS_FLOAT, false, "<f4"},
    [CLC_SCALAR_DOUBLE] = {"double", 8, CLC_CLASS_FLOAT, false, "<f8"},
    [CLC_SCALAR_BFLOAT16] = {"bfloat16", 2, CLC_CLASS_FLOAT, false, "<f4"},
    [CLC_SCALAR_FLOAT8_E4M3] = {"float8_e4m3fn", 1, CLC_CLASS_FLOAT, false, "<f4"},
    [CLC_SCALAR_FLOAT8_E5M2] = {"float8_e5m2", 1, CLC_CLASS_FLOAT, false, "<f4"},
    [CLC_SCALAR_SNORM8] = {"snorm8", 1, CLC_CLASS_NORMALIZED, true, "|i1"},
    [CLC_SCALAR_UNORM8] = {"unorm8", 1, CLC_CLASS_NORMALIZED, false, "|u1"},
    [CLC_SCALAR_SNORM16] = {"snorm16", 2, CLC_CLASS_NORMALIZED, true, "<i2"},
    [CLC_SCALAR_UNORM16] = {"unorm16", 2, CLC_CLASS_NORMALIZED, false, "<u2"},
    [CLC_SCALAR_UNORM_BITS] = {"unorm", 4, CLC_CLASS_NORMALIZED, false, "<u4"},
    [CLC_SCALAR_POINTER] = {"pointer", 8, CLC_CLASS_OPAQUE, false, "<u8"},
};

const struct clc_scalar_info *clc_scalar_info(enum clc_scalar scalar)
{
    return &scalars[scalar];
}

void clc_type_of_scalar(enum clc_scalar scalar, unsigned lanes, struct clc_type *type)
{
    const struct clc_scalar_info *info = &scalars[scalar];
    if (lanes == 1)
        snprintf(type->name, sizeof type->name, "%s", info->name);
    else
        snprintf(type->name, sizeof type->name, "%s%s%u", info->name,
                 info->class == CLC_CLASS_NORMALIZED ? " x " : "", lanes);
    type->scalars = lanes == 3 ? 4 : lanes;
    type->size = type->alignment = type->scalars * info->size;
    type->member_count = 1;
    type->members[0] = (struct clc_member){.scalar = scalar, .count = lanes, .size = info->size};
}

/* Spellings that C allows for the integer types. */
static const char *short_spelling(const char *name)
{
    static const char *const spellings[][2] = {
        {"unsigned", "uint"},        {"unsigned int", "uint"},
        {"unsigned char", "uchar"},  {"unsigned short", "ushort"},
        {"unsigned long", "ulong"},  {"unsigned short int", "ushort"},
        {"signed", "int"},           {"unsigned long int", "ulong"},
        {"signed int", "int"},       {"signed char", "char"},
        {"signed short", "short"},   {"signed long", "long"},
        {"short int", "short"},      {"long int", "long"},
        {"bool", "uchar"},           {"atomic_int", "int"},
        {"atomic_uint", "uint"},     {"atomic_long", "long"},
        {"atomic_ulong", "ulong"},   {"atomic_float", "float"},
        {"atomic_double", "double"}, {"atomic_flag", "int"},
    };
    for (size_t i = 0; i < CLC_COUNT(spellings); i++)
        if (strcmp(name, spellings[i][0]) == 0)
            return spellings[i][1];
    return name;
}

bool clc_type_parse(const char *name, struct clc_type *type)
{
    name = short_spelling(name);
    for (enum clc_scalar scalar = 0; scalar < CLC_COUNT(scalars); scalar++) {
        size_t length = strlen(scalars[scalar].name);
        if (scalar == CLC_SCALAR_UNORM_BITS || strncmp(name, scalars[scalar].name, length) != 0)
            continue;
        unsigned long lanes = 1;
        if (name[length]) {
            char *end;
            lanes = strtoul(name + length, &end, 10);
            if (*end || name[length] < '1' || lanes < 2 || lanes > 16 ||
                (lanes != 3 && !powerof2(lanes)) || scalar < CLC_SCALAR_CHAR ||
                scalar > CLC_SCALAR_BFLOAT16)
                continue;
        }
        clc_type_of_scalar(scalar, (unsigned)lanes, type);
        return true;
    }
    return false;
}

static void name_member(struct clc_member *member, const char *name, const char *inner,
                        uint64_t element, uint64_t elements)
{
    char index[16] = "";
    if (elements > 1)
        snprintf(index, sizeof index, "[%u]", (unsigned)element);
    snprintf(member->name, sizeof member->name, "%s",
             clc_message("%s%s%s%s", name, index, *inner && (*name || *index) ? "." : "", inner));
}

bool clc_type_has_padding(const struct clc_type *type)
{
    uint32_t used = 0;
    for (uint32_t i = 0; i < type->member_count; i++)
        used += type->members[i].count * type->members[i].size;
    return used < type->size;
}

bool clc_type_place(struct clc_type *type, const char *name, const struct clc_type *member,
                    uint64_t count, uint64_t offset)
{
    if (count == 0 || count > CLC_MAX_ITEM_SIZE || offset < type->size ||
        offset + count * member->size > CLC_MAX_ITEM_SIZE)
        return false;

    /* An array without gaps is one run of scalars, however long it is. */
    bool dense = member->member_count == 1 && !clc_type_has_padding(member);
    uint64_t copies = dense ? 1 : count;
    if (type->member_count + copies * member->member_count > CLC_MAX_MEMBERS)
        return false;
    for (uint64_t copy = 0; copy < copies; copy++) {
        for (uint32_t i = 0; i < member->member_count; i++) {
            struct clc_member *added = &type->members[type->member_count++];
            *added = member->members[i];
            added->offset += (uint32_t)(offset + copy * member->size);
            added->first += type->scalars + (uint32_t)copy * member->scalars;
            if (dense)
                added->count *= (uint32_t)count;
            name_member(added, name, member->members[i].name, copy, copies);
        }
    }
    type->size = (uint32_t)(offset + count * member->size);
    type->scalars += (uint32_t)count * member->scalars;
    if (member->alignment > type->alignment)
        type->alignment = member->alignment;
    return true;
}

bool clc_type_end(struct clc_type *type, const char *name)
{
    if (type->member_count == 0 || roundup(type->size, type->alignment) > CLC_MAX_ITEM_SIZE)
        return false;
    type->size = (uint32_t)roundup(type->size, type->alignment);
    snprintf(type->name, sizeof type->name, "%s", name);
    return true;
}
