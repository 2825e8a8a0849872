/* A symbol can refer to its own parts, and so double its size with every few bytes. The demangler
 * sets no bound to that, so its work is bounded here. */
#include "base/text/demangle.h"

#include "base/buffer.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* Else libiberty declares a basename() that clashes with the C library's. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

struct work {
    const struct demangle_component *parts; /* libiberty makes room for two for each byte */
    size_t part_count, visits;
    struct clc_buffer text;
    jmp_buf too_long;
};

static bool is_part(const struct demangle_component *pointer, const struct work *work)
{
    return (uintptr_t)pointer - (uintptr_t)work->parts < work->part_count * sizeof *pointer;
}

/* The printer searches a pack's whole pattern before it prints any of it. This counts
 * the steps of such a search. */
static bool is_small(const struct demangle_component *part, struct work *work)
{
    if (!is_part(part, work))
        return true;
    if (++work->visits > CLC_MAX_DEMANGLED)
        return false;
    switch (part->type) {
    case DEMANGLE_COMPONENT_FIXED_TYPE:
    case DEMANGLE_COMPONENT_CHARACTER:
    case DEMANGLE_COMPONENT_NUMBER:
    case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
    case DEMANGLE_COMPONENT_FUNCTION_PARAM:
    case DEMANGLE_COMPONENT_UNNAMED_TYPE:
        return true;
    case DEMANGLE_COMPONENT_LAMBDA:
    case DEMANGLE_COMPONENT_DEFAULT_ARG:
        return is_small(part->u.s_unary_num.sub, work);
    case DEMANGLE_COMPONENT_CTOR:
    case DEMANGLE_COMPONENT_DTOR:
    case DEMANGLE_COMPONENT_EXTENDED_OPERATOR:
        return is_small(part->u.s_ctor.name, work);
    default:
        /* A name, an operator or a built-in type points elsewhere. */
        if (part->u.s_binary.left && !is_part(part->u.s_binary.left, work))
            return true;
        return is_small(part->u.s_binary.left, work) && is_small(part->u.s_binary.right, work);
    }
}

/* The printer cannot be told to stop, but it allocates nothing. */
static void append(const char *piece, size_t size, void *context)
{
    struct work *work = context;
    if (work->text.size + size > CLC_MAX_DEMANGLED)
        longjmp(work->too_long, 1);
    clc_buffer_append(&work->text, piece, size);
}

static bool print(struct demangle_component *root, int options, struct work *work)
{
    if (setjmp(work->too_long))
        return false;
    return cplus_demangle_print_callback(options, root, append, work);
}

char *clc_demangle(const char *symbol, bool with_parameters)
{
    size_t length = strlen(symbol);
    if (length > CLC_MAX_MANGLED)
        return NULL;
    int options = DMGL_ANSI | (with_parameters ? DMGL_PARAMS : 0);
    void *parts = NULL;
    struct demangle_component *root = cplus_demangle_v3_components(symbol, options, &parts);
    struct work work = {.parts = parts, .part_count = 2 * length};
    bool printed = root && is_small(root, &work) && print(root, options, &work);
    const char *text = clc_buffer_text(&work.text);
    char *name = printed && !work.text.failed ? strdup(text) : NULL;
    clc_buffer_free(&work.text);
    free(parts);
    return name;
}
