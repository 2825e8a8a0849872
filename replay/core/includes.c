#include "replay/core/includes.h"

#include "format/source/includes.h"
#include "format/source/text.h"
#include "replay/core/folder.h"
#include "replay/core/user_file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME_FORMAT "clreplay-include-%zu.h"

static bool find_beside(const char *path, const char *name, size_t length, char found[PATH_MAX])
{
    const char *slash = strrchr(path, '/');
    char joined[PATH_MAX];
    int size = snprintf(joined, sizeof joined, "%.*s%.*s", slash ? (int)(slash + 1 - path) : 0,
                        path, (int)length, name);
    return size < PATH_MAX && realpath(joined, found) && !strpbrk(found, "\"\n");
}

/* The file beside the user's `source` that takes a recorded header's place, however it is reached.
 * Where two headers have one file name, neither has such a file. */
static bool find_stand_in(const struct clc_build *build, size_t number, const char *source,
                          char found[PATH_MAX])
{
    if (!source)
        return false;
    const char *name = build->includes[number - 1].name, *base = basename(name);
    for (size_t i = 0; i < build->include_count; i++)
        if (strcmp(basename(build->includes[i].name), base) == 0 &&
            clc_include_first_number(build, i + 1) != number)
            return false;
    return find_beside(source, name, strlen(name), found) ||
           (strcmp(base, basename(source)) != 0 && find_beside(source, base, strlen(base), found));
}

static void append_line_directive(const char *path, struct clc_buffer *out)
{
    clc_buffer_printf(out, "#line 1 \"");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        clc_buffer_printf(out, *at < ' ' || strchr("\"\\?", *at) ? "\\%03o" : "%c", *at);
    clc_buffer_printf(out, "\"\n");
}

/* Redirects a directive whose macro gives a name that no alias in the folder can have, such as an
 * absolute one. Returns how far the text has now been copied. */
static const char *rewrite_computed(const struct clc_build *build, size_t from, const char *line,
                                    const char *copied, struct clc_buffer *out)
{
    size_t number = line < copied ? 0 : clc_include_resolve_macro(build, from, line);
    if (!number || clc_folder_name_is_safe(build->includes[number - 1].name))
        return copied;
    clc_buffer_append(out, copied, (size_t)(line - copied));
    clc_buffer_printf(out, "#include \"" NAME_FORMAT "\"", clc_include_first_number(build, number));
    const char *end = line + clc_source_line_length(line);
    for (; line < end; line++)
        clc_buffer_append(out, line, *line == '\n');
    return end;
}

/* `label` names the text in messages. `source` is the user's source, and `beside` the user's file
 * that holds this text, whose folder is searched first; either may be NULL. */
static void rewrite(const struct clc_build *build, size_t from, const char *text, const char *label,
                    const char *source, const char *beside, struct clc_buffer *out)
{
    text = clc_skip_byte_order_mark(text);
    if (label)
        append_line_directive(label, out);
    const char *copied = text;
    for (const char *line = text; *line; line += strcspn(line, "\n"), line += *line != '\0') {
        copied = rewrite_computed(build, from, line, copied, out);
        size_t length = 0;
        const char *name = line < copied ? NULL : clc_included_name(line, &length);
        if (!name)
            continue;
        char replacement[PATH_MAX];
        size_t number = clc_include_resolve(build, from, name, length);
        if (!beside || (number && find_stand_in(build, number, source, replacement)) ||
            !find_beside(beside, name, length, replacement)) {
            if (number == 0)
                continue;
            snprintf(replacement, sizeof replacement, NAME_FORMAT, number);
        }
        clc_buffer_append(out, copied, (size_t)(name - 1 - copied));
        clc_buffer_printf(out, "\"%s\"", replacement);
        copied = name + length + 1;
    }
    clc_buffer_append(out, copied, strlen(copied));
}

void clc_includes_rewrite(const struct clc_build *build, const char *source, const char *path,
                          struct clc_buffer *out)
{
    rewrite(build, 0, source, path, path, path, out);
}

static clc_status write_include(struct clc_reader *reader, const struct clc_build *build,
                                size_t number, const char *source, const char *folder,
                                struct clc_arena *arena)
{
    const struct clc_include *file = &build->includes[number - 1];
    char found[PATH_MAX];
    const char *own = find_stand_in(build, number, source, found) ? found : NULL;
    const char *label = *file->path ? file->path : file->name;
    const char *text = NULL;
    CLC_TRY(own ? clc_read_source(own, arena, &text)
                : clc_reader_text(reader, &file->text, arena, &text));
    struct clc_buffer out = {0};
    rewrite(build, number, text, own ? own : label, source, own, &out);
    char name[64];
    snprintf(name, sizeof name, NAME_FORMAT, number);
    clc_status status = clc_buffer_status(&out);
    if (!clc_failed(status))
        status = clc_folder_write(folder, name, clc_buffer_bytes(&out));
    clc_buffer_free(&out);
    return status;
}

/* For a name that a macro spells, or that __has_include asks for. The first of a name wins. */
static void write_alias(const struct clc_build *build, size_t number, const char *folder)
{
    char text[80];
    int size = snprintf(text, sizeof text, "#include <" NAME_FORMAT ">\n",
                        clc_include_first_number(build, number));
    clc_ignore(clc_folder_write(folder, build->includes[number - 1].name,
                                (struct clc_bytes){(const uint8_t *)text, (size_t)size}));
}

clc_status clc_includes_write(struct clc_reader *reader, const struct clc_build *build,
                              const char *source, const char *folder, struct clc_arena *arena)
{
    for (size_t number = 1; number <= build->include_count; number++)
        if (clc_include_first_number(build, number) == number)
            CLC_TRY(write_include(reader, build, number, source, folder, arena));
    for (size_t number = 1; number <= build->include_count; number++)
        write_alias(build, number, folder);
    return clc_ok();
}
