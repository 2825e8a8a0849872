#include "analysis/share/private.h"

#include <ctype.h>
#include <string.h>

#define PATH_ENDS " \t\n\"':;,()<>"

static bool starts_path(const char *text, const char *at)
{
    bool follows_option = at - text >= 2 && at[-2] == '-' && isalpha((unsigned char)at[-1]);
    return at[0] == '/' && (at == text || follows_option || strchr(PATH_ENDS "=", at[-1]));
}

const char *clc_public_text(const struct clc_process *process, const char *text,
                            struct clc_arena *arena)
{
    if (!strchr(text, '/'))
        return text;
    char *result = clc_arena_copy(arena, text, strlen(text)), *out = result;
    size_t own = strlen(process->directory);
    for (const char *at = text; result && *at;) {
        bool is_own =
            own > 1 && strncmp(at, process->directory, own) == 0 && strchr(PATH_ENDS "/", at[own]);
        size_t length = is_own ? own + strcspn(at + own, PATH_ENDS) : strcspn(at, PATH_ENDS);
        const char *slash = is_own || starts_path(text, at) ? memrchr(at, '/', length) : NULL;
        if (is_own && length == own) {
            *out++ = '.';
            at += own;
        } else if (slash && slash > at + 1) {
            at = slash + 1;
        } else {
            *out++ = *at++;
        }
    }
    if (result)
        *out = '\0';
    return result ? result : "";
}

const char *clc_public_source(const struct clc_process *process, const char *text,
                              struct clc_arena *arena)
{
    char *result = clc_arena_copy(arena, text, strlen(text)), *out = result;
    for (size_t length; result && *text; text += length) {
        length = strcspn(text, "\n");
        length += text[length] != '\0';
        memcpy(out, text, length);
        out[length] = '\0';
        const char *line =
            strchr(out, '#') && strstr(out, "include") ? clc_public_text(process, out, arena) : out;
        memmove(out, line, strlen(line) + 1);
        out += strlen(out);
    }
    return result ? result : "";
}

void clc_public_process(struct clc_process *process, struct clc_arena *arena)
{
    const char **kept = clc_arena_array(arena, process->environment_count + 1, sizeof *kept);
    size_t count = 0;
    for (size_t i = 0; kept && i < process->environment_count; i++) {
        const char *entry = process->environment[i];
        if (!strpbrk(entry, "/.:@") && !(*process->host && strstr(entry, process->host)))
            kept[count++] = entry;
    }
    process->environment = kept;
    process->environment_count = count;
    process->pid = process->parent_pid = process->argument_count = 0;
    process->host = process->directory = "";
}
