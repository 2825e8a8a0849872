#include "analysis/clang/predefined.h"

#include "base/source/text.h"
#include "base/text/build_options.h"
#include "base/text/selector.h"
#include "base/text/words.h"

#include <ctype.h>
#include <string.h>

/* What vendors define beside names that start with an underscore. */
static const char *const reserved[] = {"_[_A-Z]*", "cl_*",    "cles_*",       "POCL*",
                                       "LLVM_*",   "CLANG_*", "FP_FAST_FMA*", "SPIR*",
                                       "linux",    "unix",    "INTEL_*",      NULL};
/* What libclang is given, or no OpenCL compiler has. */
static const char *const settled[] = {"__OPENCL_VERSION__",
                                      "__OPENCL_CPP_VERSION__",
                                      "__cplusplus",
                                      "__ENDIAN_LITTLE__",
                                      "__FAST_RELAXED_MATH__",
                                      "__has_include*",
                                      "__LINE__",
                                      "__CUDACC*",
                                      "__CUDA_ARCH__",
                                      "__HIP*",
                                      "__METAL*",
                                      "_MSC_VER",
                                      "_WIN*",
                                      "__APPLE__",
                                      "_OPENMP",
                                      NULL};

struct search {
    const struct clc_tree *tree;
    const char *extensions;
    struct clc_arena *arena;
    struct clc_predefined *macros;
    struct clc_names *seen; /* those that the source defines, or that were asked about */
};

static void ask_about(struct search *search, const char *name)
{
    struct clc_predefined *macros = search->macros;
    if (clc_globs_match(settled, name, 0) ||
        (strcmp(name, "__OPENCL_C_VERSION__") == 0 && strstr(search->tree->options, "-cl-std=")))
        return;
    if (*name == 'c' && search->extensions) {
        clc_buffer_printf(&macros->known, "#undef %s\n", name);
        if (clc_list_has(search->extensions, ' ', name))
            clc_buffer_printf(&macros->known, "#define %s 1\n", name);
    } else if (macros->doubt_count++ < CLC_MAX_DOUBTS) {
        macros->doubts[macros->doubt_count - 1] = name;
    }
}

/* Notes the reserved names that a text defines, or else those that its conditions ask about. */
static void search_text(struct search *search, const char *text, bool definitions)
{
    for (struct clc_directive directive; clc_directive_next(&text, search->arena, &directive);) {
        bool asks =
            strncmp(directive.name, "if", 2) == 0 || strncmp(directive.name, "elif", 4) == 0;
        if (definitions ? strcmp(directive.name, "define") != 0 : !asks)
            continue;
        for (const char *at = directive.rest; *at;) {
            size_t length = clc_identifier_length(at);
            const char *name = length ? clc_arena_copy(search->arena, at, length) : NULL;
            /* A source that defines an extension's macro cannot take it from the device's list. */
            if (name && clc_globs_match(reserved, name, 0) && !(definitions && *name == 'c') &&
                clc_name_add(&(struct clc_pool){search->arena, false}, &search->seen, name, length,
                             name) &&
                !definitions)
                ask_about(search, name);
            if (definitions)
                break;
            at += length ? length : 1;
        }
    }
}

void clc_predefined_find(const struct clc_tree *tree, const struct clc_device *device,
                         struct clc_arena *arena, struct clc_predefined *macros)
{
    struct search search = {tree, clc_property_of(device, "CL_DEVICE_EXTENSIONS"), arena, macros,
                            NULL};
    const char *version = device->version + strcspn(device->version, "123456789");
    if (*version && version[1] == '.' && isdigit((unsigned char)version[2]))
        clc_buffer_printf(&macros->known,
                          "#undef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ %c%c0\n",
                          version[0], version[2]);
    const char *options = tree->options;
    for (struct clc_build_option option; clc_build_option_next(&options, &option);) {
        const char *name = option.letter == 'D' ? clc_build_option_value(&option, arena) : NULL;
        if (name)
            clc_name_add(&(struct clc_pool){arena, false}, &search.seen, name,
                         clc_identifier_length(name), name);
    }
    for (int definitions = 1; definitions >= 0; definitions--)
        for (const struct clc_tree_file *file = &tree->source; file; file = file->next)
            search_text(&search, file->text, definitions);
}

/* First none is defined, then each alone, then all. A large value passes tests of a version. */
bool clc_predefined_vary(const struct clc_predefined *macros, size_t number, struct clc_buffer *out)
{
    size_t count = macros->doubt_count;
    for (size_t i = 0; i < count; i++) {
        const char *name = macros->doubts[i];
        bool defined = number == i + 1 || number == count + 1;
        clc_buffer_printf(out, "#undef %s\n", name);
        if (strcmp(name, "__OPENCL_C_VERSION__") == 0)
            clc_buffer_printf(out, "#define %s %d\n", name, defined ? 300 : 120);
        else if (strncmp(name, "__has_", 6) == 0)
            clc_buffer_printf(out, "#define %s(x) %d\n", name, defined);
        else if (defined)
            clc_buffer_printf(out, "#define %s 10000\n", name);
    }
    return count && number <= count + (count > 1);
}
