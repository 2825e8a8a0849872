/* --replace, before the app starts and after it has ended. */
#include "base/dictionary.h"
#include "base/source/replacement.h"
#include "base/text/terminal.h"
#include "tools/clcapture/launcher.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

clc_status append_replacement(struct clc_buffer *lines, const char *words)
{
    char path[PATH_MAX];
    const char *file = strchr(words, '=');
    if (!file || file == words || !file[1] || strchr(words, '\n'))
        return clc_fail(CLC_INVALID, "--replace needs KERNEL=FILE, not '%s'", words);
    if (!realpath(++file, path))
        return clc_fail_errno("--replace: cannot read %s", file);
    size_t start = lines->size + (lines->size != 0);
    clc_buffer_printf(lines, "%s%.*s%s", lines->size ? "\n" : "", (int)(file - words), words, path);
    const char *line = clc_buffer_text(lines) + start;
    CLC_TRY(clc_buffer_status(lines));
    struct clc_arena arena = {0};
    struct clc_replacement replacement;
    clc_status status = clc_replacement_read(&line, &arena, &replacement);
    clc_arena_free(&arena);
    return status;
}

static bool names_program(const char *line)
{
    struct clc_arena arena = {0};
    struct clc_replacement replacement;
    bool names =
        !clc_failed(clc_replacement_read(&line, &arena, &replacement)) && replacement.program;
    clc_arena_free(&arena);
    return names;
}

struct fate {
    bool ran, failed;
};

static void follow(struct clc_reader *reader, const char *words, size_t length, struct fate *fate)
{
    struct clc_cursor *cursor;
    if (clc_failed(clc_cursor_open(reader, CLC_KIND_BIT(CLC_RECORD_NOTE), &cursor)))
        return;
    for (struct clc_record record; clc_cursor_next(cursor, &record);) {
        const struct clc_note *note = record.data;
        bool names_it = memmem(note->text, strlen(note->text), words, length);
        fate->ran |= note->kind == CLC_NOTE_REPLACED && strlen(note->text) == length && names_it;
        fate->failed |= note->kind == CLC_NOTE_NOT_REPLACED && names_it;
    }
    clc_cursor_close(cursor);
}

/* Each process gives a file to the first program that it meets. False: that was not the same. */
static bool took_same_programs(struct clc_reader *reader, struct clc_dictionary *firsts)
{
    struct clc_cursor *cursor;
    bool same = true;
    if (clc_failed(clc_cursor_open(reader, CLC_KIND_BIT(CLC_RECORD_NOTE), &cursor)))
        return true;
    for (struct clc_record record; same && clc_cursor_next(cursor, &record);) {
        const char *text = ((const struct clc_note *)record.data)->text;
        if (strncmp(text, CLC_PROGRAM_NOTE, strlen(CLC_PROGRAM_NOTE)) != 0)
            continue;
        char *rest;
        unsigned long program = strtoul(text + strlen(CLC_PROGRAM_NOTE), &rest, 16);
        unsigned long *first = clc_dictionary_add(firsts, rest, strlen(rest));
        if (first && *first && !(same = *first == program))
            clc_print_error("--replace: one file went to programs %08lx and %08lx%s, which may "
                            "take other types. Give KERNEL@PROGRAM=FILE, or KERNEL@any=FILE",
                            *first, program, rest);
        if (first)
            *first = program;
    }
    clc_cursor_close(cursor);
    return same;
}

bool all_were_replaced(const char *lines, const char *path, bool app_failed)
{
    struct clc_capture *capture = NULL;
    const char *first = lines;
    struct clc_dictionary firsts = {.value_size = sizeof(unsigned long)};
    bool all = true;
    clc_ignore(clc_capture_open(path, &capture));
    /* Another rank may yet launch it. */
    bool is_over = !capture || !clc_capture_totals(capture).running;
    for (size_t length; *lines; lines += length + (lines[length] == '\n')) {
        struct fate fate = {0};
        struct clc_reader *reader;
        length = strcspn(lines, "\n");
        for (unsigned i = 0; capture && i < clc_capture_process_count(capture); i++) {
            if (!clc_failed(clc_capture_process(capture, i, &reader))) {
                follow(reader, lines, length, &fate);
                all = all && (lines != first || took_same_programs(reader, &firsts));
            }
            clc_capture_release(capture, i);
        }
        int name = (int)strcspn(lines, "=");
        if (fate.failed)
            clc_print_error("the app ran its own '%.*s'%s, for the reason above", name, lines,
                            fate.ran ? " in some launches" : "");
        else if (!fate.ran && is_over && app_failed)
            clc_print_error("--replace: the app failed in or before its first launch of '%.*s'",
                            name, lines);
        else if (!fate.ran && is_over)
            clc_print_error("--replace: the app launched no kernel '%.*s'%s%s; 'clinspect stats' "
                            "lists its kernels",
                            name, lines,
                            names_program(lines) ? " in the program that is named" : "",
                            lines == first ? "" : " that an earlier --replace left");
        all &= !fate.failed && (fate.ran || !is_over);
    }
    if (all && app_failed && firsts.count)
        clc_print_warning(
            "the app failed, and a file of --replace names no program. It went to "
            "the first with that kernel, which may take other types; 'clinspect "
            "source' of a capture without --replace names each where there are several");
    clc_dictionary_free(&firsts);
    clc_capture_close(capture);
    return all;
}
