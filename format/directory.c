#include "format/directory.h"

#include "base/process/environment.h"
#include "base/process/proc.h"
#include "format/claim.h"
#include "format/manifest/manifest.h"
#include "format/stream/layout.h"
#include "format/stream/seal.h"

#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUN_VARIABLE "CLCAPTURE_RUN"
/* Made by a launcher and removed by the first process to enter, which works on a full disk. */
#define UNVISITED_FILE ".clcapture-unvisited"

/* Kept for a forked child, whose ancestors may be gone by its first call. */
static char run_name[CLC_RUN_NAME_SIZE];
static char pattern[PATH_MAX];

static bool file_in(const char *path, const char *name, char file[PATH_MAX])
{
    return snprintf(file, PATH_MAX, "%s/%s", path, name) < PATH_MAX;
}

static void remove_file(const char *path, const char *name)
{
    char file[PATH_MAX];
    if (file_in(path, name, file))
        unlink(file);
}

static void append_escaped(struct clc_buffer *out, const char *text, size_t size,
                           const char *special, char escape)
{
    for (size_t i = 0; i < size; i++) {
        if (strchr(special, text[i]))
            clc_buffer_append(out, &escape, 1);
        clc_buffer_append(out, &text[i], 1);
    }
}

static clc_status copy_and_free(struct clc_buffer *text, char path[PATH_MAX])
{
    clc_status status = clc_buffer_status(text);
    if (snprintf(path, PATH_MAX, "%s", clc_buffer_text(text)) >= PATH_MAX)
        status = clc_fail(CLC_INVALID, "the path %.80s... is too long", path);
    clc_buffer_free(text);
    return status;
}

static clc_status set_pattern(const char *output)
{
    struct clc_buffer text = {0};
    if (output[0] != '/') {
        char here[PATH_MAX];
        if (!getcwd(here, sizeof(here)))
            return clc_fail_errno("cannot find the working directory");
        append_escaped(&text, here, strlen(here), "%", '%');
        clc_buffer_printf(&text, "/");
    }
    size_t size = strlen(output);
    while (size > 1 && output[size - 1] == '/')
        size--;
    clc_buffer_append(&text, output, size);
    return copy_and_free(&text, pattern);
}

/* With `wild`, the result is a glob in which those letters match anything. */
static clc_status expand(int pid, const char *wild, char path[PATH_MAX])
{
    char number[16], host[HOST_NAME_MAX + 1] = "";
    (void)snprintf(number, sizeof(number), "%d", pid);
    (void)gethostname(host, sizeof(host) - 1);
    const char *rank = clc_environment_rank(), *special = wild ? "*?[\\" : "";
    const char *letters = "phr%", *values[] = {number, host, rank ? rank : "0", "%"};
    struct clc_buffer text = {0};
    for (const char *c = pattern; *c; c++) {
        const char *letter = *c == '%' && c[1] ? strchr(letters, c[1]) : NULL;
        if (!letter)
            append_escaped(&text, c, 1, special, '\\');
        else
            clc_buffer_printf(&text, "%s",
                              wild && strchr(wild, *letter) ? "*" : values[letter - letters]);
        c += letter != NULL;
    }
    if (wild)
        clc_buffer_printf(&text, "*");
    return copy_and_free(&text, path);
}

/* A job that captures again to the same place, as a script run by each rank may, starts a new run
 * each time: the first in which this rank has not taken part. */
static clc_status claim_new_run(struct clc_claim *claim)
{
    struct clc_identity identity = clc_identify(claim->launcher);
    claim->identity = identity.rank ? &identity : NULL;
    clc_status status = clc_ok();
    for (unsigned round = 0; !claim->admitted && !clc_failed(status); round++) {
        (void)snprintf(run_name, sizeof(run_name), "run %016" PRIx64 ".%u", identity.job, round);
        status = clc_claim(claim);
    }
    claim->identity = NULL;
    return status;
}

static clc_status enter(const struct clc_settings *settings, const struct clc_run *description,
                        int pid, bool launcher, char path[PATH_MAX], bool *diverted)
{
    if (!*pattern)
        CLC_TRY(set_pattern(settings->output));
    CLC_TRY(expand(pid, NULL, path));
    struct clc_claim claim = {.wanted = path,
                              .run = run_name,
                              .description = description,
                              .force = settings->force,
                              .launcher = launcher};
    CLC_TRY(*run_name ? clc_claim(&claim) : claim_new_run(&claim));
    memcpy(path, claim.path, PATH_MAX);
    *diverted = claim.diverted;
    char file[PATH_MAX];
    if (!launcher)
        remove_file(path, UNVISITED_FILE);
    else if (claim.started && file_in(path, UNVISITED_FILE, file))
        (void)mknod(file, S_IFREG | 0666, 0);
    return clc_ok();
}

