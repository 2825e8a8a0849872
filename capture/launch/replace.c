#include "capture/launch/replace.h"

#include "base/dictionary.h"
#include "base/text/selector.h"
#include "base/text/words.h"
#include "capture/core/moments.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_LINES_OF_A_LOG = 20
};

static struct clc_buffer replacements;

static void read_all(void)
{
    static struct clc_arena arena;
    for (const char *lines = recorder_settings()->replace; *lines;) {
        struct clc_replacement next;
        clc_status status = clc_replacement_read(&lines, &arena, &next);
        if (clc_failed(status))
            replacement_fail(&next, "kernel", status, "");
        else
            clc_buffer_append(&replacements, &next, sizeof next);
    }
    recorder_fail(clc_buffer_status(&replacements));
}

/* Another program's kernel may take other types, so the file would compute garbage there. */
static bool is_first_program(const struct clc_replacement *replacement, const char *name,
                             const char *key, uint32_t program)
{
    static PER_PROCESS pthread_mutex_t lock;
    static PER_PROCESS struct clc_dictionary firsts;
    pthread_mutex_lock(&lock);
    firsts.value_size = sizeof program;
    uint32_t *entry = clc_dictionary_add(&firsts, key, strlen(key)), first = entry ? *entry : 0;
    if (entry && !first)
        *entry = program;
    pthread_mutex_unlock(&lock);
    if (!first)
        recorder_note(CLC_NOTE_INFO, CLC_PROGRAM_NOTE "%08" PRIx32 " for %s", program, key);
    else if (first != program)
        replacement_fail(replacement, name,
                         clc_fail(CLC_INVALID,
                                  "it was tried on program %08" PRIx32 ", and program %08" PRIx32
                                  " has that kernel too, perhaps for other types. Give "
                                  "KERNEL@PROGRAM=FILE, or KERNEL@any=FILE",
                                  first, program),
                         "");
    return !first || first == program;
}

const struct clc_replacement *replacement_for(const char *name, const char *symbol,
                                              uint32_t program)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_all);
    const struct clc_replacement *all = (const void *)replacements.data;
    for (const struct clc_replacement *next = all; next < all + replacements.size / sizeof *all;
         next++) {
        if (!clc_name_matches(next->kernel, name) &&
            !(symbol && clc_name_matches(next->kernel, symbol)))
            continue;
        if (next->for_any_program || next->program == program)
            return next;
        if (!next->program)
            return is_first_program(next, name, symbol ? symbol : name, program) ? next : NULL;
    }
    return NULL;
}

/* What a pointer leads to, whatever its sign and lanes. NULL: no number, or no pointer. */
static const char *number_behind(const char *type)
{
    static const char *const numbers[] = {"char", "short", "int",    "long",
                                          "half", "float", "double", "bfloat"};
    type = clc_or_else(type, "");
    type += clc_starts_with(type, "unsigned ") ? strlen("unsigned ") : *type == 'u';
    for (size_t i = 0; i < CLC_COUNT(numbers); i++) {
        const char *rest = clc_starts_with(type, numbers[i]) ? type + strlen(numbers[i]) : "";
        if (strcmp(rest + strspn(rest, "0123456789 "), "*") == 0)
            return numbers[i];
    }
    return NULL;
}

clc_status replacement_check_pointer(const struct clc_replacement *replacement, uint32_t program,
                                     size_t index, const char *own, const char *substitute)
{
    const char *numbers[] = {number_behind(own), number_behind(substitute)};
    if (replacement->program || replacement->for_any_program || !numbers[0] || !numbers[1] ||
        numbers[0] == numbers[1])
        return clc_ok();
    return clc_fail(CLC_INVALID,
                    "argument %zu has the type %s, not the app's %s. If that is meant, give "
                    "KERNEL@%08" PRIx32 "=FILE",
                    index, substitute, own, program);
}

bool replacement_resize(const struct clc_replacement *replacement, const char *name,
                        uint32_t dimensions, uint64_t global[3], uint64_t local[3])
{
    char sizes[128];
    if (clc_replacement_resize(replacement, dimensions, global, local))
        return true;
    (void)snprintf(sizes, sizeof sizes,
                   "they do not divide a global size of %" PRIu64 ",%" PRIu64 ",%" PRIu64,
                   global[0], global[1], global[2]);
    replacement_fail(replacement, name, clc_fail(CLC_INVALID, "its sizes do not fit a launch"),
                     sizes);
    return false;
}

void replacement_fail(const struct clc_replacement *replacement, const char *name,
                      clc_status status, const char *log)
{
    char why[512];
    (void)snprintf(why, sizeof why, "%s", status.message);
    if (!recorder_note(CLC_NOTE_NOT_REPLACED, "--replace %s: %s", replacement->words, why))
        return;
    recorder_say("--replace %s: %s; the app runs its own %s", replacement->words, why, name);
    for (int lines = 0; *log && lines < MOST_LINES_OF_A_LOG; lines++, log += *log == '\n') {
        int length = (int)strcspn(log, "\n");
        if (length)
            recorder_say("  %.*s", length, log);
        log += length;
    }
}

bool replacement_launch(const struct backend *backend, const struct clc_replacement *replacement,
                        const char *name, struct api_call *call, struct api_call *changed,
                        hook *launch)
{
    launch(changed);
    if (!changed->status) {
        call->result = changed->result;
        recorder_note(CLC_NOTE_REPLACED, "%s", replacement->words);
        return true;
    }
    launch(call);
    const char *error = backend->status_name(changed->status);
    if (call->status != changed->status)
        replacement_fail(replacement, name,
                         clc_fail(CLC_RUNTIME, "the driver refuses to launch it, with %s",
                                  error ? error : "an error"),
                         "");
    return false;
}

uint64_t replacement_call(const struct backend *backend, const struct clc_api_function *function,
                          any_function real, const uint64_t *slots)
{
    enum intercept_caller caller = intercept_set_caller(INTERCEPT_APP);
    uint64_t result = intercept(backend, function, real, slots);
    intercept_set_caller(caller);
    return result;
}
