#include "capture/core/process.h"

#include "base/process/environment.h"
#include "base/process/proc.h"
#include "format/record/long_run.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

bool process_is_chosen(double fraction)
{
    /* mpirun itself asks OpenCL about the machine. */
    if (clc_environment_starts_ranks())
        return false;
    const char *rank = clc_environment_rank();
    if (rank) {
        /* Evenly spread over the ranks, starting with rank 0. */
        double number = strtod(rank, NULL);
        return ceil((number + 1) * fraction) > ceil(number * fraction);
    }
    uint64_t seed[] = {(uint64_t)getpid(), recorder_now()};
    return ldexp((double)(clc_hash_bytes(seed, sizeof seed).low >> 11), -53) < fraction;
}

static bool is_traced(void)
{
    struct clc_buffer status = {0};
    clc_proc_read(CLC_PROC_SELF, "status", &status);
    const char *field = strstr(clc_buffer_text(&status), "TracerPid:");
    bool traced = !field || strtol(field + strlen("TracerPid:"), NULL, 10) != 0;
    clc_buffer_free(&status);
    return traced;
}

void process_wait_for_debugger(void)
{
    recorder_say("process %d waits for a debugger: gdb -p %d", (int)getpid(), (int)getpid());
    while (!is_traced())
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
}

static void *end_app_later(void *argument)
{
    double seconds = *(const double *)argument, whole;
    double part = modf(seconds, &whole);
    nanosleep(&(struct timespec){(time_t)whole, (long)(part * 1e9)}, NULL);
    recorder_say("the time limit of %g s is up; ending the app", seconds);
    kill(getpid(), SIGTERM);
    return NULL;
}

void process_start_timeout(double seconds)
{
    static double limit;
    limit = seconds;
    recorder_spawn("clc-timeout", end_app_later, &limit);
}

static void list_arguments(struct clc_buffer *text, struct clc_buffer *list)
{
    clc_proc_read(CLC_PROC_SELF, "cmdline", text);
    const char *start = clc_buffer_text(text);
    for (size_t at = 0; !text->failed && at < text->size; at += strlen(start + at) + 1) {
        const char *argument = start + at;
        clc_buffer_append(list, &argument, sizeof argument);
    }
}

void process_write_record(uint64_t start_ns)
{
    const struct clc_settings *settings = recorder_settings();
    struct clc_buffer text = {0}, arguments = {0}, environment = {0};
    list_arguments(&text, &arguments);
    for (char **entry = environ; entry && *entry; entry++)
        if (clc_environment_matters(*entry))
            clc_buffer_append(&environment, entry, sizeof *entry);
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    char *directory = getcwd(NULL, 0);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct clc_process process = {
        .pid = (uint64_t)getpid(),
        .parent_pid = (uint64_t)getppid(),
        .host = host,
        .rank = clc_environment_rank(),
        .directory = directory,
        .tool_version = CLC_VERSION,
        .arguments = (const char **)(void *)arguments.data,
        .argument_count = arguments.size / sizeof(char *),
        .environment = (const char **)(void *)environment.data,
        .environment_count = environment.size / sizeof(char *),
        .start_ns = start_ns,
        .start_unix_ns =
            (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec - (recorder_now() - start_ns),
        .memory_mode = settings->memory,
        .selection = settings->kernel,
        .keeps_results = settings->memory != CLC_MEMORY_NONE,
    };
    recorder_write(CLC_RECORD_PROCESS, &process);
    if (settings->keep_last) {
        clc_writer_keep_window(recorder_writer());
        recorder_write(CLC_RECORD_WINDOW, &(struct clc_window){.launches = settings->keep_last});
    }
    free(directory);
    clc_buffer_free(&text);
    clc_buffer_free(&arguments);
    clc_buffer_free(&environment);
}
