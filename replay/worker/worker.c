#include "replay/worker/worker.h"

#include "base/file.h"
#include "base/monotonic.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define DEFAULT_KERNEL_SECONDS 60.0
#define DEFAULT_TIMES_RECORDED 100.0
/* A compiler may take minutes on a kernel that then runs for microseconds. */
#define OTHER_STEP_SECONDS 600.0
#define CLOSING_SECONDS 10.0
#define MAX_MESSAGE_SIZE ((uint64_t)1 << 32)
#define POLL_MS 50
#define STOOD_STILL_SECONDS 2.0

#define FRESH_TRIES 2

/* What becomes of the child once it has answered. */
enum future {
    FUTURE_KEPT,
    FUTURE_CRASHED,
    FUTURE_ENDED,
    FUTURE_ASKED_AGAIN,
};

/* What the child is doing, in memory that both processes see. */
struct progress {
    _Atomic double started, limit; /* seconds; a limit of 0 is none */
    _Atomic enum future future;
    char doing[64];
    char folder[PATH_MAX];
};

struct clc_worker {
    struct clc_worker_options options;
    struct progress *progress;
    pid_t child;
    int socket;
    unsigned fresh_tries;         /* since the last that was of use */
    _Atomic uint64_t recorded_ns; /* of the latest kernel */
    struct clc_buffer reply, message;
};

/* Set in a child only. */
static struct clc_worker *serving;

static void start_clock(struct clc_worker *worker, const char *doing, double limit)
{
    snprintf(worker->progress->doing, sizeof worker->progress->doing, "%s", doing);
    worker->progress->started = clc_now_seconds();
    worker->progress->limit = worker->options.timeout < 0 ? 0 : limit;
}

static double step_limit(const struct clc_worker *worker)
{
    double given = worker->options.step_timeout;
    return given > 0 ? given : MAX(worker->options.timeout, OTHER_STEP_SECONDS);
}

void clc_worker_doing(const char *doing)
{
    if (serving)
        start_clock(serving, doing, step_limit(serving));
}

void clc_worker_running_kernel(uint64_t recorded_ns)
{
    if (!serving)
        return;
    double limit = serving->options.timeout;
    serving->recorded_ns = recorded_ns;
    if (limit == 0)
        limit = MAX(DEFAULT_KERNEL_SECONDS, (double)recorded_ns * 1e-9 * DEFAULT_TIMES_RECORDED);
    start_clock(serving, "running the kernel", limit);
}

void clc_worker_kernel_began(void)
{
    if (serving)
        clc_worker_running_kernel(serving->recorded_ns);
}

void clc_worker_device_lost(void)
{
    if (serving)
        serving->progress->future = FUTURE_CRASHED;
}

void clc_worker_excuse_loss(void)
{
    if (serving)
        serving->progress->future = FUTURE_ENDED;
}

bool clc_worker_try_afresh(void)
{
    if (!serving || serving->fresh_tries == FRESH_TRIES)
        return false;
    serving->progress->future = FUTURE_ASKED_AGAIN;
    return true;
}

void clc_worker_using_folder(const char *path)
{
    if (serving)
        snprintf(serving->progress->folder, PATH_MAX, "%s", path ? path : "");
}

static bool overdue(const struct progress *progress)
{
    double limit = progress->limit;
    return limit > 0 && clc_now_seconds() - progress->started > limit;
}

/* Time in which this process stood still, as after Ctrl-Z, is not held against the child. */
static bool wait_for_bytes(int socket, struct progress *watched)
{
    struct pollfd wait = {.fd = socket, .events = POLLIN};
    for (;;) {
        double before = clc_now_seconds();
        if (poll(&wait, 1, POLL_MS) > 0)
            return true;
        if (clc_now_seconds() - before > STOOD_STILL_SECONDS)
            watched->started = clc_now_seconds();
        if (overdue(watched))
            return false;
    }
}

/* These return false once the other end is gone, or a `watched` child is overdue. */
static bool send_all(int socket, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = send(socket, (const uint8_t *)data + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool receive_all(int socket, struct progress *watched, void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        if (watched && !wait_for_bytes(socket, watched))
            return false;
        ssize_t count = recv(socket, (uint8_t *)data + done, size - done, 0);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool send_message(int socket, struct clc_bytes message)
{
    uint64_t size = message.size;
    return send_all(socket, &size, sizeof size) && send_all(socket, message.data, message.size);
}

static bool receive_message(int socket, struct progress *watched, struct clc_buffer *message)
{
    uint64_t size = 0;
    clc_buffer_clear(message);
    if (!receive_all(socket, watched, &size, sizeof size) || size > MAX_MESSAGE_SIZE)
        return false;
    uint8_t *data = clc_buffer_room(message, size);
    if (!data || !receive_all(socket, watched, data, size))
        return false;
    message->size = size;
    return true;
}

static clc_status handle(struct clc_worker *worker, struct clc_bytes request)
{
    clc_buffer_clear(&worker->reply);
    clc_status status = worker->options.handle(worker->options.context, request, &worker->reply);
    (void)fflush(stdout);
    return clc_failed(status) ? status : clc_buffer_status(&worker->reply);
}

static _Noreturn void serve(struct clc_worker *worker, int socket, pid_t parent)
{
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    serving = worker;
    if (worker->options.stdout_to_stderr)
        (void)dup2(STDERR_FILENO, STDOUT_FILENO);
    while (receive_message(socket, NULL, &worker->message)) {
        clc_status status = handle(worker, clc_buffer_bytes(&worker->message));
        struct clc_bytes text = {(const uint8_t *)status.message, strlen(status.message)};
        if (!send_all(socket, &status.code, sizeof status.code) || !send_message(socket, text) ||
            !send_message(socket, clc_buffer_bytes(&worker->reply)))
            break;
    }
    if (worker->options.finish)
        worker->options.finish(worker->options.context);
    (void)fflush(stdout);
    /* The exit handlers and open files are the parent's. */
    _exit(EXIT_SUCCESS);
}

static clc_status start_child(struct clc_worker *worker)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return clc_fail_errno("cannot start a worker process");
    pid_t parent = getpid();
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        serve(worker, ends[1], parent);
    }
    clc_status status = child < 0 ? clc_fail_errno("cannot start a worker process") : clc_ok();
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return status;
    }
    worker->child = child;
    worker->socket = ends[0];
    return clc_ok();
}

