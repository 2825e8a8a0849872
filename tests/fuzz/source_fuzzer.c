/* The input is a program's source. Form feeds part it from its header a.h, and from its options. */
#include "analysis/source/defines.h"
#include "base/source/declarations.h"
#include "base/source/preprocess.h"
#include "base/source/replacement.h"
#include "base/source/search.h"
#include "capture/backends/cuda/symbol.h"
#include "replay/reduce/outline.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

void fuzz_start(void)
{
    fuzz_add_seed_text(
        "#define NAME(x) #x\n#include NAME(a.h)\n"
        "#if N > 2 * (1 << 3) || defined(cl_khr_fp64) && __has_include(<a.h>)\n"
        "global int counter = 'x'; // a remark \\\n\n"
        "#elif N ? -1 % 0x10u : ~0\n#undef N\n#else\n/* none */\n#endif\n"
        "kernel void k(global const real *a, local int b[4]) { JOIN(f, 1)(\"}\"); }\n"
        "\f#ifndef A\n#define A\n#include_next \"a.h\"\ntypedef float real;\n"
        "#define JOIN(a, ...) a##__VA_ARGS__ __FILE__\n#endif\n"
        "\f-I . -DN=3 -D\"M(x)=x\" -UA");
    fuzz_add_seed_text("// clcapture: prefer local 16,16\n// clcapture: divide 2x1\n"
                       "// clcapture: bytes 1 4096\n// clcapture: options -DN=2\n#pragma once\n"
                       "namespace n { template <int N> extern \"C\" __global__ void\n"
                       "__launch_bounds__(256) k(const float4 *__restrict__ a, size_t b) {} }\n");
}

/* Each is a block of its own, so that reading past its end is noticed. */
static char *next_part(const char **text)
{
    size_t size = strcspn(*text, "\f");
    char *part = strndup(*text, size);
    must(part ? clc_ok() : clc_no_memory());
    *text += size + ((*text)[size] != '\0');
    return part;
}

static void follow_directives(struct clc_tree *tree)
{
    struct clc_buffer flat = {0};
    struct clc_declared declared;
    struct clc_tree kept;
    clc_ignore(clc_tree_preprocess(tree, (struct clc_preprocessing){"cl_khr_fp64", .flat = &flat}));
    clc_declared_read(tree, true, &declared);
    (void)clc_declared_caveat(&declared, "k");
    clc_tree_start(&kept, tree->pool.arena, tree->source.text, "-I.", "/", "/");
    clc_tree_gather(&kept, tree);
    (void)clc_tree_may_use(tree, "N");
    clc_ignore(clc_tree_define(tree, (const char *[]){"N=4"}, 1));
    clc_buffer_free(&flat);
}

static void cut_up(const char *source)
{
    struct clc_outline outline = {0};
    struct clc_buffer rest = {0};
    must(clc_outline_read(&outline, source));
    bool *dropped = calloc(clc_outline_count(&outline) + 1, sizeof *dropped);
    must(dropped ? clc_outline_drop_unused(&outline, "k", false, dropped) : clc_no_memory());
    clc_outline_write(&outline, dropped, &rest);
    free(dropped);
    clc_buffer_free(&rest);
    clc_outline_free(&outline);
}

void fuzz_one(struct clc_bytes input)
{
    const char *text = fuzz_text(input);
    char *source = next_part(&text), *header = next_part(&text), *options = next_part(&text);
    struct clc_arena arena = {0};
    struct clc_tree tree;
    clc_tree_start(&tree, &arena, source, options, "/", "/");
    clc_tree_add(&tree, "/", "a.h", (struct clc_tree_file){.text = header, .identity = "/a.h"});
    follow_directives(&tree);
    cut_up(source);

    struct clc_kernel_parameter parameters[2] = {0};
    symbol_declared(source, options, "k", false, (struct clc_span[]){{0, 8}, {8, 8}}, 2, &arena,
                    parameters);
    struct clc_replacement replacement = {.path = "k.cl", CLC_NO_DIRECTIVES};
    if (!clc_failed(clc_replacement_parse(source, &arena, &replacement)))
        (void)clc_replacement_resize(&replacement, 2, (uint64_t[3]){64, 48}, (uint64_t[3]){8, 0});
    clc_arena_free(&arena);
    free(source);
    free(header);
    free(options);
}
