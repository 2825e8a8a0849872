/* The source of a built program: its own, or that of the programs that were linked into it.
 * Start with `{.reader = reader}`. The program owns its memory. */
#ifndef CLC_ANALYSIS_TIMELINE_PROGRAM_H
#define CLC_ANALYSIS_TIMELINE_PROGRAM_H

#include "format/stream/reader.h"

struct program_unit {
    struct clc_build build;
    const char *source;
};

struct program {
    struct clc_reader *reader;
    struct program_unit *units; /* at least one */
    size_t unit_count;
    struct clc_arena arena;
};

/* The build itself, then all that was linked into it, without their sources. */
CLC_CHECKED clc_status program_load_builds(struct program *program, uint64_t build);
/* Only the units that have a source. Where none has, the error says why, and names `kernel`. */
CLC_CHECKED clc_status program_load(struct program *program, uint64_t build, const char *kernel);
void program_free(struct program *program);

/* Whether an earlier directive of the build reached the same file. */
bool program_include_repeats(const struct clc_build *build, size_t index);

/* How to get the source of a program that an app loads from a cache of binaries. */
extern const char cached_binary_advice[];

#endif
