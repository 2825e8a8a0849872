#include "capture/opencl/programs/includes.h"

#include "capture/core/recorder.h"
#include "capture/opencl/programs/macros.h"
#include "format/base/file.h"
#include "format/source/options.h"
#include "format/source/text.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_INCLUDES = 4096,
    MAX_INCLUDE_SIZE = 64 << 20
};

struct search {
    struct clc_arena *kept, scratch;
    const struct given_header *headers;
    size_t header_count;
    struct clc_buffer directories; /* of const char *, in search order */
    struct clc_buffer includes;    /* of struct clc_include */
    struct macros macros;
};

static clc_status scan(struct search *search, const char *text, uint32_t parent, const char *path);

static struct clc_include *listed(const struct search *search, size_t *count)
{
    *count = search->includes.size / sizeof(struct clc_include);
    return (void *)search->includes.data;
}

static clc_status add(struct search *search, struct clc_include include, const char *text,
                      size_t size, uint32_t *number)
{
    include.name = clc_arena_printf(search->kept, "%s", include.name);
    include.path = clc_arena_printf(search->kept, "%s", include.path);
    include.operand = clc_arena_printf(search->kept, "%s", include.operand ? include.operand : "");
    if (!include.name || !include.path || !include.operand)
        return clc_no_memory();
    if (text)
        CLC_TRY(clc_writer_text(recorder_writer(), text, size, &include.text));
    clc_buffer_append(&search->includes, &include, sizeof include);
    *number = (uint32_t)(search->includes.size / sizeof include);
    return clc_buffer_status(&search->includes);
}

/* A file that several directives reach is listed for each, and scanned once. */
static clc_status add_file(struct search *search, struct clc_include include, const char *path,
                           bool *found)
{
    size_t count;
    uint32_t number;
    const struct clc_include *earlier = listed(search, &count), *same = NULL;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(earlier[i].path, include.path) != 0)
            continue;
        same = &earlier[i];
        *found = same->parent == include.parent && strcmp(same->name, include.name) == 0 &&
                 strcmp(same->operand, include.operand) == 0;
        if (*found)
            return clc_ok();
    }
    if ((*found = same != NULL)) {
        include.text = same->text;
        return add(search, include, NULL, 0, &number);
    }
    struct clc_buffer file = {0};
    clc_status status = clc_ok();
    *found =
        !clc_failed(clc_file_read(AT_FDCWD, include.path, include.name, MAX_INCLUDE_SIZE, &file));
    if (*found) {
        const char *text = clc_buffer_text(&file);
        CLC_TRY_CLEANUP(add(search, include, text, file.size, &number));
        status = scan(search, text, number, path);
    }
cleanup:
    clc_buffer_free(&file);
    return status;
}

static clc_status try_directory(struct search *search, const char *directory, size_t length,
                                struct clc_include include, bool *found)
{
    const char *name = include.name;
    const char *path = name[0] == '/' ? name
                                      : clc_arena_printf(&search->scratch, "%.*s/%s", (int)length,
                                                         directory, name);
    char *real_path = path ? realpath(path, NULL) : NULL;
    include.path = real_path;
    clc_status status = real_path ? add_file(search, include, path, found) : clc_ok();
    free(real_path);
    return status;
}

static clc_status follow(struct search *search, struct clc_include include, bool quoted,
                         const char *parent_path)
{
    size_t count;
    listed(search, &count);
    bool found = count >= MAX_INCLUDES;
    for (size_t i = 0; i < search->header_count; i++)
        found |= strcmp(search->headers[i].name, include.name) == 0;
    const char *slash = quoted && parent_path ? strrchr(parent_path, '/') : NULL;
    if (!found && slash)
        CLC_TRY(try_directory(search, parent_path, (size_t)(slash - parent_path), include, &found));
    const char **directories = (const char **)(void *)search->directories.data;
    for (size_t i = 0; !found && i < search->directories.size / sizeof *directories; i++)
        CLC_TRY(try_directory(search, directories[i], strlen(directories[i]), include, &found));
    return clc_ok();
}

static clc_status follow_operand(struct search *search, const char *operand,
                                 struct clc_include include, const char *path)
{
    const char *end = operand[0] == '"'   ? strchr(operand + 1, '"')
                      : operand[0] == '<' ? strchr(operand, '>')
                                          : NULL;
    include.name =
        end ? clc_arena_copy(&search->scratch, operand + 1, (size_t)(end - operand - 1)) : NULL;
    return include.name ? follow(search, include, operand[0] == '"', path) : clc_ok();
}

static clc_status scan(struct search *search, const char *text, uint32_t parent, const char *path)
{
    struct clc_directive directive;
    while (clc_directive_next(&text, &search->scratch, &directive)) {
        if (strcmp(directive.name, "define") == 0)
            macros_define(&search->macros, directive.rest, ' ');
        struct clc_include include = {.parent = parent, .operand = ""};
        /* Whether a file exists is part of the program too. */
        for (const char *at = directive.rest; (at = strstr(at, "__has_include"));) {
            at += strlen("__has_include");
            CLC_TRY(follow_operand(search, at + strspn(at, " \t("), include, path));
        }
        if (strcmp(directive.name, "include") != 0)
            continue;
        const struct macro *tried = NULL;
        const char *operand = macros_expand_include(&search->macros, directive.rest);
        bool ambiguous = operand != directive.rest && search->macros.ambiguous;
        if (operand != directive.rest && !ambiguous)
            include.operand = directive.rest;
        CLC_TRY(follow_operand(search, operand, include, path));
        while (ambiguous &&
               (operand = macros_expand_older(&search->macros, directive.rest, &tried)))
            CLC_TRY(follow_operand(search, operand, include, path));
    }
    return clc_ok();
}

/* The compilers look in the working directory before any -I. */
static void read_options(struct search *search, const char *options)
{
    const char *word = ".";
    clc_buffer_append(&search->directories, &word, sizeof word);
    while ((word = clc_option_next(&options, &search->scratch))) {
        if (strncmp(word, "-I", 2) != 0 && strncmp(word, "-D", 2) != 0)
            continue;
        const char *value = word[2] ? word + 2 : clc_option_next(&options, &search->scratch);
        if (value && word[1] == 'I')
            clc_buffer_append(&search->directories, &value, sizeof value);
        else if (value)
            macros_define(&search->macros, value, '=');
    }
}

clc_status includes_gather(const char *source, const struct given_header *headers,
                           size_t header_count, struct clc_arena *arena, struct clc_build *build)
{
    if (!header_count && !strstr(source, "include"))
        return clc_ok();
    struct search search = {.kept = arena, .headers = headers, .header_count = header_count};
    search.macros.arena = &search.scratch;
    read_options(&search, build->options);
    clc_status status;
    uint32_t number;
    for (size_t i = 0; i < header_count; i++)
        CLC_TRY_CLEANUP(add(&search, (struct clc_include){.name = headers[i].name, .path = ""},
                            headers[i].text, strlen(headers[i].text), &number));
    CLC_TRY_CLEANUP(scan(&search, source, 0, NULL));
    for (size_t i = 0; i < header_count; i++)
        CLC_TRY_CLEANUP(scan(&search, headers[i].text, (uint32_t)i + 1, NULL));
    build->includes = clc_arena_copy(arena, search.includes.data, search.includes.size);
    listed(&search, &build->include_count);
    if (!build->includes)
        status = clc_no_memory();
cleanup:
    clc_buffer_free(&search.directories);
    clc_buffer_free(&search.includes);
    clc_arena_free(&search.scratch);
    return status;
}
