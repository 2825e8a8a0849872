/* The interface of tracer plug-ins: shared libraries that `clcapture --tracer LIB` loads into the
 * app. A plug-in links to nothing of ours. It defines clcapture_tracer_init(), and does everything
 * through the table that this receives. Any thread may call the table's functions, from a callback
 * too. Later versions only add members at the end of a struct, and constants. */
#ifndef CLCAPTURE_TRACER_H
#define CLCAPTURE_TRACER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CLCAPTURE_TRACER_VERSION 1
/* How many tracers can exist at once, and how many devices each can treat specially. */
#define CLCAPTURE_MAX_TRACERS 16
#define CLCAPTURE_MAX_SELECTED_DEVICES 16

struct clcapture_tracer;

/* It lasts until the callback returns. */
struct clcapture_call {
    uint64_t id; /* as `clinspect calls` shows it */
    const char *function;
    uint32_t function_id; /* the same in every release: CLCAPTURE_ID_<name> */
    /* Each in an 8-byte slot. CLCAPTURE_ARGS() in <clcapture/opencl.h> gives them their types. */
    const uint64_t *arguments;
    size_t argument_count;
    /* After the call only. */
    uint64_t result; /* the handle, pointer or status that the app gets */
    int64_t status;  /* 0 is success */
};

enum clcapture_command_kind {
    CLCAPTURE_COMMAND_OTHER = 1 << 0,
    CLCAPTURE_COMMAND_KERNEL = 1 << 1,
    CLCAPTURE_COMMAND_WRITE = 1 << 2,
    CLCAPTURE_COMMAND_READ = 1 << 3,
    CLCAPTURE_COMMAND_COPY = 1 << 4,
    CLCAPTURE_COMMAND_FILL = 1 << 5,
    CLCAPTURE_COMMAND_MAP = 1 << 6,
    CLCAPTURE_COMMAND_UNMAP = 1 << 7,
    CLCAPTURE_COMMAND_MIGRATE = 1 << 8,
    CLCAPTURE_COMMAND_ALL = 0xffff
};

#define CLCAPTURE_NO_LAUNCH UINT64_MAX
#define CLCAPTURE_ALL_DEVICES 0

/* A command that a device has finished. */
struct clcapture_command {
    uint64_t call;          /* the id of the call that enqueued it */
    uint64_t launch;        /* a kernel's launch id, else CLCAPTURE_NO_LAUNCH */
    uint64_t queue, device; /* object ids */
    uint32_t kind;          /* one enum clcapture_command_kind */
    int64_t status;         /* negative: it failed */
    uint64_t bytes;
    /* On the device's clock; all 0 where the driver gave no times. */
    uint64_t queued_ns, submit_ns, start_ns, end_ns;
};

/* Any may be NULL. `data` is what create() was given. API calls that a callback makes are neither
 * traced nor recorded, so it must not change what the app's objects hold. */
struct clcapture_callbacks {
    /* On the calling thread. Tracers run in turn before a call, and in reverse after it. A call
     * that began while the tracer was enabled gets both, and `*carried` (0 at first) goes from the
     * one to the other. */
    void (*before)(void *data, const struct clcapture_call *call, uint64_t *carried);
    void (*after)(void *data, const struct clcapture_call *call, uint64_t carried);
    /* On one helper thread. `dropped` commands were lost since the last batch, because more than a
     * million were waiting. */
    void (*commands)(void *data, const struct clcapture_command *const *commands, size_t count,
                     uint64_t dropped);
    /* After destroy(), once the last other callback has returned: the place to free `data`. */
    void (*destroyed)(void *data);
};

struct clcapture_tracer_api {
    unsigned version; /* of the clcapture that is running */

    /* Pass CLCAPTURE_TRACER_VERSION. The tracer starts disabled, with every function and command
     * selected. NULL: there are too many, or the version is newer than ours. */
    struct clcapture_tracer *(*create)(unsigned version,
                                       const struct clcapture_callbacks *callbacks, void *data);
    void (*set_enabled)(struct clcapture_tracer *tracer, bool enabled);
    /* Does not wait. Calls in progress still get `after`, and waiting commands are delivered. */
    void (*destroy)(struct clcapture_tracer *tracer);

    /* Switches the functions whose names match a glob, and returns how many there are. */
    size_t (*select_functions)(struct clcapture_tracer *tracer, const char *glob, bool selected);
    /* Sets the kinds of command that are delivered for one device, or for all those that have no
     * setting of their own. False: too many devices have one. */
    bool (*select_commands)(struct clcapture_tracer *tracer, uint64_t device, uint32_t kinds);
    /* Returns when the commands that the app has seen finish are delivered. Exit does this too. */
    void (*flush)(void);

    /* The object id of a live OpenCL handle, such as a device, or 0. */
    uint64_t (*object_id)(const void *handle);
    /* NULL past the last argument. `type` may be NULL; it gets a name such as "cl_mem", or "". */
    const char *(*argument_name)(const struct clcapture_call *call, size_t index,
                                 const char **type);
    /* For a thread that the plug-in started: its API calls are not traced or recorded. */
    void (*ignore_this_thread)(void);
};

/* Called once, before the process's first call. `api` lasts as long as the process. Anything but 0
 * is reported as a failure; the app runs on. */
__attribute__((visibility("default"))) int
clcapture_tracer_init(const struct clcapture_tracer_api *api);

#ifdef __cplusplus
}
#endif

#endif
