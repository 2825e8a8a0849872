/* Says what last wrote some bytes, through copies, sub-buffers and pointers. Commands count in the
 * order of their calls. It reads no memory until it is asked. One thread at a time. */
#ifndef CLC_ANALYSIS_HISTORY_HISTORY_H
#define CLC_ANALYSIS_HISTORY_HISTORY_H

#include "analysis/history/moves.h"
#include "format/launch.h"

/* How much a launch is taken to have written. */
enum clc_grain {
    CLC_GRAIN_ARGUMENT, /* all of an argument that it changed, unless types share the allocation */
    CLC_GRAIN_HULL,     /* from the first item that it changed there to the last */
    CLC_GRAIN_EXACT,    /* the bytes that are asked about, if it changed one of them */
};

struct clc_question {
    struct clc_box box;
    uint64_t first, size; /* the bytes of the box that are asked about */
    uint64_t call;        /* only earlier calls count, and earlier steps of this one */
    uint32_t step;
    enum clc_grain grain;
};

/* Some bytes of the box that have one last writer. */
struct clc_stretch {
    uint64_t offset, size;
    enum clc_author by; /* never a copy: that is followed to its source */
    bool copied;
    uint64_t call;
    /* The launch that wrote them, or else the last that was given them. A negative argument is
     * minus the id of an allocation that it reaches only through stored pointers. */
    bool has_launch;
    uint64_t launch;
    int64_t argument, position; /* in bytes from where the argument points */
};

struct clc_history;

/* Walks the process's calls once. The reader must outlive it. */
CLC_CHECKED clc_status clc_history_open(struct clc_reader *reader, struct clc_history **history);
void clc_history_close(struct clc_history *history);

/* The stretches are in order, cover what was asked about, and last until the next question. */
CLC_CHECKED clc_status clc_history_ask(struct clc_history *history,
                                       const struct clc_question *question,
                                       const struct clc_stretch **stretches, size_t *count);

/* The same for what a launch found. The question's call and step are filled in. */
CLC_CHECKED clc_status clc_history_ask_before(struct clc_history *history,
                                              const struct clc_launch *launch,
                                              struct clc_question question,
                                              const struct clc_stretch **stretches, size_t *count);

/* How many bytes from `offset` on were written by what last wrote that one before `launch`: in a
 * pool, about the rest of an array. 0 if nothing wrote it, and UINT64_MAX if that is not known. */
uint64_t clc_history_written_from(struct clc_history *history, const struct clc_launch *launch,
                                  uint64_t allocation, uint64_t offset);

/* Whether some pointer or command starts inside the allocation, as in a pool. */
bool clc_history_is_divided(const struct clc_history *history, uint64_t allocation);

/* A guess at an array that has no label. */
struct clc_extent {
    uint64_t size;
    bool is_new;  /* the launch writes it over another array's bytes */
    bool is_open; /* its writer is not known, so it runs up to the next array that is */
};

/* Of one that starts `room` and lies in it, and whose first so many bytes the launch `changed`. */
struct clc_extent clc_history_extent(struct clc_history *history,
                                     const struct clc_launch_view *view, uint64_t allocation,
                                     struct clc_span room, uint64_t changed);
/* Of an operand's. Its size is the `typed` one, unless it has no label and lies in a pool. */
struct clc_extent clc_history_array(struct clc_history *history, const struct clc_launch_view *view,
                                    size_t index);

#endif
