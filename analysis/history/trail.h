/* Goes back through all that happened to some elements, with what they held at each point. It reads
 * only the chunks that changed. One thread at a time, as for the history. */
#ifndef CLC_ANALYSIS_HISTORY_TRAIL_H
#define CLC_ANALYSIS_HISTORY_TRAIL_H

#include "analysis/data/elements.h"
#include "analysis/history/history.h"

/* Just before a step of a call, as a move counts them. With a view, just before that launch. */
struct clc_moment {
    uint64_t allocation;
    const struct clc_launch_view *view;
    uint64_t call;
    uint32_t step;
};

struct clc_number {
    const struct clc_member *member;
    uint64_t bits;
};

/* What the elements hold. The extremes are of the finite ones. */
struct clc_holding {
    bool known;
    uint64_t finite, nan, infinite;
    struct clc_number first, min, max;
};

/* It lasts until the visitor returns. */
struct clc_change {
    enum clc_author by;
    uint64_t call;   /* for a host write that no call made, the call that came next */
    bool unseen;     /* no call made it: the bytes were just found to differ */
    bool changed;    /* false: they stayed as they were */
    bool certain;    /* false: the capture lacks the bytes that would tell */
    bool oldest;     /* before this, the bytes were another array's */
    uint64_t offset; /* where a command's bytes start in the allocation */
    const struct clc_launch_view *view; /* of a launch */
    int operand;                        /* of a launch; negative if none points there */
    struct clc_moment source;           /* of a copy; allocation 0 if that is not known */
    uint64_t source_offset;             /* of the first byte that it put in the span */
    struct clc_holding old, new;        /* only where elements were given */
};

/* Sets `*done` to hear of no earlier ones. */
typedef clc_status (*clc_change_visitor)(const struct clc_change *change, void *context,
                                         bool *done);

/* Visits, newest first, the commands that wrote in `span` and the launches that could have.
 * `elements` may be NULL; else `span` is theirs, or one of them. A visitor may start another trail.
 */
CLC_CHECKED clc_status clc_history_trail(struct clc_history *history, const struct clc_moment *from,
                                         struct clc_span span, const struct clc_elements *elements,
                                         clc_change_visitor visit, void *context);

/* The newest of them that wrote there. */
struct clc_writer_of {
    enum clc_author by; /* CLC_BY_NOTHING: there is none */
    uint64_t id;        /* a launch's, or else a call's */
    bool certain, unseen;
    char name[128]; /* of the kernel, the operator or the function */
};

/* Where that is a copy, `beyond` gets what wrote its source, past any other copies.
 */
CLC_CHECKED clc_status clc_history_last_writer(struct clc_history *history,
                                               const struct clc_launch_view *view,
                                               uint64_t allocation, struct clc_span span,
                                               struct clc_writer_of *writer,
                                               struct clc_writer_of *beyond);
void clc_change_writer(struct clc_reader *reader, const struct clc_change *change,
                       struct clc_writer_of *writer);
/* Appends "launch 41 (blur)" or "an upload in call 97 (clEnqueueWriteBuffer)". Not escaped. */
void clc_writer_describe(const struct clc_writer_of *writer, struct clc_buffer *out);
/* Appends "aten::sqrt at model.py:88", or the kernel's bare name. Not escaped. */
void clc_launch_title(const struct clc_launch_view *view, struct clc_buffer *out);
/* "launch", "upload", "copy", "fill", "host" or "nothing". */
const char *clc_author_name(enum clc_author by);

/* Whether the stream holds all of its run's calls and launches, from the start. */
static inline bool clc_history_whole(const struct clc_reader *reader)
{
    return !*clc_reader_info(reader)->process->derived &&
           !clc_stream_is_cut(clc_reader_info(reader));
}

/* Whether an argument of some launch points at this very byte. */
bool clc_history_points_at(const struct clc_history *history, uint64_t allocation, uint64_t offset);

#endif
