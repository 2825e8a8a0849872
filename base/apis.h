/* The one table of the APIs whose calls can be recorded. Any thread may read it. */
#ifndef CLC_BASE_APIS_H
#define CLC_BASE_APIS_H

#include <stdbool.h>
#include <stdint.h>

/* These numbers are on disk. */
enum clc_domain {
    CLC_DOMAIN_OPENCL = 0,
    CLC_DOMAIN_MARKER = 1,
    CLC_DOMAIN_OPENMP = 2,
    CLC_DOMAIN_LEVEL_ZERO = 3,
    CLC_DOMAIN_CUDA = 4,
    CLC_DOMAIN_COUNT
};

/* A macro, so that help can name them: the domain, what joins it to a sentence, and its facts. */
#define CLC_APIS(ROW)                                                                              \
    ROW(OPENCL, " ", "opencl", "OpenCL", "opencl", true, true, true)                               \
    ROW(CUDA, ", ", "cuda", "CUDA", "cuda", true, true, true)                                      \
    ROW(OPENMP, ", ", "openmp", "OpenMP", "openmp", true, false, false)                            \
    ROW(LEVEL_ZERO, " and ", "level-zero", "Level Zero", "level_zero", false, false, false)

struct clc_api_facts {
    const char *option;     /* its word for --api; NULL where it is always recorded */
    const char *name;       /* in messages: "Level Zero" */
    const char *identifier; /* in file names and keys: "level_zero" */
    bool saves_read_backs;  /* what the app copies to the host is recorded */
    bool saves_memory;      /* what its launches reach is saved, before and after */
    bool replays_launches;
};

/* Takes any number that a capture holds: an API of a later release can do nothing. */
const struct clc_api_facts *clc_api_facts(uint64_t domain);

#endif
