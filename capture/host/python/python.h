/* `--python`: what a Python app is doing at each launch. The agent, in agent/, runs in the app's
 * interpreter. It measures where that interpreter and PyTorch keep things, and calls the exported
 * functions below. From then on we only read their memory, so no launch waits for the interpreter's
 * lock and no operator takes another path. Any thread may call these functions. */
#ifndef CLC_CAPTURE_HOST_PYTHON_PYTHON_H
#define CLC_CAPTURE_HOST_PYTHON_PYTHON_H

#include "capture/calls/call.h"
#include "capture/launch/origin.h"

#define EXPORTED __attribute__((visibility("default")))

static inline const void *pointer_at(const void *base, size_t offset)
{
    return as_pointer(word_at(base, offset));
}

/* places.c */

/* Offsets in bytes, in the order of agent/frames.py. */
struct frame_layout {
    size_t thread_link, link_frame; /* the first is 0 where a thread holds its frame itself */
    size_t previous, code, instruction;
    size_t instruction_scale; /* of an int; 0 where it is an address in the code object */
    size_t code_start, code_file, code_name, object_type;
};

/* A Python stack. It lasts as long as the process. */
struct place {
    uint64_t stack;
    const char *line;      /* the innermost that is the app's own, if `is_own`; as "model.py:88" */
    const char *operation; /* the library's function that this line called, or NULL */
    bool is_own;
};

/* NULL ends all reading, before the interpreter frees its threads. */
EXPORTED void clcapture_python_frames(const struct frame_layout *layout);
/* Files whose paths start so are not the app's own. `name` is the package's, or "", or "-"
 * for frames that are left out of stacks. */
EXPORTED void clcapture_python_library(const char *prefix, const char *name);
/* The calling thread's, or NULL. */
const struct place *place_find(void);

/* operators.c */

struct running {
    const void *key;
    const char *name;
    bool is_closed;        /* it uses no arrays but its operands and those that it makes */
    bool is_backward_step; /* it runs a node of the autograd graph, which `name` names */
    /* operators.c fills these in. */
    uint64_t began;
    size_t first_operand;
    const struct place *place; /* where it began, once that was asked for */
};

/* The calling thread's operators nest. The name must last until the end. */
void operator_begin(const struct running *given);
/* Adds one to the innermost. */
void operator_add_operand(const struct array *array);
/* Also ends those inside it. An unknown key is ignored. */
void operator_end(const void *key);
/* The place that the calling thread's operator belongs to, or NULL. */
const struct place *operator_place(void);
/* What the calling thread's backward steps belong to from now on. */
void operator_set_forward(const struct place *place);

/* The agent's first call. */
EXPORTED void clcapture_python_attach(void);

/* supplier.c */

/* `supply` is a Python function that labels arrays. After clcapture_python_ask(), it is called
 * once, before this thread's next launch or transfer. NULL ends that. */
EXPORTED void clcapture_python_supplier(void *supply);
EXPORTED void clcapture_python_ask(void);

/* torch.c */

/* Offsets in bytes, in the order of agent/pytorch.py. */
struct torch_layout {
    size_t tensor_storage, tensor_rank, tensor_offset, tensor_type, storage_data;
    size_t call_inputs, call_forward_thread, list_items;
    size_t tensor_tag, list_tag;
    const char *(*name_of)(const void *call);
    uint64_t (*thread_id)(void);
};

EXPORTED void clcapture_python_torch(const struct torch_layout *layout);
/* Callbacks of at::RecordFunction. One that starts returns an empty unique_ptr, through `result`.
 */
EXPORTED void **clcapture_python_operator_starts(void **result, const void *call);
EXPORTED void clcapture_python_operator_ends(const void *call, void *context);
EXPORTED void **clcapture_python_node_starts(void **result, const void *call);
/* For the preloaded library: a new TensorImpl has memory; the pool hands these bytes out. */
EXPORTED void clcapture_python_tensor_made(const void *tensor);
EXPORTED void clcapture_python_bytes_reused(const void *address, size_t size);
/* An operator that PyTorch does not see, with a name for each TensorImpl. */
EXPORTED void clcapture_python_enter(const char *name, size_t count, const void *const *tensors,
                                     const char *const *names);
EXPORTED void clcapture_python_leave(void);

#endif
