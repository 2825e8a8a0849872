#include "base/process/proc.h"

#include "base/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool clc_proc_read(int pid, const char *name, struct clc_buffer *out)
{
    char path[64];
    if (pid == CLC_PROC_SELF)
        (void)snprintf(path, sizeof(path), "/proc/self/%s", name);
    else
        (void)snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool whole = fd >= 0 && clc_read_rest(fd, SIZE_MAX, out);
    clc_file_close(fd);
    return whole;
}

/* Field `number` of /proc/PID/stat, counted as in proc(5). 0 where it cannot be read. */
static uint64_t stat_field(int pid, unsigned number)
{
    struct clc_buffer stat = {0};
    const char *field =
        clc_proc_read(pid, "stat", &stat) ? strrchr(clc_buffer_text(&stat), ')') : NULL;
    for (unsigned i = 2; field && i < number; i++)
        field = strchr(field + 1, ' ');
    uint64_t value = field ? strtoull(field, NULL, 10) : 0;
    clc_buffer_free(&stat);
    return value;
}

int clc_proc_parent(int pid)
{
    return (int)stat_field(pid, 4);
}

uint64_t clc_proc_start_time(int pid)
{
    return stat_field(pid, 22);
}

/* A zombie has no virtual size. */
bool clc_proc_runs(int pid)
{
    return stat_field(pid, 23) != 0;
}
