/* Kernels and the arguments that are set on them. As in OpenCL, two threads may not set or use one
 * kernel's arguments at once. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_PROGRAMS_KERNEL_H
#define CLC_CAPTURE_BACKENDS_OPENCL_PROGRAMS_KERNEL_H

#include "capture/backends/opencl/programs/program.h"

/* What is recorded once for each kernel name of a build. It lasts as long as the build. */
struct description {
    struct description *next;
    struct build *build; /* NULL where the program is not known */
    uint64_t id;
    char *name;
    size_t parameter_count;
    uint64_t narrow_arguments; /* a bit for each whose built-in type can hold no address */
    atomic_uint pointer_uses;  /* filled in at its first launch */
    uint32_t address_spaces[]; /* 0 where the driver does not say */
};

enum setting {
    SETTING_UNSEEN,
    SETTING_BYTES,
    SETTING_NO_BYTES,
    SETTING_POINTER
};

/* As the app set it. What the bytes mean is worked out at the launch. */
struct argument {
    enum setting setting;
    size_t size;
    struct clc_buffer value;
    uint64_t sampler_id; /* the app may release a sampler once it has set it */
    struct clc_sampler sampler;
};

enum {
    EXEC_SVM_POINTERS,
    EXEC_USM_POINTERS,
    EXEC_LISTS
};

struct kernel {
    struct object object;
    struct program *program;
    const struct description *description;
    struct argument *arguments;
    struct clc_buffer exec_pointers[EXEC_LISTS];
    unsigned indirect_kinds; /* a bit for each enum clc_allocation_kind that it may reach freely */
    bool uses_system_svm;
    bool has_sought_substitute;
    cl_kernel substitute; /* see substitute.h; may be NULL */
};

/* Adopts a handle that the driver has accepted. NULL: out of memory. */
struct kernel *kernel_of(cl_kernel handle);
/* An unpublished copy with the same arguments, or NULL. */
struct kernel *kernel_copy(const struct kernel *kernel, cl_kernel handle);
/* The setting that lets a kernel reach all memory of this kind. */
cl_kernel_exec_info kernel_opener_of(enum clc_allocation_kind kind);

/* Describes a live kernel of a program, which may be NULL, as built for a device, or for any. */
const struct description *description_of(struct program *program, cl_kernel kernel,
                                         cl_device_id device);
void descriptions_free(struct build *build);

#endif
