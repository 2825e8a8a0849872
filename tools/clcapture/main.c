/* clcapture: runs an app with the capture library loaded, and ends as the app did. */
#include "base/text/terminal.h"
#include "tools/clcapture/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static clc_status cannot_run(struct clc_invocation *invocation, int error)
{
    const char *name = invocation->operands[0];
    invocation->exit_code = error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    if (error == ENOENT && !strchr(name, '/') && access(name, X_OK) == 0)
        return clc_fail(CLC_NOT_FOUND, "cannot run %s: it is not in PATH; write ./%s", name, name);
    return clc_fail(CLC_SYSTEM, "cannot run %s: %s", name, strerror(error));
}

/* Whoever is at the other end of a pipe must see it close when the app closes it. */
static void let_go_of_input_and_output(void)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    if (nothing > STDERR_FILENO)
        close(nothing);
}

/* Once for all processes, or each would take half of what the one before had left. */
static clc_status settle_room(const struct clc_settings *settings, const char *path)
{
    char size[24];
    (void)snprintf(size, sizeof size, "%" PRIu64, clc_default_keep_free(path));
    bool given = settings->keep_free != CLC_KEEP_FREE_DEFAULT;
    return given || setenv("CLCAPTURE_KEEP_FREE", size, 1) == 0 ? clc_ok() : clc_no_memory();
}

static void warn(clc_status status)
{
    clc_print_warning("%s", status.message);
}

static clc_status capture(struct clc_invocation *invocation)
{
    struct clc_settings settings;
    char path[PATH_MAX];
    CLC_TRY(options_export(invocation->options, &settings));
    /* Before an earlier capture is renamed or replaced for nothing. */
    int error = app_find(invocation->operands[0], path);
    if (error)
        return cannot_run(invocation, error);
    struct foresight foresight = foresee(invocation->operands);
    if (settings.force && foresight.may_not_start) {
        clc_print_warning("the app may not start, so an earlier capture is renamed, not replaced");
        settings.force = false;
    }
    CLC_TRY(activate(&settings, foresight.newer_loader));
    /* It counts from the start of the app, not from each process's first call. */
    unsetenv("CLCAPTURE_TIMEOUT");

    struct app app;
    struct clc_run run = {.command = (const char **)invocation->operands,
                          .command_count = invocation->operand_count,
                          .ending = ""};
    bool diverted = false;
    /* Otherwise it would end a wrapper script, or an app that has made no call yet. */
    if (settings.toggle_signal)
        (void)signal(settings.toggle_signal, SIG_IGN);
    CLC_TRY(app_fork(invocation->operands, &app));
    CLC_TRY(clc_directory_launch(&settings, &run, app.pid, path, &diverted));
    if (diverted)
        clc_print_warning("another capture is using that directory, so this one goes to %s", path);
    CLC_TRY(settle_room(&settings, path));
    let_go_of_input_and_output();
    struct witness witness = witness_start();
    struct clc_rescuer rescuer = {&settings, .warn = warn};
    clc_status listens = clc_rescuer_start(&rescuer);
    if (clc_failed(listens))
        clc_print_warning("an app that is killed may lose its last CUDA launches: %s",
                          listens.message);
    error = app_start(&app);
    struct ending ending = supervise(app.pid, &witness, &rescuer, settings.timeout);
    witness_stop(&witness);
    if (error) {
        clc_directory_discard_empty(path);
        return cannot_run(invocation, error);
    }
    conclude(&settings, path, run, ending);
    bool replaced =
        !settings.replace || all_were_replaced(settings.replace, path, ending.wait_status != 0);
    invocation->exit_code = app_end_alike(ending.wait_status);
    if (!replaced && !invocation->exit_code)
        invocation->exit_code = EXIT_OWN_FAILURE;
    return clc_ok();
}

int main(int argc, char **argv)
{
    const struct clc_tool tool = {
        .name = "clcapture",
        .operands = "[--] APP [ARGS...]",
        .summary = "record what an OpenCL or CUDA program does, to inspect and replay it",
        .description =
            "Runs APP unchanged, and records its calls, programs, launches and their memory into a "
            "directory. Each process that uses a device gets a stream of its own. Options end at "
            "APP.\n\n"
            "Every option is also an environment variable: --max-size is CLCAPTURE_MAX_SIZE, and "
            "--force is CLCAPTURE_FORCE=1.",
        .exit_status = "That of APP, or the same signal. 125: clcapture itself failed. 126: APP "
                       "cannot be run. 127: APP was not found.",
        CLC_EXAMPLES(
            {"clcapture -o run1 ./app", "record every call, and the memory of every launch"},
            {"clcapture -o light --memory none ./app",
             "record only calls and timing, to find a launch"},
            {"clcapture -o one --kernel 42 ./app", "then save the memory of just that launch"},
            {"clcapture -o hang --timeout 30 ./app", "capture an app that hangs"},
            {"mpirun -n 4 clcapture -o job ./app", "record all ranks into one capture"}),
        .groups = options_describe(),
        .options_size = sizeof(struct option_values),
        .min_operands = 1,
        .max_operands = SIZE_MAX,
        .options_end_at_operand = true,
        .trouble_code = EXIT_OWN_FAILURE,
        .run = capture,
    };
    return clc_tool_main(&tool, argc, argv);
}
