/* A small capture made without OpenCL, and a walk over all of it. A failure to write aborts. */
#ifndef CLC_TESTS_FUZZ_SAMPLE_H
#define CLC_TESTS_FUZZ_SAMPLE_H

#include "format/capture.h"

#define SAMPLE_LAUNCHES 3
#define SAMPLE_LATER_FILE "process-0/chunks.pack-1"

/* Each launch has a block and chunks of its own. The last one's chunks are in the pack's second
 * file, and unsealed, its records are in the live log. */
void sample_write(const char *path, bool sealed);

struct reading {
    uint64_t digest;                    /* of all that could be read */
    uint64_t launches[SAMPLE_LAUNCHES]; /* a digest of each with its memory; 0: it failed */
    char problem[1024];                 /* the first failure, or "" */
};

void sample_read(const char *path, struct reading *reading);

/* Files inside the capture `path`. */
void sample_load(const char *path, const char *name, struct clc_buffer *data);
void sample_store(const char *path, const char *name, struct clc_bytes data);
void must(clc_status status);

#endif
