#include "analysis/timeline/names.h"

#include "base/text/demangle.h"
#include "base/text/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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

static void drop_template_arguments(char *name)
{
    char *out = name;
    size_t depth = 0;
    for (const char *at = name; *at;) {
        if (strncmp(at, "operator", 8) == 0) {
            size_t length = 8 + strspn(at + 8, "<>=-");
            memmove(out, at, depth ? 0 : length);
            out += depth ? 0 : length;
            at += length;
            continue;
        }
        depth += *at == '<';
        if (depth == 0)
            *out++ = *at;
        depth -= *at++ == '>' && depth > 0;
    }
    *out = '\0';
}

static char *demangle(const char *symbol, bool short_form, bool bare)
{
    static const char type_name[] = "typeinfo name for ";
    char *name = clc_demangle(symbol, !short_form && !bare);
    /* SYCL names a kernel by the symbol of its type's name. */
    if (name && clc_starts_with(name, type_name))
        memmove(name, name + strlen(type_name), strlen(name) - strlen(type_name) + 1);
    if (name && short_form)
        shorten(name);
    else if (name && bare)
        drop_template_arguments(name);
    return name;
}

static const char *look_up(struct names *names, const char *symbol, bool bare)
{
    if (strncmp(symbol, "_Z", 2) != 0)
        return symbol;
    struct clc_dictionary *known = bare ? &names->known_bare : &names->known;
    known->value_size = sizeof(char *);
    size_t before = known->count;
    char **name = clc_dictionary_add(known, symbol, strlen(symbol));
    if (name && known->count > before)
        *name = demangle(symbol, names->shorten, bare);
    return name && *name ? *name : symbol;
}

const char *names_readable(struct names *names, const char *symbol)
{
    return look_up(names, symbol, false);
}

const char *names_bare(struct names *names, const char *symbol)
{
    return look_up(names, symbol, true);
}

static void forget(struct clc_dictionary *known)
{
    for (size_t i = 0; i < known->count; i++)
        free(*(char **)clc_dictionary_at(known, i));
    clc_dictionary_free(known);
}

void names_free(struct names *names)
{
    forget(&names->known);
    forget(&names->known_bare);
}
