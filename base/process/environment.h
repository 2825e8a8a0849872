/* What the environment says about this process. Any thread, while none changes it. */
#ifndef CLC_BASE_PROCESS_ENVIRONMENT_H
#define CLC_BASE_PROCESS_ENVIRONMENT_H

#include <stdbool.h>
#include <stddef.h>

/* The first of these variables that is set and not empty, or NULL. */
const char *clc_environment_first_set(const char *const *names, size_t count);
/* The name of the variable that holds the MPI rank, or NULL. */
const char *clc_environment_rank_variable(void);
/* The MPI rank that the environment gives this process, or NULL. */
const char *clc_environment_rank(void);
/* Whether this is mpirun or one of its daemons, which list a node's devices but never use one. */
bool clc_environment_starts_ranks(void);
/* Whether NAME=VALUE affects a compute runtime, and so belongs in a capture. */
bool clc_environment_matters(const char *entry);

#endif
