/* What a kernel's source suggests that it does with addresses. It is a guess, and only decides
 * where capture looks for them. Any thread may call this. */
#include "capture/backends/opencl/programs/program.h"

#include "base/source/text.h"

#define SPACES "global __global constant __constant generic __generic"
#define QUALIFIERS SPACES " const volatile restrict __restrict"
#define INTEGERS "ulong long size_t uintptr_t intptr_t ptrdiff_t uint int"

enum {
    MAX_POINTER_NAMES = 64
};

/* The latest names that were declared as pointers. */
struct names {
    const char *list[MAX_POINTER_NAMES];
    size_t count;
};

static bool is_pointer(const struct names *names, const char *name)
{
    size_t length = clc_identifier_length(name);
    for (size_t i = 0; length && i < names->count && i < MAX_POINTER_NAMES; i++)
        if (clc_identifier_length(names->list[i]) == length &&
            memcmp(names->list[i], name, length) == 0)
            return true;
    return false;
}

/* For what follows a cast to an integer. */
static bool is_address(const struct names *names, const char *at)
{
    while (*at == '(')
        at = clc_next_token(at);
    return *at == '&' || (is_pointer(names, at) && strchr(";,)+|^>=:", *clc_next_token(at)));
}

/* For what follows a cast to a pointer. */
static bool may_be_number(const struct names *names, const char *at)
{
    while (*at == '(')
        at = clc_next_token(at);
    if (clc_token_among(at, SPACES " const"))
        return false;
    return *at == '*' ||
           (clc_identifier_length(at) && (!is_pointer(names, at) || *clc_next_token(at) == '[' ||
                                          strncmp(clc_next_token(at), "->", 2) == 0));
}

/* For what follows a star. Macros may hide a declaration's address space and its qualifiers. */
static const char *declared_name(const char *at, bool is_parameter)
{
    while (clc_identifier_length(at) && clc_identifier_length(clc_next_token(at)))
        at = clc_next_token(at);
    const char *next = clc_next_token(at);
    bool declares = is_parameter ? *next == ',' || *next == ')' : *next == '=' && next[1] != '=';
    return declares && clc_identifier_length(at) ? at : NULL;
}

static unsigned scan(const char *at)
{
    struct names names = {0};
    unsigned uses = 0, members = 0, brackets = 0, braces = 0;
    bool opens_members = false, is_declaration = false;
    for (const char *before = "", *next; *(at = clc_skip_space(at)); before = at, at = next) {
        next = clc_next_token(at);
        if (*at == '{')
            members += opens_members || members;
        members -= members && *at == '}';
        braces += (unsigned)((*at == '{') - (braces && *at == '}'));
        brackets += (unsigned)((*at == '[') - (brackets && *at == ']'));
        opens_members =
            clc_token_among(at, "struct union class") || (opens_members && !strchr(";=*{,", *at));
        is_declaration = clc_token_among(at, SPACES) || (is_declaration && !strchr(";=()", *at));
        if (members && (!strncmp(at, "float", 5) || !strncmp(at, "half", 4)))
            uses |= USES_FLOAT_MEMBERS;
        if (*at == ')' && clc_token_among(before, INTEGERS) && is_address(&names, next))
            uses |= USES_ADDRESS_AS_NUMBER;
        if (*at != '*' || brackets)
            continue;
        const char *after = next;
        while (clc_token_among(after, QUALIFIERS))
            after = clc_next_token(after);
        if (members || (is_declaration && *after == '*'))
            uses |= USES_STORED_POINTERS;
        else if (*after == ')')
            uses |= may_be_number(&names, clc_next_token(after)) ? USES_POINTER_CASTS : 0;
        else if (clc_identifier_length(before) && declared_name(after, !braces))
            names.list[names.count++ % MAX_POINTER_NAMES] = declared_name(after, !braces);
        else if (is_declaration && clc_identifier_length(after))
            names.list[names.count++ % MAX_POINTER_NAMES] = after;
    }
    return uses;
}

unsigned pointer_uses_of(const struct build *build)
{
    if (!build || !build->tree)
        return USES_ANYTHING;
    unsigned uses = USES_KNOWN;
    for (const struct clc_tree_file *file = &build->tree->source; file; file = file->next)
        uses |= scan(file->text) | (strstr(file->text, "printf") ? USES_PRINTF : 0);
    return uses;
}
