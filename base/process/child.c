#include "base/process/child.h"

#include "base/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int clc_child_output(const char *const *command, void (*prepare)(const void *context),
                     const void *context, struct clc_buffer *output)
{
    int ends[2], status;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        if (prepare)
            prepare(context);
        execv(command[0], (char *const *)command);
        perror(command[0]);
        _exit(127);
    }
    close(ends[1]);
    clc_read_rest(ends[0], SIZE_MAX, output);
    close(ends[0]);
    return child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child ? status : -1;
}
