/* Runs a function in a child process that has libclang, bounded time and memory, and no output. */
#include "analysis/clang/parse.h"
#include "base/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define CPU_SECONDS 10
#define WALL_SECONDS 300
#define MEMORY ((rlim_t)2 << 30)

/* Written last, so a child that died has none. The answer, or the message, follows. */
struct reply {
    uint64_t done, code, size;
};

static void *library;

void *clc_libclang(const char *function)
{
    return dlsym(library, function);
}

char *clc_clang_text(CXString string, char *text, size_t size)
{
    const char *own = CLANG(getCString)(string);
    snprintf(text, size, "%s", own ? own : "");
    CLANG(disposeString)(string);
    return text;
}

static void limit(int resource, rlim_t most)
{
    struct rlimit now;
    getrlimit(resource, &now);
    now.rlim_cur = now.rlim_max = most < now.rlim_max ? most : now.rlim_max;
    setrlimit(resource, &now);
}

static clc_status prepare(void)
{
    /* The parent's handlers would take its unfinished outputs away. */
    sigset_t none;
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(WALL_SECONDS);
    int nowhere = open("/dev/null", O_RDWR);
    for (int file = 0; file <= STDERR_FILENO; file++)
        dup2(nowhere, file);

    const char *name = getenv("CLCAPTURE_LIBCLANG");
    name = name && *name ? name : CLC_LIBCLANG;
    clearenv();
    setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", 1);
    if (!(library = dlopen(name, RTLD_LAZY | RTLD_LOCAL)))
        return clc_fail(CLC_NOT_FOUND, "cannot load libclang: %s", dlerror());

    char pages[32] = "";
    if (read(open("/proc/self/statm", O_RDONLY), pages, sizeof pages - 1) > 0)
        limit(RLIMIT_AS, strtoull(pages, NULL, 10) * (rlim_t)getpagesize() + MEMORY);
    limit(RLIMIT_CPU, CPU_SECONDS);
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_NOFILE, RLIM_INFINITY); /* each header is an open file */
    return clc_ok();
}

static void serve(int file, clc_status (*work)(void *, struct clc_buffer *), void *context)
{
    struct clc_buffer answer = {0};
    clc_status status = prepare();
    if (!clc_failed(status))
        status = work(context, &answer);
    if (!clc_failed(status))
        status = clc_buffer_status(&answer);
    struct reply reply = {1, status.code,
                          clc_failed(status) ? strlen(status.message) : answer.size};
    if (clc_write_at(file, clc_failed(status) ? (const void *)status.message : answer.data,
                     reply.size, sizeof reply))
        clc_write_at(file, &reply, sizeof reply, 0);
}

clc_status clc_clang_child(clc_status (*work)(void *, struct clc_buffer *), void *context,
                           struct clc_buffer *answer)
{
    clc_status status = clc_ok();
    int file = memfd_create("answer", MFD_CLOEXEC);
    pid_t child = file < 0 ? -1 : fork();
    if (child == 0) {
        serve(file, work, context);
        _exit(0);
    }
    struct reply reply = {0};
    uint8_t *room = NULL;
    if (child < 0)
        CLC_TRY_CLEANUP(clc_fail_errno("cannot start libclang"));
    TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    if (!clc_read_at(file, &reply, sizeof reply, 0) || !reply.done)
        status = clc_fail(CLC_UNSUPPORTED, "libclang crashed, or needed more than %d s or %d GiB",
                          CPU_SECONDS, (int)(MEMORY >> 30));
    else if (!(room = clc_buffer_room(answer, reply.size)) ||
             !clc_read_at(file, room, reply.size, sizeof reply))
        status = clc_no_memory();
    else if (reply.code != CLC_OK)
        status = clc_fail((enum clc_code)reply.code, "%.*s", (int)reply.size, (char *)room);
    else
        answer->size += reply.size;
cleanup:
    clc_file_close(file);
    return status;
}
