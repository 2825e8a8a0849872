/* What the parts of the test driver share. */
#ifndef CLC_TESTS_CUDA_DRIVER_H
#define CLC_TESTS_CUDA_DRIVER_H

#include "tests/cuda/api.h"

#include <pthread.h>

CUdevice current_device(void);
extern _Thread_local CUdevice running_device; /* -1 on the app's threads */

/* A device address means nothing to the host. NULL: these bytes are not all mapped, or the running
 * device has no access to them. */
void *bytes_at(CUdeviceptr address, size_t size);
/* Whether the driver has any memory there. */
bool is_known(CUdeviceptr address);

/* Work for the device's one thread. It owns `held`, and frees it. */
struct work {
    CUresult (*run)(struct work *work);
    uint64_t words[4];
    void *held;
    CUdevice device;
    struct work *next;
};

/* Defines a function that stores or does something, and succeeds. */
#define SUCCEEDS(name, parameters, effect)                                                         \
    CUresult name parameters                                                                       \
    {                                                                                              \
        effect;                                                                                    \
        return CUDA_SUCCESS;                                                                       \
    }

/* What a captured stream is given becomes a node. It takes no other work. */
bool is_captured(CUstream stream);
CUresult capture_node(CUgraphNodeParams is);
CUgraph take_captured(void);
/* Only kernels can use what a graph frees itself. */
bool is_freed_by_node(CUdeviceptr address);

CUresult submit(CUstream stream, struct work work);
/* Waits for all work, and returns the first fault. It invalidates a capture, as a real wait does.
 */
CUresult finish(void);
/* How many lines kernels have left for that to print. A wait for an event prints none. */
extern _Atomic unsigned unprinted;

enum {
    MAX_PARAMETERS = 6,
    MAX_TWINS = 96
};

/* A launch's arguments. Each parameter starts a word. */
union packed {
    CUdeviceptr pointers[128];
    float floats[256];
    int ints[256];
};

struct twin {
    const char *name;
    bool (*run)(const union packed *in, size_t i, CUmodule module);
    size_t sizes[MAX_PARAMETERS];
};

void add_twin(const struct twin *twin);

/* The driver compiles nothing: a kernel has a twin in C, which a module has if its PTX names it.
 * The sizes are those of its parameters. It runs thread `i`, and returns false where that faults.
 */
#define TWIN(function, symbol, ...)                                                                \
    static bool function(const union packed *in, size_t i, CUmodule module);                       \
    __attribute__((constructor)) static void add_##function(void)                                  \
    {                                                                                              \
        static const struct twin twin = {symbol, function, {__VA_ARGS__}};                         \
        add_twin(&twin);                                                                           \
    }                                                                                              \
    static bool function(const union packed *in, size_t i, CUmodule module)

/* For twins: the float at an index, or NULL; and a change to it, which is false for NULL. */
float *item(CUdeviceptr array, size_t i);
bool add_to(float *item, float amount);

#endif
