/* manifest.yaml. It is for people and scripts: a reader takes only the version, the command, its
 * ending and the number of processes from it, and all else from the streams. Any thread. */
#ifndef CLC_FORMAT_MANIFEST_MANIFEST_H
#define CLC_FORMAT_MANIFEST_MANIFEST_H

#include "base/yaml/load.h"
#include "format/record/version.h"

#define CLC_MANIFEST_FILE "manifest.yaml"
#define CLC_MANIFEST_MAX_ITEMS 256 /* of each list */
#define CLC_MANIFEST_MAX_TEXT 2048
#define CLC_MAX_PROCESSES 100000

/* What the manifest says about the run as a whole. */
struct clc_run {
    const char **command;
    size_t command_count;
    const char *ending; /* "exited with 0", "killed by SIGSEGV", or "" where nobody saw it */
    bool signalled;
};

struct clc_manifest {
    struct clc_run run;
    unsigned process_count;
};

/* The arena owns the result. A manifest that is there but unsound gives CLC_DAMAGED. */
CLC_CHECKED clc_status clc_manifest_read(const char *capture, struct clc_arena *arena,
                                         struct clc_manifest *manifest);
CLC_CHECKED clc_status clc_manifest_decode(const struct clc_yaml *root, struct clc_arena *arena,
                                           struct clc_manifest *manifest);
/* Whether the directory has a manifest of ours, of any version. */
bool clc_manifest_marks_capture(const char *capture);
/* Of the values rather than the bytes, so that line endings and layout may change. */
uint64_t clc_manifest_checksum(const struct clc_yaml *node);

/* One process at a time for each capture, for both. This one replaces it in one step. */
CLC_CHECKED clc_status clc_manifest_write(const char *capture, unsigned version, const char *body);
/* Has it give at least this version until it is next written, if it can be changed. */
void clc_manifest_raise(const char *capture, unsigned version);

#endif
