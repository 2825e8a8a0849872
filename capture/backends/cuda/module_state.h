/* What the files about modules share. Any thread may call these functions. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_MODULE_STATE_H
#define CLC_CAPTURE_BACKENDS_CUDA_MODULE_STATE_H

#include "capture/backends/cuda/module.h"

#define OBJECT_IMAGE CUDA_OBJECT(0)
#define OBJECT_HANDLE CUDA_OBJECT(1)

/* The code that one call loaded. */
struct image {
    struct object object;
    uint64_t call;
    void *loaded; /* its CUmodule or CUlibrary */
    bool is_library;
    /* Under `module_lock`. */
    struct clc_bytes bytes; /* until it is saved or unloaded */
    struct clc_buffer copy; /* the app may free its own at once */
    bool saved, unloaded, prints;
    bool has_attributes; /* the app has set some that a launch must record */
    const char *reason, *caveat;
    uint32_t fingerprint;
    char *options;               /* that NVRTC compiled it with, or NULL */
    struct clc_buffer variables; /* their names, each with its NUL */
    /* Asking the driver for each would cost more than a launch, so the last answers are kept. */
    struct clc_buffer found;              /* of struct allocation *, held; NULL: it has none */
    size_t found_names;                   /* the size of `variables` then */
    const struct cuda_context *found_for; /* NULL: none are kept */
};

/* A module, a library, a function or a kernel. */
struct handle {
    struct object object;
    struct image *image; /* held; NULL where it was loaded unseen */
    bool is_kernel;      /* a CUkernel */
    /* Under `module_lock`, and set once. */
    char *name, *symbol;
    struct clc_buffer parameters;
    const char *reason;
};

extern pthread_mutex_t module_lock; /* taken before the state lock */

struct image *module_image_of(const void *app_handle);
/* Whether it is NULL, or its code was unloaded. */
bool module_is_stale(const struct handle *handle);
/* For a function or a kernel that came from a call with no hook. */
struct handle *module_adopt(void *app_handle);

/* With the lock. */
void module_let_go_of_bytes(struct image *image);
void module_add_variable(struct image *image, const char *name);
void module_forget_variables(struct image *image);

#endif