void clc_directory_mark_missed(const char *path)
{
    char file[PATH_MAX], roster[PATH_MAX];
    remove_file(path, UNVISITED_FILE);
    /* A link works where the disk has no inode left. */
    if (file_in(path, MISSED_FILE, file) && mknod(file, S_IFREG | 0666, 0) != 0 &&
        file_in(path, CLC_ROSTER_FILE, roster))
        (void)!link(roster, file);
}

clc_status clc_directory_enter(const struct clc_settings *settings, char path[PATH_MAX],
                               bool *launched)
{
    const char *given = getenv(RUN_VARIABLE);
    if (given && !*run_name)
        (void)snprintf(run_name, sizeof(run_name), "%s", given);

    const char *words[CLC_MANIFEST_MAX_ITEMS + 1];
    struct clc_run description = {.command = words, .ending = ""};
    struct clc_buffer line = {0};
    clc_proc_read(getpid(), "cmdline", &line);
    const char *text = clc_buffer_text(&line);
    for (size_t at = 0;
         !line.failed && at < line.size && description.command_count < CLC_COUNT(words);
         at += strlen(text + at) + 1)
        words[description.command_count++] = text + at;

    bool diverted;
    clc_status status = enter(settings, &description, getpid(), false, path, &diverted);
    clc_buffer_free(&line);
    /* A launcher gives the absolute path. A directory that is not this run's is left alone. */
    if (clc_failed(status) && clc_roster_is_of(settings->output, run_name))
        clc_directory_mark_missed(settings->output);
    *launched = !clc_failed(status) && clc_directory_launched(path);
    return status;
}

bool clc_directory_launched(const char *path)
{
    return clc_roster_role_taken(path, CLC_ROLE_LAUNCHER);
}

clc_status clc_directory_launch(const struct clc_settings *settings, const struct clc_run *run,
                                int app, char path[PATH_MAX], bool *diverted)
{
    CLC_TRY(enter(settings, run, app, true, path, diverted));
    if (setenv(RUN_VARIABLE, run_name, 1) != 0 || setenv("CLCAPTURE_OUTPUT", pattern, 1) != 0)
        return clc_no_memory();
    return clc_ok();
}

bool clc_directory_visited(const char *path)
{
    char file[PATH_MAX];
    return file_in(path, UNVISITED_FILE, file) && access(file, F_OK) != 0;
}

bool clc_directory_leave(const char *path)
{
    struct clc_roster roster;
    clc_ignore(clc_roster_open(path, false, &roster));
    clc_roster_drop_role(CLC_ROLE_LAUNCHER);
    bool last = !clc_directory_launched(path);
    if (last)
        remove_file(path, UNVISITED_FILE);
    clc_roster_close(&roster);
    return last;
}

void clc_directory_visit_others(const char *path, void (*visit)(const char *path, void *context),
                                void *context)
{
    char other[PATH_MAX];
    glob_t found;
    /* The launcher of one rank leaves the other ranks to theirs. */
    if (!strchr(pattern, '%') || clc_failed(expand(0, clc_environment_rank() ? "p" : "phr", other)))
        return;
    if (glob(other, 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            if (clc_roster_is_of(found.gl_pathv[i], run_name) &&
                realpath(found.gl_pathv[i], other) && strcmp(other, path) != 0 &&
                !clc_directory_launched(other))
                visit(other, context);
    globfree(&found);
}

void clc_directory_discard_empty(const char *path)
{
    struct clc_roster roster;
    unsigned count = 0;
    char missed[PATH_MAX];
    clc_status status = clc_roster_open(path, false, &roster);
    clc_roster_drop_role(CLC_ROLE_USER);
    if (!clc_failed(status) && !clc_failed(clc_count_streams(path, &count)) && count == 0 &&
        file_in(path, MISSED_FILE, missed) && access(missed, F_OK) != 0 &&
        !clc_roster_role_taken(path, CLC_ROLE_USER)) {
        remove_file(path, UNVISITED_FILE);
        remove_file(path, CLC_MANIFEST_FILE);
        remove_file(path, CLC_ROSTER_FILE);
        rmdir(path);
    }
    clc_roster_close(&roster);
}
