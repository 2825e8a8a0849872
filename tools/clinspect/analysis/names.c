#include "tools/clinspect/analysis/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Else libiberty declares a basename() that clashes with the C library's. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

static const struct clc_option rows[] = {
    {.name = "short-names",
     .help = "drop namespaces, template arguments and parameters from names"},
};
const struct clc_option_group short_names_option = {NULL, rows, CLC_COUNT(rows)};

/* Keeps the last named component outside all brackets: "ns::gemm<float>" becomes "gemm", and
 * "solve()::{lambda()#1}::operator()" becomes "solve". */
static void shorten(char *name)
{
    const char *kept = NULL;
    size_t depth = 0;
    for (const char *at = name; *at; at++) {
        bool starts = depth == 0 && (at == name || at[-1] == ':') && *at != ':';
        if (starts && strncmp(at, "operator", 8) == 0 && !isalnum((unsigned char)at[8]) &&
            at[8] != '_')
            break;
        if (strchr("<([{", *at))
            depth++;
        else if (strchr(">)]}", *at))
            depth -= depth > 0;
        else if (starts)
            kept = at;
    }
    if (!kept)
        return;
    size_t length = strcspn(kept, "<([{:");
    memmove(name, kept, length);
    name[length] = '\0';
}

static char *demangle(const char *symbol, bool short_form)
{
    static const char type_name[] = "typeinfo name for ";
    char *name = cplus_demangle_v3(symbol, short_form ? DMGL_ANSI : DMGL_ANSI | DMGL_PARAMS);
    /* SYCL names a kernel by the symbol of its type's name. */
    if (name && strncmp(name, type_name, strlen(type_name)) == 0)
        memmove(name, name + strlen(type_name), strlen(name) - strlen(type_name) + 1);
    if (name && short_form)
        shorten(name);
    return name;
}

const char *names_readable(struct names *names, const char *symbol)
{
    if (strncmp(symbol, "_Z", 2) != 0)
        return symbol;
    names->known.value_size = sizeof(char *);
    size_t before = names->known.count;
    char **name = clc_dictionary_add(&names->known, symbol, strlen(symbol));
    if (name && names->known.count > before)
        *name = demangle(symbol, names->shorten);
    return name && *name ? *name : symbol;
}

void names_free(struct names *names)
{
    for (size_t i = 0; i < names->known.count; i++)
        free(*(char **)clc_dictionary_at(&names->known, i));
    clc_dictionary_free(&names->known);
}
