/* Takes out of texts and records what says where and how an app was started. Any thread. */
#ifndef CLC_ANALYSIS_SHARE_PRIVATE_H
#define CLC_ANALYSIS_SHARE_PRIVATE_H

#include "base/arena.h"
#include "format/record/records.h"

/* The text with each absolute path cut down to its last part, and the process's working directory
 * to ".". It is `text` itself or belongs to the arena, and is "" where memory ran out. */
const char *clc_public_text(const struct clc_process *process, const char *text,
                            struct clc_arena *arena);
/* The same for a program's text, of which only the lines that include a file can change. */
const char *clc_public_source(const struct clc_process *process, const char *text,
                              struct clc_arena *arena);
/* Leaves the rank, the settings of the capture, and the variables that name no path or host. */
void clc_public_process(struct clc_process *process, struct clc_arena *arena);

/* Whether a stream is a copy that was made for sharing. */
static inline bool clc_is_public(const struct clc_process *process)
{
    return *process->derived && !*process->host;
}

#endif
