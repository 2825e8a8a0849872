/* work() and what it calls run in the child, which frees nothing. */
#include "analysis/clang/parse.h"

#include "analysis/clang/predefined.h"
#include "base/file.h"
#include "base/text/build_options.h"
#include "base/text/json.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define OWN "/.clcapture"
#define DEVICE_HEADER "/.clcapture/device.h"

extern const char clc_opencl_c_base[];

struct parse {
    const struct clc_tree *tree;
    struct clc_device device;
    unsigned flags;
    clc_unit_visitor visit;
    void *context;
    struct clc_arena arena;
    struct clc_buffer words;
    const char *main;
};

static bool map_file(struct clc_json *json, const char *path, const char *text)
{
    int file = memfd_create("source", 0);
    clc_json_begin_object(json, NULL);
    clc_json_string(json, "type", "file");
    clc_json_string(json, "name", path);
    clc_json_string(json, "external-contents", clc_message("/proc/self/fd/%d", file));
    clc_json_end_object(json);
    return file >= 0 && clc_write_at(file, text, strlen(text), 0);
}

/* Describes a file system that has the recorded files, in memory, and nothing else. */
static clc_status make_overlay(struct parse *parse, int *file)
{
    const struct clc_tree *tree = parse->tree;
    struct clc_json json = {.out = fdopen(*file = memfd_create("overlay", 0), "w")};
    if (!json.out)
        return clc_fail_errno("cannot give libclang its files");
    clc_json_begin_object(&json, NULL);
    clc_json_unsigned(&json, "version", 0);
    clc_json_bool(&json, "fallthrough", false);
    clc_json_bool(&json, "use-external-names", false);
    clc_json_begin_array(&json, "roots");
    bool written = map_file(&json, OWN "/opencl-c-base.h", clc_opencl_c_base) &&
                   map_file(&json, parse->main, tree->source.text);
    for (const struct clc_tree_file *header = tree->source.next; written && header;
         header = header->next)
        written = map_file(&json, header->path, header->text);
    clc_json_end_array(&json);
    clc_json_end_object(&json);
    return written && fflush(json.out) == 0 ? clc_ok()
                                            : clc_fail_errno("cannot give libclang its files");
}

static void add(struct parse *parse, const char *word)
{
    parse->words.failed |= !word;
    clc_buffer_append(&parse->words, &word, sizeof word);
}

static bool is_like(const char *word, const char *pattern)
{
    return fnmatch(pattern, word, 0) == 0;
}

/* Only options that bear on what the source means get through: others could name files. */
static clc_status add_options(struct parse *parse)
{
    static const char *const passed[] = {
        "-[DU]?*",        "-cl-std=*",     "-cl-fast-relaxed-math", "-cl-single-precision-constant",
        "-fpack-struct*", "-fshort-enums", "-f*signed-char"};
    const char *rest = parse->tree->options;
    for (struct clc_build_option option; clc_build_option_next(&rest, &option);) {
        const char *word = option.letter == 'D'
                               ? clc_build_option_definition(&option, '=', &parse->arena)
                               : clc_build_option_value(&option, &parse->arena);
        if (word && option.letter)
            word = clc_arena_printf(&parse->arena, "-%c%s", option.letter, word);
        if (!word)
            return clc_no_memory();
        if (is_like(word, "-include*") || is_like(word, "-imacros*") || is_like(word, "-Xclang"))
            return clc_fail(CLC_UNSUPPORTED, "the build option %s is not followed", word);
        for (size_t i = 0; i < CLC_COUNT(passed); i++)
            if (is_like(word, passed[i]))
                add(parse, word);
    }
    return clc_ok();
}

static clc_status add_words(struct parse *parse)
{
    static const char *const always[] = {
        "-x", "cl",       "-nostdinc",   "-Wno-everything",    "-isystem",
        OWN,  "-include", DEVICE_HEADER, "-fno-spell-checking"};
    const struct clc_tree *tree = parse->tree;
    const char *bits = clc_property_of(&parse->device, "CL_DEVICE_ADDRESS_BITS");
    int overlay;
    if (!(parse->main = clc_arena_printf(&parse->arena, "%s/.program.cl",
                                         strcmp(tree->directory, "/") != 0 ? tree->directory : "")))
        return clc_no_memory();
    CLC_TRY(make_overlay(parse, &overlay));
    add(parse, "-cl-std=CL1.2");
    for (size_t i = 0; i < CLC_COUNT(always); i++)
        add(parse, always[i]);
    add(parse, bits && strcmp(bits, "32") == 0 ? "--target=spir" : "--target=spir64");
    add(parse, clc_arena_printf(&parse->arena, "-ivfsoverlay/proc/self/fd/%d", overlay));
    for (size_t i = 0; i <= tree->folder_count; i++)
        add(parse, clc_arena_printf(&parse->arena, "-I%s",
                                    i < tree->folder_count ? tree->folders[i] : tree->directory));
    CLC_TRY(add_options(parse));
    return clc_buffer_status(&parse->words);
}

