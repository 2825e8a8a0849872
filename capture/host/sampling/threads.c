/* Lists the app's threads: those of this process that capture did not start. Any thread. */
#include "capture/host/sampling/source.h"

#include "capture/core/recorder.h"

#include <dirent.h>
#include <stdlib.h>

size_t threads_of_app(void (*visit)(uint32_t thread))
{
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        return 0;
    size_t count = 0;
    for (const struct dirent *task; (task = readdir(tasks));) {
        uint32_t thread = (uint32_t)strtoul(task->d_name, NULL, 10);
        if (!thread || recorder_owns_thread(thread))
            continue;
        count++;
        if (visit)
            visit(thread);
    }
    closedir(tasks);
    return count;
}
