/* Gathers all that a capture knows about one launch, and says whether it can be replayed.
 * The view owns its memory. One thread at a time, as for its reader. */
#ifndef CLC_FORMAT_LAUNCH_H
#define CLC_FORMAT_LAUNCH_H

#include "base/text/selector.h"
#include "format/stream/reader.h"

#define CLC_MAX_LAUNCH_ALLOCATIONS 100000
#define CLC_HISTORY_GAP                                                                            \
    "it may start from program-scope variables or pipes as a launch left them that is not in "     \
    "this capture"

/* An allocation that the launch can reach. A content has size 0 where it was not saved. */
struct clc_launch_memory {
    struct clc_allocation allocation;
    struct clc_version before;
    struct clc_content after;
    bool guessed; /* the app did not name it: only a word in memory led there */
};

static inline bool clc_memory_changed(const struct clc_launch_memory *memory)
{
    return !clc_content_equal(&memory->before.content, &memory->after);
}

/* A pointer that lies `offset` bytes into the value of an argument. It is named as in "2+16".
 * The memory of a texture is one too, whose `argument` is SIZE_MAX. */
struct clc_inner_pointer {
    size_t argument, offset;
    struct clc_kernel_parameter parameter;
};

/* Zero-initialise it. It may be loaded again and again; clc_launch_free() ends it. */
struct clc_launch_view {
    struct clc_launch launch;
    struct clc_kernel kernel;
    bool finished; /* `execution` was recorded */
    struct clc_command execution;
    /* The rest is filled by clc_launch_load() only. Every argument's view is known to lie inside
     * its allocation, and every content to have its allocation's size. */
    struct clc_launch_memory *memory;
    size_t memory_count;
    /* The launch's arguments are followed by one for each of the `inner` pointers, which makes so
     * many. Whatever takes an argument's index takes theirs too. */
    size_t operand_count;
    struct clc_inner_pointer *inner;
    bool has_inputs, has_outputs; /* at least their hashes */
    const char *reason;           /* why its own records allow no replay, or NULL */
    const char *unchecked;        /* why it has no outputs, or NULL */
    const char *caveat;           /* why a replay that differs proves nothing, or NULL */
    struct clc_arena arena;
};

/* The launch, its kernel and its timing: enough to select it or add up its time. */
CLC_CHECKED clc_status clc_launch_load_brief(struct clc_reader *reader, uint64_t id,
                                             struct clc_launch_view *view);
CLC_CHECKED clc_status clc_launch_load(struct clc_reader *reader, uint64_t id,
                                       struct clc_launch_view *view);
/* The step of clc_launch_load() that sets `operand_count`, once `memory` has its allocations. */
CLC_CHECKED clc_status clc_launch_find_inner_pointers(struct clc_launch_view *view);
void clc_launch_free(struct clc_launch_view *view);

/* What clreplay will make of a launch, as far as the capture can tell. The texts last as long as
 * the view, and are NULL where they do not apply; with a `reason`, the others never do. */
struct clc_prospect {
    const char *reason;    /* why it is `failed` without being run */
    const char *caveat;    /* it runs, but is `failed` for this if it differs or crashes */
    const char *unchecked; /* it runs, but there are no outputs to hold it against */
    bool recomputed;       /* some inputs are only hashes: the commands before it run first */
    const char *summary;   /* all that for people, never NULL: "yes", "maybe: ...", "no: ..." */
};

/* The one place that decides this. `view` comes from clc_launch_load(). */
struct clc_prospect clc_launch_prospect(struct clc_reader *reader, struct clc_launch_view *view);

/* Whether the user had capture leave its memory out: by a selection, a pause or --memory none. A
 * brief view is enough. */
bool clc_launch_left_out(struct clc_reader *reader, const struct clc_launch_view *view);

/* By its id, or by its kernel's name or symbol. */
bool clc_launch_selected(const struct clc_selector *selector, const struct clc_launch *launch,
                         const struct clc_kernel *kernel);

/* Whether `--range` would select it. A NULL `range` selects every launch. */
bool clc_launch_in_range(const struct clc_launch *launch, const char *range);

/* NULL where the launch does not reach that allocation, as for id 0. */
const struct clc_launch_memory *clc_launch_memory(const struct clc_launch_view *view,
                                                  uint64_t allocation);
/* Never NULL: an argument without information has an empty name and type. */
const struct clc_kernel_parameter *clc_launch_parameter(const struct clc_launch_view *view,
                                                        size_t index);
/* Reads an argument's index or name, or INDEX+OFFSET. The error lists the arguments. */
CLC_CHECKED clc_status clc_launch_find_argument(const struct clc_launch_view *view,
                                                const char *text, size_t *index);
/* False where the device gave no times. */
bool clc_launch_duration(const struct clc_launch_view *view, uint64_t *ns);
/* Whether its outputs were saved, and all of them equal its inputs. */
bool clc_launch_changed_nothing(const struct clc_launch_view *view);

/* What the device answered to a query such as "CL_DEVICE_EXTENSIONS", as text; or NULL. */
const char *clc_property_of(const struct clc_device *device, const char *name);
/* "source", "il", "binary", "built-in" or "link". */
const char *clc_build_origin(const struct clc_build *build);

#endif
