/* Flattens libclang's types into members at the offsets that it gives. */
#include "analysis/clang/kernels.h"

#include <stdio.h>
#include <string.h>

struct record {
    struct clc_type *type;
    bool is_union, valid;
    enum clc_scalar scalar; /* of all of a union's members, or else bytes */
    unsigned fields;
};

static enum clc_scalar scalar_of(CXType type)
{
    switch (type.kind) {
    case CXType_Char_S:
    case CXType_SChar:
        return CLC_SCALAR_CHAR;
    case CXType_Bool:
    case CXType_Char_U:
    case CXType_UChar:
        return CLC_SCALAR_UCHAR;
    case CXType_Short:
        return CLC_SCALAR_SHORT;
    case CXType_UShort:
        return CLC_SCALAR_USHORT;
    case CXType_Int:
        return CLC_SCALAR_INT;
    case CXType_UInt:
        return CLC_SCALAR_UINT;
    case CXType_Long:
        return CLC_SCALAR_LONG;
    case CXType_ULong:
        return CLC_SCALAR_ULONG;
    case CXType_Half:
    case CXType_Float16:
        return CLC_SCALAR_HALF;
    case CXType_Float:
        return CLC_SCALAR_FLOAT;
    case CXType_Double:
        return CLC_SCALAR_DOUBLE;
    case CXType_Enum:
        return CLANG(Type_getSizeOf)(type) == 4 ? CLC_SCALAR_INT : CLC_SCALAR_BYTE;
    case CXType_Pointer:
        return CLANG(Type_getSizeOf)(type) == 8 ? CLC_SCALAR_POINTER : CLC_SCALAR_BYTE;
    default:
        return CLC_SCALAR_BYTE;
    }
}

/* `size` bytes of one kind of scalar, side by side. */
static void fill(enum clc_scalar scalar, uint32_t size, struct clc_type *type)
{
    clc_type_of_scalar(scalar, 1, type);
    type->scalars = type->members[0].count = size / type->size;
    type->size = size;
}

/* Strips arrays from a type, and gives how many elements they have in all. */
static uint64_t element_of(CXType *type)
{
    uint64_t count = 1;
    for (*type = CLANG(getCanonicalType)(*type); type->kind == CXType_ConstantArray;
         *type = CLANG(getCanonicalType)(CLANG(getArrayElementType)(*type)))
        count *= (uint64_t)CLANG(getArraySize)(*type);
    return count;
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData data)
{
    struct record *record = data;
    struct clc_type inner, alone = {.alignment = 1};
    char name[sizeof inner.members[0].name];
    CXType type = CLANG(getCursorType)(field);
    uint64_t count = element_of(&type);
    long long bits = CLANG(Cursor_getOffsetOfField)(field);
    clc_clang_text(CLANG(getCursorSpelling)(field), name, sizeof name);
    /* Newer versions describe a member that has no name. */
    if (strchr(name, '('))
        *name = '\0';
    record->valid = bits >= 0 && !CLANG(Cursor_isBitField)(field) &&
                    clc_clang_layout(type, &inner) &&
                    clc_type_place(record->is_union ? &alone : record->type, name, &inner, count,
                                   (uint64_t)bits / 8);
    for (uint32_t i = 0; record->valid && i < alone.member_count; i++) {
        enum clc_scalar scalar = alone.members[i].scalar;
        bool same = (!record->fields && !i) || scalar == record->scalar;
        record->scalar =
            same && alone.members[i].offset % alone.members[i].size == 0 ? scalar : CLC_SCALAR_BYTE;
    }
    if (record->valid && alone.size > record->type->size && !clc_type_has_padding(&alone))
        *record->type = alone;
    record->fields++;
    return record->valid ? CXVisit_Continue : CXVisit_Break;
}

static enum CXChildVisitResult find_base(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent, (void)data;
    return cursor.kind == CXCursor_CXXBaseSpecifier ? CXChildVisit_Break : CXChildVisit_Continue;
}

