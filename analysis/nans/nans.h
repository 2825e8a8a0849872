/* Finds where a capture's NaNs and infinities came from, with no device. One thread at a time. */
#ifndef CLC_ANALYSIS_NANS_NANS_H
#define CLC_ANALYSIS_NANS_NANS_H

#include "analysis/history/trail.h"
#include "analysis/launches/selection.h"
#include "analysis/nans/judge.h"

enum clc_origin_kind {
    CLC_NAN_MADE,
    CLC_NAN_CONSTANT, /* a launch stored it because the app said so */
    CLC_NAN_GIVEN,    /* an upload, a fill or the host put it there */
    CLC_NAN_UNTYPED,  /* a launch wrote it as another type, or was not checked */
    CLC_NAN_JUNK,     /* a launch read it from memory that nothing wrote */
};

/* Where some first showed: what a launch wrote, or the first launch that was given them. */
struct clc_nan_origin {
    enum clc_origin_kind how;
    enum clc_special kind;
    unsigned process;
    uint64_t launch, time;
    uint64_t site; /* equal for launches of one kernel from one line */
    size_t operand;
    uint64_t allocation;
    struct clc_some elements;
    uint8_t size;       /* of the first */
    bool before;        /* they are in the launch's inputs */
    bool over_same;     /* as in a struct clc_judged */
    bool blind;         /* some of the launch's memory was not checked, and may have held them */
    bool beside_others; /* an input held some, which its kernel's earlier launches rule out */
    bool dropped;       /* in a pool's array, or in memory that was freed while launches went on */
    bool used, read_back; /* a later launch was given them; the app took them */
    bool led_to_nan;
    struct clc_writer_of *writer; /* unless it is the launch */
    uint64_t spreads, first_spread,
        last_spread;          /* launches that passed them on; the last is plus 1 */
    uint64_t doubtful_spread; /* the first of them that may have made some too, plus 1 */
};

/* An argument of a kernel that was not checked; or with no `argument`, launches. */
struct clc_unchecked {
    const char *kernel, *argument, *why;
    unsigned process;
    uint64_t launch, launches;
};

/* Start with `{.capture = capture}`, and end it with clc_nans_free(). */
struct clc_nans {
    struct clc_capture *capture;
    uint64_t
        budget; /* optional: after the work of reading so many bytes, it stops and sets `cut` */
    bool cut;
    struct clc_nan_origin *origins; /* in the order of their launches */
    size_t count;
    /* The earliest, unless that came to nothing and another did. NULL: there are none. */
    const struct clc_nan_origin *first;
    struct clc_dictionary unchecked;
    uint64_t launches, junk_launches; /* that were looked at; that had some in junk */
    struct clc_buffer storage;
    struct clc_arena arena;
};

CLC_CHECKED clc_status clc_nans_find(struct clc_nans *nans, const struct clc_selection *selection);
void clc_nans_free(struct clc_nans *nans);

/* Whether it was passed over because the app asked for it, or dropped it, to no effect. */
bool clc_nan_origin_idle(const struct clc_nan_origin *origin);

#endif
