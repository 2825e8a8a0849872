#include "tools/clcapture/launcher.h"

#include "base/monotonic.h"
#include "base/process/proc.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#define GRACE_SECONDS 2.0
#define LOOK_EVERY_SECONDS 0.1
/* What killed the app may be about to kill its children. */
#define FOLLOW_SECONDS 1.0

/* Stops as the app does, so that the shell sees its job stop. */
static void stop_too(int number)
{
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    (void)raise(number);
    sigprocmask(SIG_UNBLOCK, &one, NULL);
    sigprocmask(SIG_BLOCK, &one, NULL);
}

static void pass_on(const siginfo_t *signal, pid_t app, const struct witness *witness)
{
    int number = signal->si_signo;
    if (number == SIGCHLD || signal->si_pid == getpid())
        return;
    bool to_group = witness_saw(witness, number);
    if (signal->si_code <= 0 && signal->si_pid == app) {
        /* The app meant its parent, who would be ours. */
        if (!to_group && getppid() > 1)
            kill(getppid(), number);
    } else if (!to_group || getpgid(app) != getpgrp()) {
        if (signal->si_code == SI_QUEUE)
            sigqueue(app, number, signal->si_value);
        else
            kill(app, number);
    }
    if (number == SIGTSTP || number == SIGTTIN || number == SIGTTOU)
        stop_too(number);
}

static bool descends_from(pid_t pid, pid_t ancestor)
{
    while (pid > 1 && pid != ancestor)
        pid = clc_proc_parent(pid);
    return pid == ancestor;
}

static void list_family(pid_t app, struct clc_buffer *pids)
{
    /* First, or a script could go on to its next line. */
    clc_buffer_append(pids, &app, sizeof(app));
    DIR *processes = opendir("/proc");
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid != app && descends_from(pid, app))
            clc_buffer_append(pids, &pid, sizeof(pid));
    }
    if (processes)
        closedir(processes);
}

/* Returns whether any still ran. */
static bool signal_all(const struct clc_buffer *pids, int number)
{
    bool any = false;
    for (size_t i = 0; i < pids->size / sizeof(pid_t); i++) {
        pid_t pid = ((const pid_t *)(const void *)pids->data)[i];
        any |= clc_proc_runs(pid) && kill(pid, number) == 0;
    }
    return any;
}

/* The work may be in a child of a shell script, which would outlive the script. */
static void end_family(pid_t app)
{
    struct clc_buffer pids = {0};
    list_family(app, &pids);
    signal_all(&pids, SIGTERM);
    for (double end = clc_now_seconds() + GRACE_SECONDS;
         signal_all(&pids, 0) && clc_now_seconds() < end;)
        usleep(10000);
    list_family(app, &pids);
    signal_all(&pids, SIGKILL);
    kill(app, SIGKILL);
    clc_buffer_free(&pids);
}

struct ending supervise(pid_t app, const struct witness *witness, struct clc_rescuer *rescuer,
                        double timeout)
{
    struct ending ending = {0};
    double deadline = clc_now_seconds() + timeout;
    sigset_t all;
    sigfillset(&all);
    while (waitpid(app, &ending.wait_status, ending.timed_out ? 0 : WNOHANG) == 0) {
        double rest = timeout > 0 ? deadline - clc_now_seconds() : LOOK_EVERY_SECONDS;
        if (rest <= 0) {
            ending.timed_out = true;
            end_family(app);
            continue;
        }
        struct timespec wait = clc_timespec_of((uint64_t)(MIN(rest, LOOK_EVERY_SECONDS) * 1e9));
        siginfo_t signal;
        if (sigtimedwait(&all, &signal, &wait) > 0)
            pass_on(&signal, app, witness);
        clc_rescuer_look(rescuer);
    }
    clc_rescuer_finish(rescuer, WIFSIGNALED(ending.wait_status) ? FOLLOW_SECONDS : 0);
    return ending;
}
