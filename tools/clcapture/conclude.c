
#include "base/text/escape.h"
#include "base/text/human.h"
#include "base/text/terminal.h"
#include "format/fault.h"
#include "tools/clcapture/launcher.h"
#include "tools/common/selection.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_LOOKS = 10,
    LOOK_EVERY_US = 100000
};

struct conclusion {
    const struct clc_settings *settings;
    const struct clc_run *run;
    unsigned processes;
};

static void describe(struct ending ending, struct clc_buffer *text)
{
    int status = ending.wait_status;
    const char *name = WIFSIGNALED(status) ? sigabbrev_np(WTERMSIG(status)) : NULL;
    if (name)
        clc_buffer_printf(text, "killed by SIG%s", name);
    else if (WIFSIGNALED(status))
        clc_buffer_printf(text, "killed by signal %d", WTERMSIG(status));
    else
        clc_buffer_printf(text, "exited with %d", WEXITSTATUS(status));
    if (ending.timed_out)
        clc_buffer_printf(text, " at the timeout");
}

static const char *shortened(const char *path)
{
    char here[PATH_MAX];
    size_t size = getcwd(here, sizeof(here)) ? strlen(here) : 0;
    bool inside =
        size && strncmp(path, here, size) == 0 && path[size] == '/' && path[size + 1] != '-';
    return inside ? path + size + 1 : path;
}

static void summarise(const char *path, const struct clc_totals *totals)
{
    struct clc_buffer word = {0}, from = {0};
    clc_escape(&word, CLC_ESCAPE_SHELL, shortened(path));
    if (totals->processes > 1)
        clc_buffer_printf(&from, " of %u processes", totals->processes);
    clc_print_note("%s %s and %s%s (%s%s); next: clinspect %s", totals->cut ? "kept" : "recorded",
                   clc_human_plural(totals->launches, "launch", "launches").text,
                   clc_human_plural(totals->calls, "call", "calls").text, clc_buffer_text(&from),
                   clc_human_size(totals->bytes).text,
                   totals->running    ? ", still running"
                   : totals->complete ? ""
                                      : ", incomplete",
                   clc_buffer_text(&word));
    clc_buffer_free(&word);
    clc_buffer_free(&from);
}

/* Only now are the names of the kernels and ranges known. */
static void check_selection(struct clc_capture *capture, const struct clc_settings *settings)
{
    struct clc_selection selection = {.kernel = settings->kernel, .range = settings->range};
    if (!selection.kernel && !selection.range)
        return;
    struct clc_walk walk = {.capture = capture, .selection = &selection};
    bool found = clc_walk_next(&walk);
    clc_status status = clc_walk_end(&walk);
    if (!found && status.code == CLC_NOT_FOUND)
        clc_print_warning("no memory was saved: %s", status.message);
}

static void check_python(struct clc_capture *capture)
{
    struct clc_walk walk = {.capture = capture, .selection = &(struct clc_selection){0}};
    bool found = false;
    while (!found && clc_walk_next(&walk))
        found = *walk.view.launch.place;
    if (!clc_failed(clc_walk_end(&walk)) && !found)
        clc_print_warning("--python found no launch that Python made: it needs CPython 3.8 or "
                          "later, started without -S");
}

/* The app has probably blamed whatever it did when it learnt of it. */
static void name_faults(struct clc_capture *capture)
{
    for (unsigned number = 0; number < clc_capture_process_count(capture); number++) {
        struct clc_reader *reader;
        struct clc_arena arena = {0};
        struct clc_fault fault;
        struct clc_buffer text = {0};
        if (!clc_failed(clc_capture_process(capture, number, &reader)) &&
            !clc_failed(clc_fault_find(reader, &arena, &fault)) && fault.count) {
            if (clc_capture_process_count(capture) > 1)
                clc_buffer_printf(&text, "process %u: ", number);
            clc_fault_describe(&fault, &text);
            clc_print_note("%s", clc_buffer_text(&text));
        }
        clc_buffer_free(&text);
        clc_arena_free(&arena);
        clc_capture_release(capture, number);
    }
}

static void finish(const char *path, void *context)
{
    struct conclusion *conclusion = context;
    struct clc_capture *capture;
    clc_status tidied = clc_capture_finish(path, conclusion->run);
    char problem[512];
    (void)snprintf(problem, sizeof(problem), "%s", tidied.message);
    clc_status opened = clc_capture_open(path, &capture);
    if (clc_failed(opened)) {
        clc_print_error("%s", opened.message);
        conclusion->processes++;
        return;
    }
    struct clc_totals totals = clc_capture_totals(capture);
    if (totals.launches && !totals.running && !conclusion->settings->quiet) {
        check_selection(capture, conclusion->settings);
        explain_shortfall(capture, conclusion->settings);
        if (conclusion->settings->python)
            check_python(capture);
        name_faults(capture);
    }
    clc_capture_close(capture);
    conclusion->processes += totals.processes;
    /* Where the capture is incomplete, a process has already told the user of the full disk. */
    if (clc_failed(tidied) && totals.complete)
        clc_print_warning("the capture can be read, but was not tidied: %s", problem);
    if (totals.processes && !conclusion->settings->quiet)
        summarise(path, &totals);
}

/* A GPU's driver can keep a killed process's memory, and with it the stream's lock, a little
 * longer.
 */
static void await_release(const char *path)
{
    struct clc_capture *capture;
    bool running = true;
    for (int looks = 0;
         running && looks < MOST_LOOKS && !clc_failed(clc_capture_open(path, &capture)); looks++) {
        running = clc_capture_totals(capture).running;
        clc_capture_close(capture);
        if (running)
            usleep(LOOK_EVERY_US);
    }
}

void conclude(const struct clc_settings *settings, const char *path, struct clc_run run,
              struct ending ending)
{
    struct clc_buffer text = {0};
    describe(ending, &text);
    run.ending = clc_buffer_text(&text);
    run.signalled = WIFSIGNALED(ending.wait_status);
    if (ending.timed_out || (run.signalled && !settings->quiet))
        clc_print_note("the app %s%s", run.signalled ? "was " : "", run.ending);

    struct conclusion others = {settings, &run, 0}, own = others;
    clc_directory_visit_others(path, finish, &others);
    bool visited = clc_directory_visited(path);
    if (clc_directory_leave(path)) {
        if (run.signalled)
            await_release(path);
        finish(path, &own);
        if (!own.processes && others.processes)
            clc_directory_discard_empty(path);
        else if (!own.processes && !visited)
            explain_unseen(settings, run.command);
        if (own.processes || others.processes)
            explain_unseen_source(settings, run.command);
    } else if (run.signalled) {
        /* The last rank's launcher does the rest, but cannot know how this rank ended. */
        clc_ignore(clc_capture_finish(path, &run));
    }
    clc_buffer_free(&text);
}
