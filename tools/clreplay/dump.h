/* Writes a job's memory to files. For the worker. */
#ifndef CLC_TOOLS_CLREPLAY_DUMP_H
#define CLC_TOOLS_CLREPLAY_DUMP_H

#include "replay/engine/job.h"
#include "tools/common/output.h"

/* Appends part of an allocation to `file`, where a write error stays. */
CLC_CHECKED clc_status dump_range(struct clc_job *job, uint64_t allocation, struct clc_span span,
                                  FILE *file);
/* --dump. Where `process` is given, the names start with it, because launch ids repeat. */
CLC_CHECKED clc_status dump_arguments(const struct clc_output *directory, const unsigned *process,
                                      struct clc_job *job);

#endif