/* A union has the members of its first full alternative, if all hold the same kind of scalar. */
static bool lay_record(CXType given, uint32_t size, struct clc_type *type)
{
    CXCursor declaration = CLANG(getTypeDeclaration)(given);
    struct record record = {type, declaration.kind == CXCursor_UnionDecl, false, CLC_SCALAR_BYTE,
                            0};
    if (!CLANG(visitChildren)(declaration, find_base, NULL))
        CLANG(Type_visitFields)(given, add_field, &record);
    if (record.is_union && (!record.valid || size % clc_scalar_info(record.scalar)->size))
        record.scalar = CLC_SCALAR_BYTE;
    if (record.is_union && (record.scalar == CLC_SCALAR_BYTE || type->size != size))
        fill(record.scalar, size, type);
    else
        snprintf(type->name, sizeof type->name, "struct");
    return record.is_union || (record.valid && type->members[0].offset == 0);
}

bool clc_clang_layout(CXType given, struct clc_type *type)
{
    given = CLANG(getCanonicalType)(given);
    long long size = CLANG(Type_getSizeOf)(given);
    memset(type, 0, sizeof *type);
    if (size <= 0 || size > CLC_MAX_ITEM_SIZE || given.kind == CXType_Void)
        return false;
    if (given.kind == CXType_Atomic)
        return clc_clang_layout(CLANG(Type_getValueType)(given), type) && type->size == size;
    if (given.kind == CXType_ConstantArray) {
        struct clc_type inner;
        uint64_t count = element_of(&given);
        if (!clc_clang_layout(given, &inner) || !clc_type_place(type, "", &inner, count, 0))
            return false;
        memcpy(type->name, inner.name, sizeof inner.name);
    } else if (given.kind == CXType_Record) {
        if (!lay_record(given, (uint32_t)size, type))
            return false;
    } else if (given.kind == CXType_ExtVector || given.kind == CXType_Vector) {
        enum clc_scalar scalar = scalar_of(CLANG(getCanonicalType)(CLANG(getElementType)(given)));
        clc_type_of_scalar(scalar, (unsigned)CLANG(getNumElements)(given), type);
        if (type->size != size)
            fill(scalar, (uint32_t)size, type);
    } else {
        fill(scalar_of(given), (uint32_t)size, type);
    }
    type->size = (uint32_t)size;
    type->alignment = (uint32_t)CLANG(Type_getAlignOf)(given);
    return true;
}

void clc_add_fact(struct clc_buffer *answer, const char *name, const void *body, size_t size)
{
    struct clc_fact_head head = {(uint32_t)strlen(name) + 1, (uint32_t)size};
    clc_buffer_append(answer, &head, sizeof head);
    clc_buffer_append(answer, name, head.name_size);
    clc_buffer_append(answer, body, size);
}

static enum CXChildVisitResult add_function(CXCursor cursor, CXCursor parent, CXClientData answer)
{
    (void)parent;
    if (cursor.kind == CXCursor_LinkageSpec || cursor.kind == CXCursor_UnexposedDecl)
        return CXChildVisit_Recurse;
    if (cursor.kind != CXCursor_FunctionDecl ||
        CLANG(getCanonicalType)(CLANG(getCursorResultType)(cursor)).kind != CXType_Void)
        return CXChildVisit_Continue;
    char name[1000];
    clc_clang_text(CLANG(getCursorSpelling)(cursor), name, sizeof name);
    for (int i = 0; i < CLANG(Cursor_getNumArguments)(cursor); i++) {
        CXCursor parameter = CLANG(Cursor_getArgument)(cursor, (unsigned)i);
        if (CLANG(isInvalidDeclaration)(parameter))
            continue;
        CXType given = CLANG(getCanonicalType)(CLANG(getCursorType)(parameter));
        if (given.kind == CXType_Pointer)
            given = CLANG(getPointeeType)(given);
        else if (given.kind == CXType_IncompleteArray || given.kind == CXType_ConstantArray)
            given = CLANG(getArrayElementType)(given);
        struct clc_type type;
        bool known = clc_clang_layout(given, &type) && clc_type_known(&type);
        clc_add_fact(answer, clc_message("%s %d", name, i), &type,
                     known ? (size_t)((char *)&type.members[type.member_count] - (char *)&type)
                           : 0);
    }
    return CXChildVisit_Continue;
}

void clc_visit_layouts(CXTranslationUnit unit, void *context, struct clc_buffer *answer)
{
    (void)context;
    CLANG(visitChildren)(CLANG(getTranslationUnitCursor)(unit), add_function, answer);
}
