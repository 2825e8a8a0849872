/* Makes a module's image from a user's file: CUDA C++ through NVRTC, or PTX or a cubin as it is.
 * Any thread may call these functions. */
#ifndef CLC_FORMAT_API_CUDA_COMPILE_H
#define CLC_FORMAT_API_CUDA_COMPILE_H

#include "base/arena.h"
#include "format/api/cuda/driver.h"

struct clc_cuda_source {
    struct clc_bytes file;      /* followed by a NUL */
    const char *path;           /* for messages */
    const char *options;        /* as one string; its -I and its architecture are left out */
    const char *const *folders; /* to search, before the toolkit's own */
    size_t folder_count;
    const char *kernel;    /* its readable name, which makes an instance of a template */
    unsigned architecture; /* 90 for sm_90 */
    bool with_lines;       /* the code then holds the paths of its files */
};

struct clc_cuda_compiled {
    struct clc_bytes image; /* the file itself, or the arena's */
    const char *symbol;     /* of the kernel; NULL where the file needed no compiler */
};

/* Whether it is PTX, a cubin or a fatbin. */
bool clc_cuda_is_compiled(struct clc_bytes file);
/* `log` gets all of the compiler's words, and a failure has its first error. */
CLC_CHECKED clc_status clc_cuda_compile(const struct clc_cuda_driver *driver,
                                        const struct clc_cuda_source *source,
                                        struct clc_arena *arena, struct clc_cuda_compiled *compiled,
                                        struct clc_buffer *log);
/* cuModuleLoadData(), whose failure has the first complaint about PTX. */
CLC_CHECKED clc_status clc_cuda_load(const struct clc_cuda_driver *driver, const void *image,
                                     CUmodule *module);

#endif
