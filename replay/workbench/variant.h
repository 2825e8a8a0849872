/* A launch with a user's changes, from the words of a command line to a job that is known to be
 * legal. One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_VARIANT_H
#define CLC_REPLAY_WORKBENCH_VARIANT_H

#include "replay/engine/job.h"
#include "replay/workbench/resources.h"

struct clc_words {
    const char *const *items;
    size_t count;
};

/* NULL, or an empty list, leaves that part as it was recorded. */
struct clc_edits {
    struct clc_source_edits program;
    const char *local, *global; /* "16,16"; `local` may be "auto" */
    struct clc_words arguments; /* ARG=VALUE; of two for one argument, the later counts */
};

bool clc_edits_any(const struct clc_edits *edits);
/* Appends the options of clreplay that make these edits, quoted for a shell. */
void clc_edits_format(const struct clc_edits *edits, struct clc_buffer *out);
/* Appends one such option, unless `value` is NULL. */
void clc_option_format(const char *option, const char *value, struct clc_buffer *out);

/* Zero-initialise it. It must outlive its job, and may then be prepared again. */
struct clc_variant {
    struct clc_overrides overrides;
    struct clc_arena arena;
};

/* Fills in its overrides, with no device. */
CLC_CHECKED clc_status clc_variant_resolve(struct clc_variant *variant, struct clc_reader *reader,
                                           const struct clc_launch_view *view,
                                           const struct clc_edits *edits);
/* Where the kernel requires a work-group size and the edits give none, the job takes that one. */
CLC_CHECKED clc_status clc_variant_prepare(struct clc_variant *variant, struct clc_session *session,
                                           const struct clc_launch_view *view,
                                           const struct clc_edits *edits, size_t guard_bytes,
                                           struct clc_job **job);
void clc_variant_free(struct clc_variant *variant);

/* What one --set-arg comes to: either part, or both. */
struct clc_assignment {
    bool overrides;
    struct clc_argument_override override;
    struct clc_own_argument own; /* its kind is 0 where there is none */
};

/* Reads "ARG=VALUE", one of the edits. VALUE is numbers, `@FILE.npy`, `@FILE` or `TYPE[COUNT]`; for
 * local memory, a size. One item's numbers fill a whole buffer. The arena owns the bytes. The error
 * says what would fit. */
CLC_CHECKED clc_status clc_assignment_parse(const char *text, const struct clc_edits *edits,
                                            struct clc_reader *reader,
                                            const struct clc_launch_view *view,
                                            struct clc_arena *arena,
                                            struct clc_assignment *setting);

#endif
