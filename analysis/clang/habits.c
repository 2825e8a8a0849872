/* Finds the functions that can address padding, or follow stored pointers, themselves or through
 * those that they call. What is not understood counts as both. */
#include "analysis/clang/kernels.h"
#include "analysis/clang/types.h"

#include <string.h>

/* As clang numbers them. */
enum {
    LOCAL_SPACE = 2,
    PRIVATE_SPACE = 4
};

struct function {
    unsigned habits;
    bool declared, defined; /* in the source; a built-in function is neither */
};

struct program {
    struct clc_dictionary functions;
    struct function *current;
    struct clc_buffer calls; /* pairs of functions: the caller, and the called */
};

struct node {
    CXCursor cursor;
    CXType type;
    const struct node *up;
    struct program *program;
};

static struct function *function_of(struct program *program, CXCursor cursor)
{
    char name[1000];
    clc_clang_text(CLANG(getCursorSpelling)(cursor), name, sizeof name);
    return clc_dictionary_add(&program->functions, name, strlen(name));
}

static CXType pointee(CXType type)
{
    return CLANG(getCanonicalType)(CLANG(getPointeeType)(type));
}

static bool is_padded(CXType given)
{
    struct clc_type type;
    return (given.kind == CXType_Record || given.kind == CXType_ExtVector ||
            given.kind == CXType_ConstantArray) &&
           clc_clang_layout(given, &type) && clc_type_has_padding(&type);
}

/* Whether it may point into an argument's memory. */
static bool is_shared_pointer(CXType type)
{
    unsigned space =
        type.kind == CXType_Pointer ? CLANG(getAddressSpace)(pointee(type)) : LOCAL_SPACE;
    return space != LOCAL_SPACE && space != PRIVATE_SPACE;
}

static bool is_cast(const struct node *node)
{
    return node->cursor.kind == CXCursor_CStyleCastExpr ||
           node->cursor.kind == CXCursor_UnexposedExpr;
}

static unsigned habits_of_cast(CXType from, CXType to)
{
    bool pointers = from.kind == CXType_Pointer && to.kind == CXType_Pointer;
    if (from.kind == CXType_ConstantArray || from.kind == CXType_IncompleteArray ||
        from.kind == CXType_FunctionProto || to.kind == CXType_Bool || to.kind == CXType_Void)
        return 0;
    unsigned habits = !pointers && (from.kind == CXType_Pointer || to.kind == CXType_Pointer)
                          ? CLC_FOLLOWS_POINTERS
                          : 0;
    if (!is_shared_pointer(from) || CLANG(equalTypes)(from, to))
        return habits;
    habits |= to.kind >= CXType_Char_U && to.kind <= CXType_Int128 ? CLC_READS_ADDRESSES : 0;
    CXType was = pointee(from), is = pointee(to);
    bool same = pointers && was.kind == is.kind &&
                CLANG(getNumElements)(was) == CLANG(getNumElements)(is) &&
                CLANG(Type_getSizeOf)(was) == CLANG(Type_getSizeOf)(is) &&
                CLANG(equalCursors)(CLANG(getTypeDeclaration)(was), CLANG(getTypeDeclaration)(is));
    if (same || !is_padded(was))
        return habits;
    return habits | (was.kind == CXType_Record ? 0 : CLC_OPENS_VECTORS) |
           (was.kind == CXType_ExtVector ? 0 : CLC_OPENS_STRUCTS);
}

/* Whether a pointer only goes to a built-in function that stores nothing beside its target. */
static bool is_harmless(const struct node *node)
{
    char name[8];
    do
        node = node->up;
    while (is_cast(node) || node->cursor.kind == CXCursor_ParenExpr);
    clc_clang_text(CLANG(getCursorSpelling)(node->cursor), name, sizeof name);
    return node->cursor.kind == CXCursor_CallExpr &&
           (strncmp(name, "atom", 4) == 0 || strncmp(name, "vload", 5) == 0);
}

/* Whether a pointer is made into this member, from which the bytes beside it can be reached. An
 * array of one element is often the start of a longer one. */