static clc_status first_error(CXTranslationUnit unit)
{
    if (!unit)
        return clc_fail(CLC_UNSUPPORTED, "libclang does not take this build");
    for (unsigned i = 0; i < CLANG(getNumDiagnostics)(unit); i++) {
        CXDiagnostic diagnostic = CLANG(getDiagnostic)(unit, i);
        char text[512];
        if (CLANG(getDiagnosticSeverity)(diagnostic) >= CXDiagnostic_Error)
            return clc_fail(CLC_UNSUPPORTED, "libclang: %s",
                            clc_clang_text(CLANG(formatDiagnostic)(
                                               diagnostic, CXDiagnostic_DisplaySourceLocation),
                                           text, sizeof text));
    }
    return clc_ok();
}

bool clc_clang_sound(CXTranslationUnit unit)
{
    return !clc_failed(first_error(unit));
}

static CXTranslationUnit parse_once(const struct parse *parse, struct clc_buffer *macros)
{
    struct CXUnsavedFile device = {DEVICE_HEADER, clc_buffer_text(macros), macros->size};
    unsigned options = CXTranslationUnit_KeepGoing;
    if (!(parse->flags & CLC_PARSE_BODIES))
        options |= CXTranslationUnit_SkipFunctionBodies;
    if (parse->flags & CLC_PARSE_MACROS)
        options |= CXTranslationUnit_DetailedPreprocessingRecord;
    return macros->failed ? NULL
                          : CLANG(parseTranslationUnit)(CLANG(createIndex)(0, 0), parse->main,
                                                        (const char *const *)parse->words.data,
                                                        (int)(parse->words.size / sizeof(char *)),
                                                        &device, 1, options);
}

static clc_status work(void *context, struct clc_buffer *answer)
{
    struct parse *parse = context;
    struct clc_predefined macros = {0};
    CLC_TRY(add_words(parse));
    clc_predefined_find(parse->tree, &parse->device, &parse->arena, &macros);
    CXTranslationUnit unit = parse_once(parse, &macros.known);
    /* Without -cl-std, some runtimes take their newest language, and not 1.2. */
    if (!clc_clang_sound(unit) && !strstr(parse->tree->options, "-cl-std=")) {
        *(const char **)parse->words.data = "-cl-std=CL3.0";
        unit = parse_once(parse, &macros.known);
    }
    CLC_TRY(first_error(unit));
    parse->visit(unit, parse->context, answer);
    if (!(parse->flags & CLC_PARSE_DOUBTS))
        return clc_ok();
    if (macros.doubt_count > CLC_MAX_DOUBTS)
        return clc_fail(CLC_UNSUPPORTED, "the source asks about too many of a vendor's macros");
    for (size_t number = 0, size = macros.known.size;
         clc_predefined_vary(&macros, number, &macros.known); number++) {
        CLANG(disposeTranslationUnit)(unit);
        if (!(unit = parse_once(parse, &macros.known)))
            return first_error(unit);
        parse->visit(unit, parse->context, answer);
        macros.known.size = size;
    }
    return clc_ok();
}

static clc_status parse_tree(struct clc_reader *reader, const struct clc_tree *tree,
                             uint64_t device, unsigned flags, clc_unit_visitor visit, void *context,
                             struct clc_buffer *answer)
{
    struct parse parse = {.tree = tree, .flags = flags, .visit = visit, .context = context};
    if (!reader ||
        clc_failed(clc_reader_find(reader, CLC_RECORD_DEVICE, device, &parse.arena, &parse.device)))
        parse.device = (struct clc_device){.version = ""};
    clc_status status = clc_clang_child(work, &parse, answer);
    clc_arena_free(&parse.arena);
    return status;
}

clc_status clc_parse_build(struct clc_reader *reader, const struct clc_build *build,
                           uint64_t device, unsigned flags, clc_unit_visitor visit, void *context,
                           struct clc_buffer *answer)
{
    struct clc_arena arena = {0};
    struct clc_tree tree;
    clc_status status = clc_tree_load(reader, build, NULL, &arena, &tree);
    if (!clc_failed(status))
        status = parse_tree(reader, &tree, device, flags, visit, context, answer);
    clc_arena_free(&arena);
    return status;
}

static void tell_version(CXTranslationUnit unit, void *context, struct clc_buffer *answer)
{
    char text[128];
    (void)unit, (void)context;
    clc_buffer_printf(answer, "%s", clc_clang_text(CLANG(getClangVersion)(), text, sizeof text));
}

clc_status clc_libclang_check(struct clc_buffer *version)
{
    struct clc_tree tree = {.source.text =
                                "kernel void k(global float4 *a) { a[get_global_id(0)] = 1; }",
                            .options = "",
                            .directory = "/work"};
    return parse_tree(NULL, &tree, 0, CLC_PARSE_BODIES, tell_version, NULL, version);
}
