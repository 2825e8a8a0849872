/* A kernel that takes the place of the app's: what `--replace KERNEL=FILE` names, and what the
 * file's `// clcapture:` lines say. Any thread may call these functions. */
#ifndef CLC_BASE_SOURCE_REPLACEMENT_H
#define CLC_BASE_SOURCE_REPLACEMENT_H

#include "base/arena.h"
#include "base/buffer.h"

#define CLC_DIRECTIVE "// clcapture:"
/* Starts the note, "... PROGRAM for KERNEL", of a replacement that names no program. */
#define CLC_PROGRAM_NOTE "--replace took program "
#define CLC_MOST_SIZED_ARGUMENTS 64

struct clc_replacement {
    const char *words;         /* KERNEL=FILE */
    const char *kernel, *path; /* the first is a name or a glob */
    uint32_t program;          /* the fingerprint of the one that it is for, or 0 */
    bool for_any_program;
    struct clc_bytes file;                          /* a NUL follows it */
    const char *options;                            /* to add to the app's */
    uint64_t local[3];                              /* all 0: the app's */
    bool only_prefers_local;                        /* the kernel works with the app's size too */
    uint64_t divisors[3];                           /* of the app's global size */
    uint64_t local_bytes[CLC_MOST_SIZED_ARGUMENTS]; /* the least for each `local` argument */
};

#define CLC_NO_DIRECTIVES .options = "", .divisors = {1, 1, 1}

/* Reads the next of some lines of KERNEL=FILE, and moves `lines` past it. The arena owns all. */
CLC_CHECKED clc_status clc_replacement_read(const char **lines, struct clc_arena *arena,
                                            struct clc_replacement *replacement);
/* Adds what a source's lines say, from `line` on. An error names the replacement's `path`. */
CLC_CHECKED clc_status clc_replacement_parse(const char *line, struct clc_arena *arena,
                                             struct clc_replacement *replacement);
/* What follows CLC_DIRECTIVE, however that is spaced, if the line starts with it; or NULL. */
const char *clc_replacement_directive(const char *line);
/* Changes a launch's sizes to the replacement's. `local` is all 0 where the app leaves it open.
 * False: they do not divide, and are as they were. */
bool clc_replacement_resize(const struct clc_replacement *replacement, uint32_t dimensions,
                            uint64_t global[3], uint64_t local[3]);

#endif