/* Returns the child's wait status. One that has begun to die keeps its own. */
static int end_child(struct clc_worker *worker)
{
    int ending = 0;
    kill(worker->child, SIGKILL);
    while (waitpid(worker->child, &ending, 0) < 0 && errno == EINTR)
        continue;
    close(worker->socket);
    worker->child = 0;
    struct progress *progress = worker->progress;
    progress->doing[sizeof progress->doing - 1] = progress->folder[PATH_MAX - 1] = '\0';
    if (progress->folder[0])
        (void)clc_remove_tree(AT_FDCWD, progress->folder);
    progress->folder[0] = '\0';
    return ending;
}

static clc_status explain_loss(struct clc_worker *worker, enum clc_fate *fate)
{
    bool late = overdue(worker->progress);
    int ending = end_child(worker);
    const char *doing = worker->progress->doing;
    if (late && WIFSIGNALED(ending) && WTERMSIG(ending) == SIGKILL) {
        *fate = CLC_FATE_TIMED_OUT;
        return clc_fail(CLC_RUNTIME, "timed out after %g s while %s", worker->progress->limit,
                        doing);
    }
    *fate = CLC_FATE_CRASHED;
    if (WIFSIGNALED(ending))
        return clc_fail(CLC_RUNTIME, "crashed with signal %d (%s) while %s", WTERMSIG(ending),
                        strsignal(WTERMSIG(ending)), doing);
    return clc_fail(CLC_RUNTIME, "crashed: the runtime exited with status %d while %s",
                    WEXITSTATUS(ending), doing);
}

static clc_status call_child(struct clc_worker *worker, struct clc_bytes request,
                             enum clc_fate *fate)
{
    if (!worker->child)
        CLC_TRY(start_child(worker));
    (void)fflush(stdout);
    start_clock(worker, "preparing the launch", step_limit(worker));
    worker->progress->future = FUTURE_KEPT;
    enum clc_code code = CLC_OK;
    if (!send_message(worker->socket, request) ||
        !receive_all(worker->socket, worker->progress, &code, sizeof code) ||
        !receive_message(worker->socket, worker->progress, &worker->message) ||
        !receive_message(worker->socket, worker->progress, &worker->reply)) {
        clc_buffer_clear(&worker->reply);
        return explain_loss(worker, fate);
    }
    enum future future = worker->progress->future;
    if (future != FUTURE_KEPT)
        (void)end_child(worker);
    if (future == FUTURE_ASKED_AGAIN) {
        worker->fresh_tries++;
        return call_child(worker, request, fate);
    }
    if (worker->fresh_tries < FRESH_TRIES)
        worker->fresh_tries = 0;
    if (future == FUTURE_CRASHED)
        *fate = CLC_FATE_CRASHED;
    return code == CLC_OK ? clc_ok() : clc_fail(code, "%s", clc_buffer_text(&worker->message));
}

static clc_status call_here(struct clc_worker *worker, struct clc_bytes request)
{
    if (!worker->options.stdout_to_stderr)
        return handle(worker, request);
    (void)fflush(stdout);
    int saved = dup(STDOUT_FILENO);
    if (saved < 0)
        return clc_fail_errno("cannot redirect what kernels print");
    (void)dup2(STDERR_FILENO, STDOUT_FILENO);
    clc_status status = handle(worker, request);
    (void)dup2(saved, STDOUT_FILENO);
    close(saved);
    return status;
}

clc_status clc_worker_open(const struct clc_worker_options *options, struct clc_worker **worker)
{
    struct clc_worker *made = calloc(1, sizeof *made);
    if (!made)
        return clc_no_memory();
    made->options = *options;
    made->progress = mmap(NULL, sizeof *made->progress, PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (made->progress == MAP_FAILED) {
        free(made);
        return clc_no_memory();
    }
    /* Where a parent left SIGCHLD ignored, waitpid() could not say how the child ended. */
    (void)signal(SIGCHLD, SIG_DFL);
    *worker = made;
    return clc_ok();
}

clc_status clc_worker_call(struct clc_worker *worker, struct clc_bytes request,
                           struct clc_bytes *reply, enum clc_fate *fate)
{
    *fate = CLC_FATE_ANSWERED;
    clc_buffer_clear(&worker->reply);
    clc_status status =
        worker->options.in_process ? call_here(worker, request) : call_child(worker, request, fate);
    *reply = clc_buffer_bytes(&worker->reply);
    return status;
}

void clc_worker_restart(struct clc_worker *worker)
{
    if (worker->options.in_process && worker->options.finish)
        worker->options.finish(worker->options.context);
    if (!worker->child)
        return;
    shutdown(worker->socket, SHUT_WR);
    worker->progress->started = clc_now_seconds();
    worker->progress->limit = CLOSING_SECONDS;
    (void)wait_for_bytes(worker->socket, worker->progress);
    (void)end_child(worker);
}

void clc_worker_close(struct clc_worker *worker)
{
    if (!worker)
        return;
    clc_worker_restart(worker);
    munmap(worker->progress, sizeof *worker->progress);
    clc_buffer_free(&worker->reply);
    clc_buffer_free(&worker->message);
    free(worker);
}
