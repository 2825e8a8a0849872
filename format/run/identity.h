/* Tells which run a process belongs to when no launcher has said so. Any thread. */
#ifndef CLC_FORMAT_RUN_IDENTITY_H
#define CLC_FORMAT_RUN_IDENTITY_H

#include "base/buffer.h"

#define CLC_RUN_NAME_SIZE 64

struct clc_identity {
    uint64_t app;     /* names the process that the user started, or its rank's first process */
    uint64_t job;     /* equal for the ranks of one MPI job; `app` outside of one */
    const char *rank; /* NULL outside of an MPI job */
};

/* A launcher is an app of its own. Any other process looks for its app among its ancestors. */
struct clc_identity clc_identify(bool launcher);

#endif
