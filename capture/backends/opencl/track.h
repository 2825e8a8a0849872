/* Where interception hands a call to state tracking, and what each side gives the other.
 * Any thread may call these functions. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_TRACK_H
#define CLC_CAPTURE_BACKENDS_OPENCL_TRACK_H

#include "format/api/api.h"

#include <CL/cl_icd.h>

/* The next layer, or the real loader. Calls through it are not recorded. */
extern cl_icd_dispatch driver;

/* A call on its way to the driver, after its entry was recorded. */
struct api_call {
    const struct clc_api_function *function;
    void (*real)(void);
    uint64_t id;
    /* A copy of the app's arguments, which tracking may change before it forwards the call. */
    uint64_t slots[CLC_API_MAX_PARAMETERS];
    uint64_t result; /* what the app gets back */
    cl_int status;   /* the result, or what went to errcode_ret */
};

/* The arguments by name and type: ARGS(call, clCreateBuffer)->size. */
#define ARGS(call, name) ((struct name##_args *)(void *)(call)->slots)

/* Calls the driver with `slots`, and sets `result` and `status`, even without an errcode_ret. */
void call_forward(struct api_call *call);

/* Forwards the call, and does whatever it means for objects, memory and timing. */
void track_call(struct api_call *call);
/* The object id of a live handle of any type, or 0. */
uint64_t track_object_id(const void *handle);
/* The id of the allocation behind a memory object or an SVM or USM pointer, or 0. */
uint64_t track_allocation_of(const void *handle);

#endif
