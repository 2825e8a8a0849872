/* An allocation: the memory behind a buffer, an image or a pointer, and what capture
 * knows of its contents. Any thread may call these functions, without the state lock. */
#ifndef CLC_CAPTURE_MEMORY_ALLOCATION_H
#define CLC_CAPTURE_MEMORY_ALLOCATION_H

#include "capture/memory/context.h"

enum {
    MAX_JUNK_SIZE = 16 << 20 /* larger allocations are fresh pages */
};

/* What no recorded command accounts for in an allocation. */
struct blanks {
    struct clc_buffer spans; /* that the host, a copy or a fill never wrote; see base/spans.h */
    bool unexplained;        /* other bytes too, since the last saved launch */
};

struct allocation {
    struct object object; /* never in the table; `handle` is the buffer's, or the first byte */
    struct context *context;
    struct clc_allocation record;
    const char *unsupported;    /* why a launch that uses it cannot be replayed, or NULL */
    bool unwatched;             /* it can change without a call that names it */
    bool needs_calls;           /* but the host cannot write it without one */
    bool hidden;                /* no command may read it for the host */
    bool host_readable;         /* the host may read it through the pointer at any time */
    bool talks;                 /* a running kernel may wait on it for the host or another kernel */
    bool fine_grained;          /* the host may write it while a kernel runs */
    size_t box[3];              /* of an image: all of it, as its API counts */
    const void *host_pointer;   /* of a buffer on an array of the app's */
    atomic_bool has_destructor; /* the app has asked for a callback on it, or on a view of it */
    atomic_bool exposed;        /* a map gave the host its very bytes, which stay within reach */
    atomic_bool has_no_addresses; /* in `last` */
    atomic_bool launched;         /* a kernel could reach it */
    atomic_bool is_pool;          /* see arrays.c: an argument has pointed past its start */
    atomic_bool missed_outputs;   /* of the last ordered launch on it, so `last` is older */
    /* Locked. */
    uint64_t series, series_stamp;   /* that launch's, and the stamp it left; see series.c */
    struct series_part *series_part; /* its copy, while it is a follower */
    struct writer *queued;           /* see order.c */
    uint64_t stamp;                  /* grows when a call that may write begins, and when it ends */
    unsigned writers;                /* such calls in progress */
    uint64_t clean_stamp;            /* `last` is what it holds as long as `stamp` is this */
    uint64_t clean_strays; /* and, for a pointer's, as long as its context's `strays` is this */
    bool clean_in_ring;    /* then it is `track` that has those bytes, or will have */
    struct track *track;   /* see ring_state.h; set by the holder of a turn */
    struct clc_content last, first; /* held; see save_hold() */
    struct blanks blanks;
    struct clc_buffer junk; /* see pointers.h; sorted, and set once */

    uint64_t blanks_stored; /* bytes that --memory uploads has stored for their sake */
    bool first_is_birth;    /* `first` was taken before anything could write */
    bool freed;             /* its pointer may no longer be followed */
    unsigned readers;       /* snapshots that are following it */
    unsigned launches;      /* that have it as an argument, and are saved in the background */
    struct mapping *mappings;
    struct clc_address_map labels; /* by offset; see labels.h */
    uint64_t first_launch;         /* of a pipe: the first launch that used it, plus 1 */
    /* For the holder of a waiting turn. */
    struct clc_chunk *chunks; /* as changes.c last saved them, followed by their digests */
    struct clc_content tree;  /* of those; held */
    uint8_t *junk_bytes;      /* see digests_host.c */
};

/* Writes its record, and gives it an id. It is held once. NULL: out of memory. */
struct allocation *allocation_new(struct context *context, void *handle,
                                  const struct clc_allocation *record, bool initialised);

/* Accepts NULL. */
void track_drop(struct track *track);

/* Sets `talks`, before any launch can reach it. */
void allocation_set_talks(struct allocation *allocation);

static inline bool allocation_is_pointer(const struct allocation *allocation)
{
    return allocation->record.address != 0;
}

/* Brackets, with 1 and -1, a call that enqueues a command which may write to it; 0 is for one
 * that has been enqueued. Accepts NULL. */
void allocation_count_writer(struct allocation *allocation, int step);

static inline void allocation_count_writer_locked(struct allocation *allocation, int step)
{
    allocation->stamp++;
    allocation->writers += (unsigned)step;
}

/* Bracket reading through its pointer. False: it has been freed. Marking waits for readers. */
bool allocation_begin_read(struct allocation *allocation);
void allocation_end_read(struct allocation *allocation);
void allocation_mark_freed(struct allocation *allocation);

/* Rows that lie `row_pitch` apart, in slices that lie `slice_pitch` apart. */
struct host_region {
    void *start;
    size_t row_size, rows, slices, row_pitch, slice_pitch;
};

/* The bytes of an allocation that a command names. */
struct view {
    struct allocation *allocation; /* NULL for plain host memory */
    void *handle;                  /* a buffer's, or the first byte */
    bool is_pointer, is_image;
    bool hidden;              /* no command may read it for the host */
    size_t origin[3], box[3]; /* in the buffer, as the API counts them */
    uint64_t offset;          /* of the first byte in the allocation */
    uint64_t base;            /* the same without the origin of a box, as records have it */
    struct host_region shape; /* in the allocation, without a `start` */
};

/* `size` bytes at `offset` of a buffer or behind a pointer. */
struct view view_of(struct allocation *allocation, uint64_t offset, size_t size);

/* With the lock. The host, or a copy or fill, gave these bytes a value. */
void allocation_define_locked(const struct view *view);
/* With the lock. Copies them for a saved launch, whose input then explains the rest. */
void allocation_take_blanks(struct allocation *allocation, struct blanks *blanks);
/* Something that a replay cannot repeat may write to it. */
void allocation_lose_track(struct allocation *allocation);

/* A view that the app has mapped. */
struct mapping {
    struct mapping *next;
    struct host_region region;
    struct view view;

    bool writable;
};

void allocation_map(struct allocation *allocation, const struct mapping *mapping);
/* Finds the newest mapping that starts there, and forgets it if `remove` says so. */
bool allocation_find_mapping(struct allocation *allocation, const void *start, bool remove,
                             struct mapping *mapping);

/* A buffer or an image of the app's: `size` bytes at `offset` of an allocation. */
struct memory {
    struct object object;
    struct allocation *allocation;
    struct memory *parent;
    uint64_t offset, size;
    uint64_t flags;
    bool is_image;
    struct clc_image image;
    atomic_int destructors; /* callbacks that are not yet due */
};

#endif
