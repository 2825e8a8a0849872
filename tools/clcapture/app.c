#include "tools/clcapture/launcher.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int check_executable(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || access(path, X_OK) != 0)
        return errno;
    return S_ISREG(file.st_mode) ? 0 : EACCES;
}

int app_find(const char *name, char path[PATH_MAX])
{
    if (snprintf(path, PATH_MAX, "%s", name) >= PATH_MAX)
        return ENAMETOOLONG;
    if (!*name || strchr(name, '/'))
        return check_executable(path);
    const char *search = getenv("PATH");
    int result = ENOENT;
    if (!search)
        search = "/bin:/usr/bin";
    do {
        int size = (int)strcspn(search, ":");
        (void)snprintf(path, PATH_MAX, "%.*s%s%s", size, search, size ? "/" : "./", name);
        int error = check_executable(path);
        if (!error)
            return 0;
        if (error == EACCES && access(path, F_OK) == 0)
            result = error;
        search += size;
    } while (*search++);
    return result;
}

/* Each variable ends with a NUL, and an empty one ends the list. */
static bool receive_environment(int channel)
{
    FILE *in = fdopen(channel, "r");
    clearenv();
    for (;;) {
        char *entry = NULL;
        size_t capacity = 0;
        ssize_t size = in ? getdelim(&entry, &capacity, '\0', in) : -1;
        if (size <= 1 || putenv(entry) != 0) {
            free(entry);
            return size == 1;
        }
    }
}

static _Noreturn void become_app(char *const *command, int channel, const sigset_t *mask)
{
    /* SIGKILL is the one signal that the launcher cannot pass on by itself. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (receive_environment(channel)) {
        sigprocmask(SIG_SETMASK, mask, NULL);
        execvp(command[0], command);
        int error = errno;
        send(channel, &error, sizeof(error), MSG_NOSIGNAL);
    }
    _exit(EXIT_OWN_FAILURE);
}

clc_status app_fork(char *const *command, struct app *app)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return clc_fail_errno("cannot start the app");
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    *app = (struct app){fork(), ends[0]};
    if (app->pid == 0) {
        close(ends[0]);
        become_app(command, ends[1], &before);
    }
    clc_status status = app->pid < 0 ? clc_fail_errno("cannot start the app") : clc_ok();
    close(ends[1]);
    /* If it was ignored, there would be no status to wait for. The app keeps it as it was. */
    (void)signal(SIGCHLD, SIG_DFL);
    return status;
}

static void send_text(int channel, const char *text)
{
    for (size_t rest = strlen(text) + 1; rest;) {
        ssize_t sent = TEMP_FAILURE_RETRY(send(channel, text, rest, MSG_NOSIGNAL));
        if (sent <= 0)
            return;
        text += sent;
        rest -= (size_t)sent;
    }
}

int app_start(struct app *app)
{
    for (char **entry = environ; *entry; entry++)
        if (**entry)
            send_text(app->channel, *entry);
    send_text(app->channel, "");
    int error = 0;
    if (TEMP_FAILURE_RETRY(recv(app->channel, &error, sizeof(error), MSG_WAITALL)) <= 0)
        error = 0;
    close(app->channel);
    return error;
}

int app_end_alike(int wait_status)
{
    if (!WIFSIGNALED(wait_status))
        return WEXITSTATUS(wait_status);
    int number = WTERMSIG(wait_status);
    /* A core of ours would replace the app's. */
    prctl(PR_SET_DUMPABLE, 0);
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    (void)signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &one, NULL);
    (void)raise(number);
    return 128 + number;
}
