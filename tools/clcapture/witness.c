#include "tools/clcapture/launcher.h"

#include "base/process/proc.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define NAME "signal-witness"

/* Otherwise `pkill clcapture` would look like a signal to the group. */
static void change_name(void)
{
    struct clc_buffer line = {0};
    prctl(PR_SET_NAME, NAME);
    if (clc_proc_read(getpid(), "cmdline", &line) && line.size)
        strncpy(program_invocation_name, NAME, line.size - 1);
    clc_buffer_free(&line);
}

static _Noreturn void answer(int channel)
{
    change_name();
    for (int number; recv(channel, &number, sizeof(number), 0) == sizeof(number);) {
        sigset_t one;
        sigemptyset(&one);
        sigaddset(&one, number);
        bool seen = sigtimedwait(&one, NULL, &(struct timespec){0}) == number;
        send(channel, &seen, sizeof(seen), MSG_NOSIGNAL);
    }
    _exit(0);
}

struct witness witness_start(void)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return (struct witness){-1, -1};
    struct witness witness = {fork(), ends[0]};
    if (witness.pid == 0) {
        close(ends[0]);
        answer(ends[1]);
    }
    close(ends[1]);
    return witness;
}

bool witness_saw(const struct witness *witness, int signal)
{
    bool seen = false;
    if (witness->pid < 0)
        return false;
    /* It may have been stopped with the group, and the launcher continued alone. */
    siginfo_t state = {0};
    if (waitid(P_PID, (id_t)witness->pid, &state, WSTOPPED | WNOHANG) == 0 && state.si_pid) {
        kill(witness->pid, SIGCONT);
        (void)witness_saw(witness, SIGCONT);
    }
    return send(witness->channel, &signal, sizeof(signal), MSG_NOSIGNAL) > 0 &&
           TEMP_FAILURE_RETRY(recv(witness->channel, &seen, sizeof(seen), 0)) > 0 && seen;
}

void witness_stop(const struct witness *witness)
{
    if (witness->pid > 0) {
        kill(witness->pid, SIGKILL);
        waitpid(witness->pid, NULL, 0);
    }
    if (witness->channel >= 0)
        close(witness->channel);
}