static bool is_pointed_into(const struct node *node)
{
    for (const struct node *up = node->up; node->type.kind != CXType_Pointer;
         node = up, up = up->up) {
        enum CXCursorKind kind = up->cursor.kind;
        if (node->type.kind == CXType_ConstantArray && up->type.kind == CXType_Pointer &&
            up->up->cursor.kind == CXCursor_ArraySubscriptExpr &&
            CLANG(getArraySize)(node->type) > 1)
            up = up->up;
        else if (up->type.kind == CXType_Pointer && (kind == CXCursor_UnaryOperator || is_cast(up)))
            return is_shared_pointer(up->type) && !is_harmless(up);
        else if (kind != CXCursor_ParenExpr && kind != CXCursor_MemberRefExpr)
            break;
    }
    return false;
}

static unsigned habits_of(const struct node *node)
{
    enum CXCursorKind kind = node->cursor.kind;
    bool is_pointer = node->type.kind == CXType_Pointer;
    if (kind == CXCursor_AsmStmt)
        return CLC_ALL_HABITS;
    if (!CLANG(isExpression)(kind))
        return 0;
    unsigned habits = is_cast(node->up) ? habits_of_cast(node->type, node->up->type) : 0;
    CXCursor named = CLANG(getCursorReferenced)(node->cursor);
    /* A pointer that was stored may have been stored as another type. */
    if (is_pointer &&
        (kind == CXCursor_MemberRefExpr || pointee(node->type).kind == CXType_Pointer ||
         (kind == CXCursor_DeclRefExpr && CLANG(Cursor_hasVarDeclGlobalStorage)(named) == 1)))
        habits |= CLC_FOLLOWS_POINTERS;
    if (kind == CXCursor_MemberRefExpr) {
        CXCursor record = CLANG(getCursorSemanticParent)(named);
        if (is_pointer && record.kind == CXCursor_UnionDecl)
            return CLC_ALL_HABITS;
        if (is_pointed_into(node) && is_padded(CLANG(getCursorType)(record)))
            habits |= CLC_OPENS_STRUCTS;
    }
    if (kind == CXCursor_CallExpr && named.kind != CXCursor_FunctionDecl)
        return CLC_ALL_HABITS;
    if (kind == CXCursor_CallExpr) {
        struct function *pair[] = {node->program->current, function_of(node->program, named)};
        clc_buffer_append(&node->program->calls, pair, sizeof pair);
    }
    return habits;
}

static enum CXChildVisitResult visit_node(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    const struct node *up = data;
    struct node node = {cursor, CLANG(getCanonicalType)(CLANG(getCursorType)(cursor)), up,
                        up->program};
    up->program->current->habits |= habits_of(&node);
    CLANG(visitChildren)(cursor, visit_node, &node);
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult visit_function(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    struct program *program = data;
    if (cursor.kind == CXCursor_FunctionDecl &&
        !CLANG(Location_isInSystemHeader)(CLANG(getCursorLocation)(cursor)) &&
        (program->current = function_of(program, cursor))) {
        program->current->declared = true;
        program->current->defined |= CLANG(isCursorDefinition)(cursor);
        CLANG(visitChildren)
        (cursor, visit_node, &(struct node){.cursor = cursor, .program = program});
    }
    return CXChildVisit_Continue;
}

void clc_visit_habits(CXTranslationUnit unit, void *context, struct clc_buffer *answer)
{
    (void)context;
    struct program program = {.functions.value_size = sizeof(struct function)};
    CLANG(visitChildren)(CLANG(getTranslationUnitCursor)(unit), visit_function, &program);
    if ((answer->failed |= program.functions.failed || program.calls.failed))
        return;
    bool sound = clc_clang_sound(unit);
    for (size_t i = 0; i < program.functions.count; i++) {
        struct function *function = clc_dictionary_at(&program.functions, i);
        if (!sound || function->declared != function->defined)
            function->habits = CLC_ALL_HABITS;
    }
    struct function **calls = (struct function **)program.calls.data;
    for (bool spreading = true; spreading;) {
        spreading = false;
        for (size_t i = 0; i < program.calls.size / sizeof(void *); i += 2) {
            spreading |= (calls[i + 1]->habits & ~calls[i]->habits) != 0;
            calls[i]->habits |= calls[i + 1]->habits;
        }
    }
    for (size_t i = 0; i < program.functions.count; i++) {
        const struct function *function = clc_dictionary_at(&program.functions, i);
        if (function->defined)
            clc_add_fact(answer, clc_dictionary_key(function),
                         &(uint8_t){(uint8_t)function->habits}, 1);
    }
}
