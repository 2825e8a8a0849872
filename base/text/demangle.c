#include "base/text/demangle.h"

#include "base/buffer.h"

#include <setjmp.h>
#include <string.h>

/* Else libiberty declares a basename() that clashes with the C library's. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

struct output {
    struct clc_buffer text;
    jmp_buf too_long;
};

/* A symbol can refer to its own parts, and so double its text with every few bytes. The demangler
 * cannot be told to stop, but this form of it allocates nothing. */
static void append(const char *piece, size_t size, void *context)
{
    struct output *output = context;
    if (output->text.size + size > CLC_MAX_DEMANGLED)
        longjmp(output->too_long, 1);
    clc_buffer_append(&output->text, piece, size);
}

static bool print(const char *symbol, int options, struct output *output)
{
    if (setjmp(output->too_long))
        return false;
    return cplus_demangle_v3_callback(symbol, options, append, output);
}

char *clc_demangle(const char *symbol, bool with_parameters)
{
    struct output output = {.text = {0}};
    bool printed = print(symbol, DMGL_ANSI | (with_parameters ? DMGL_PARAMS : 0), &output);
    const char *text = clc_buffer_text(&output.text);
    char *name = printed && !output.text.failed ? strdup(text) : NULL;
    clc_buffer_free(&output.text);
    return name;
}
