/* Records that say where time went on the host: call paths, samples, markers and names.
 * The conventions of records.h apply.
 *
 * Markers. Each use of a marker API is a short call in CLC_DOMAIN_MARKER. What it meant is a
 * clc_marker, which is all that a timeline or a table needs.
 *
 * OpenMP offload needs no record of its own. A target construct is a call in CLC_DOMAIN_OPENMP,
 * and its data operations and kernel submissions are calls nested in it. Each has a clc_caller.
 * A device has a clc_device and one clc_queue; mapped memory is a clc_allocation and a clc_free.
 * A transfer has a clc_command (write, read or copy) and, unless it stays between devices, a
 * clc_host_data, whose read-back content is stored when memory is on. A submission has a
 * clc_launch that is not replayable, a clc_kernel named after its source line, with build 0, and
 * an execution. Device times of these commands are already on the host's clock. */
#ifndef CLC_FORMAT_RECORD_PROFILE_H
#define CLC_FORMAT_RECORD_PROFILE_H

#include "format/record/schema.h"

/* These numbers are on disk: never change or reuse one. */
#define CLC_RECORD_FRAME ((enum clc_kind)32)
#define CLC_RECORD_CALL_PATH ((enum clc_kind)33)
#define CLC_RECORD_CALLER ((enum clc_kind)34)
#define CLC_RECORD_SAMPLE ((enum clc_kind)35)
#define CLC_RECORD_MARKER ((enum clc_kind)36)
#define CLC_RECORD_NAME ((enum clc_kind)37)

#define CLC_MAX_PATH_DEPTH 256

/* A place in the app's code, resolved when it was recorded. An inlined function is a frame too. */
struct clc_frame {
    uint64_t id;
    const char *function; /* as the linker names it, so perhaps mangled; "" without a symbol */
    const char *file;     /* "" without debug information */
    uint32_t line;
    const char *module; /* the path of the program or library; "" for generated code */
    uint64_t address;   /* in that file, as addr2line takes it */
};

/* A stack, stored once. It holds no frame of capture itself, except that a sample of capture's own
 * work starts with one named "[capture overhead]". */
struct clc_call_path {
    uint64_t id;
    uint64_t *frames; /* innermost first */
    size_t frame_count;
};

/* Where a call came from. The id is the call's, and the path's first frame made the call. */
struct clc_caller {
    uint64_t id, path;
};

/* A thread was running on `path` at `time_ns`. Samples are written in batches by another thread,
 * so use these fields, not the record's own thread and time, which is a little later. */
struct clc_sample {
    uint32_t thread;
    uint64_t time_ns;
    uint64_t cpu_ns; /* the processor time that this sample stands for */
    uint64_t path;
};

enum clc_marker_kind {
    CLC_MARKER_MARK,   /* an instant: both times are equal */
    CLC_MARKER_NESTED, /* push and pop, on one thread */
    CLC_MARKER_SPAN,   /* start and stop, on any threads; spans may overlap */
};

/* Written when it ends, or at exit. `call` and `thread` are those that began it. */
struct clc_marker {
    uint64_t call;
    uint32_t kind, thread;
    const char *name;
    uint64_t start_ns, end_ns;
};

/* What the app calls an allocation. The id is the allocation's. */
struct clc_name {
    uint64_t id;
    const char *name;
};

/* NULL for a kind that is not defined here. */
const struct clc_schema *clc_profile_schema_of(unsigned kind);

#endif
