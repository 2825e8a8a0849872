/* Reads captures from your own program. It needs no OpenCL and never runs a capture's code.
 * A reader serves one thread at a time. It owns the structs and strings that it hands out, and
 * later versions may add members at the end of a struct. */
#ifndef CLCAPTURE_READER_H
#define CLCAPTURE_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum clcapture_result {
    CLCAPTURE_OK = 0,
    CLCAPTURE_END = 1,       /* there is no further launch or call */
    CLCAPTURE_NOT_FOUND = 2, /* no such path or process, or memory that was not saved */
    CLCAPTURE_DAMAGED = 3,   /* the message names the file */
    CLCAPTURE_FAILED = 4
};

/* The message of this thread's last result other than CLCAPTURE_OK and CLCAPTURE_END. */
const char *clcapture_reader_error(void);

struct clcapture_reader;

/* The reader starts at process 0. */
enum clcapture_result clcapture_reader_open(const char *path, struct clcapture_reader **reader);
/* Accepts NULL. */
void clcapture_reader_close(struct clcapture_reader *reader);

/* Whether every process ended by itself and saved all that was asked for. */
bool clcapture_reader_complete(struct clcapture_reader *reader);
unsigned clcapture_reader_process_count(const struct clcapture_reader *reader);
/* Goes to the first launch and the first call of that process. */
enum clcapture_result clcapture_reader_select_process(struct clcapture_reader *reader,
                                                      unsigned process);

/* Times are nanoseconds of the host's monotonic clock. */
struct clcapture_call {
    uint64_t id, thread;
    const char *function;
    uint64_t start_ns, end_ns;
    bool returned; /* false: the process ended inside the call */
    int64_t status;
};

/* The call lasts until the next one. Damage is reported once, after the calls that can be read. */
enum clcapture_result clcapture_reader_next_call(struct clcapture_reader *reader,
                                                 const struct clcapture_call **call);

struct clcapture_launch {
    uint64_t id, call;
    const char *kernel;
    unsigned dimensions;
    uint64_t offset[3], global[3], local[3]; /* `local` is all 0 where the app passed NULL */
    bool timed;
    uint64_t duration_ns; /* on the device */
    size_t argument_count;
    const char *not_replayable; /* the reason, or NULL */
    /* The indices from `argument_count` up to this are the pointers inside by-value arguments. */
    size_t operand_count;
    const char *api;               /* "opencl", "cuda", "level-zero" or "openmp" */
    const char *operation, *place; /* "aten::sqrt" and "model.py:88", from --python; or "" */
};

/* Makes the next launch the current one; what belonged to the one before is gone. A launch that
 * is damaged is stepped over, so a caller may go on after CLCAPTURE_DAMAGED. */
enum clcapture_result clcapture_reader_next_launch(struct clcapture_reader *reader,
                                                   const struct clcapture_launch **launch);
/* The next launch will be the first whose id is at least this. */
void clcapture_reader_seek_launch(struct clcapture_reader *reader, uint64_t id);
/* From now on, steps over the launches that `--kernel SELECTION` would leave out. NULL takes all.
 */
enum clcapture_result clcapture_reader_select_launches(struct clcapture_reader *reader,
                                                       const char *selection);

struct clcapture_argument {
    const char *name, *type; /* "" where the driver gave none */
    const void *value;       /* of an argument passed by value; else NULL */
    bool has_memory;         /* a buffer, an image or a pointer into an allocation */
    uint64_t size;           /* of the value, the memory or the local memory */
};

enum clcapture_moment {
    CLCAPTURE_BEFORE = 0,
    CLCAPTURE_AFTER = 1
};

/* The rest are about the current launch. An argument lasts until the next is asked for. */
enum clcapture_result clcapture_reader_argument(struct clcapture_reader *reader, size_t index,
                                                const struct clcapture_argument **argument);
/* Copies `size` bytes from `offset` of an argument's memory, after checking their hashes. That of
 * a reversed view starts before where the argument points. */
enum clcapture_result clcapture_reader_memory(struct clcapture_reader *reader, size_t index,
                                              enum clcapture_moment moment, uint64_t offset,
                                              size_t size, void *data);
/* Whether the launch changed an argument's memory. */
enum clcapture_result clcapture_reader_changed(struct clcapture_reader *reader, size_t index,
                                               bool *changed);

/* How the first `size` bytes of a value, or of an argument's memory, are to be read. */
struct clcapture_array {
    const char *id, *name; /* "2" or "2+16"; the parameter's name, else the label's, else "" */
    /* Of an element: a label's type, such as "bfloat16"; else "float", "struct cell" or "byte". */
    const char *type;
    const char *numpy; /* unless the type is a label's: its `descr` in a .npy file; else NULL */
    uint64_t item_size, size, origin; /* element [0,0,...] lies at `origin` */
    size_t rank;                      /* a vector's lanes are the last dimension */
    const uint64_t *shape;
    const int64_t *strides;      /* in bytes */
    uint64_t allocation, offset; /* where its memory starts, which tells aliases */
    bool labelled;
    bool incidental; /* the array is none of its operator's, so the pointer may be junk */
    uint64_t lead;   /* so many of its bytes lie before where the argument points */
};

/* It lasts until the next is asked for. CLCAPTURE_NOT_FOUND: it is neither a value nor memory. */
enum clcapture_result clcapture_reader_array(struct clcapture_reader *reader, size_t index,
                                             const struct clcapture_array **array);
enum clcapture_result clcapture_reader_source(struct clcapture_reader *reader, const char **source);

#ifdef __cplusplus
}
#endif

#endif
