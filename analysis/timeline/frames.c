#include "analysis/timeline/frames.h"

#include "base/text/selector.h"

#include <string.h>

static bool is_installed(const char *path)
{
    static const char *const places[] = {"/lib*/*",
                                         "/usr/bin/*",
                                         "/usr/include/*",
                                         "/usr/lib*/*",
                                         "/usr/local/cuda*",
                                         "/usr/local/lib*/*",
                                         "/usr/local/include/*",
                                         "/opt/intel/*",
                                         "/opt/rocm*",
                                         "*/site-packages/*",
                                         NULL};
    return clc_globs_match(places, path, 0);
}

bool frame_is_own(const struct clc_frame *frame)
{
    /* Code without a file, such as the kernel's vDSO, has no path. */
    return strchr(frame->module, '/') && !is_installed(frame->module) && !is_installed(frame->file);
}

static bool is_start(const struct clc_frame *frame)
{
    static const char *const starts[] = {
        "_start", "__libc_start_*", "start_thread", "clone", "clone3", "__clone*", NULL};
    /* Without its debug information, the C library's inner functions have no names. */
    return *frame->function ? clc_globs_match(starts, frame->function, 0)
                            : strstr(frame->module, "/libc.so") != NULL;
}

size_t frames_without_start(const struct clc_frame *frames, size_t count)
{
    while (count > 1 && is_start(&frames[count - 1]))
        count--;
    return count;
}

size_t frames_first_own(const struct clc_frame *frames, size_t count)
{
    size_t first = 0;
    while (first < count && !frame_is_own(&frames[first]))
        first++;
    return first;
}

size_t frames_condense(struct clc_frame *frames, size_t count)
{
    bool has_own = frames_first_own(frames, count) < count, in_run = false;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool own = frame_is_own(&frames[i]);
        if (own || !in_run || (!has_own && strcmp(frames[i].module, frames[kept - 1].module) != 0))
            frames[kept++] = frames[i];
        else if (*frames[i].function || strcmp(frames[i].module, frames[kept - 1].module) != 0)
            frames[kept - 1] = frames[i];
        in_run = !own;
    }
    return kept;
}
