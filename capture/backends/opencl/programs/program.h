/* Programs and their builds. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_PROGRAMS_PROGRAM_H
#define CLC_CAPTURE_BACKENDS_OPENCL_PROGRAMS_PROGRAM_H

#include "base/arena.h"
#include "base/source/declarations.h"
#include "capture/backends/opencl/objects/objects.h"
#include "capture/launch/launch.h"

/* Gives argument names and types, which replay and comparison need. */
#define ARGUMENT_INFO_OPTION "-cl-kernel-arg-info"

/* It lasts as long as its program. */
struct build {
    struct build *older;
    struct clc_arena arena;
    struct clc_build record;
    cl_device_id *devices; /* those of `record.results` */
    bool adds_option;      /* ARGUMENT_INFO_OPTION is ours */
    bool has_options;      /* the app's options were not NULL */
    bool has_variables;    /* at program scope */
    const char *reason;    /* why it cannot be built again, or NULL */
    struct clc_tree *tree; /* of a source */
    struct clc_declared declarations;
    atomic_bool settled; /* its outcome is recorded */
    atomic_bool has_binaries;
    /* Locked. */
    struct description *descriptions;
    uint64_t first_launch; /* plus 1 */
};

struct program {
    struct object object;
    struct context *context;
    struct clc_arena arena;
    struct clc_build origin; /* what each of its builds starts from */
    const char *source;
    struct clc_buffer constants; /* of struct clc_constant */
    struct build *_Atomic newest;
    struct substitute_program *_Atomic substitutes; /* see substitute.h */
};

/* An empty, unpublished program. NULL: out of memory. */
struct program *program_new(cl_program handle, cl_context context, enum clc_origin origin);
/* The newest build for this device, or for any if it is NULL. May be NULL. */
struct build *program_build(const struct program *program, cl_device_id device);
/* Records the outcome of each build that has finished. Only while the driver's program lives. */
void program_settle(struct program *program);
/* Records the devices' binaries, once. Some drivers compile to answer, so it waits for a launch. */
void program_save_binaries(struct program *program, struct build *build, uint64_t call);

/* A build of `origin` with these options, for no device yet. NULL: out of memory. */
struct build *build_new(const struct clc_build *origin, uint64_t call, const char *options);
/* Makes it the program's newest build, for the listed devices or else for all. */
void build_attach(struct program *program, struct build *build, const cl_device_id *list,
                  cl_uint list_count);
void build_free(struct build *build);
/* Why another build may give this kernel other results, or NULL. */
const char *build_caveat(const struct build *build, const char *kernel);
/* Whether the options, the devices and this list of programs can be read before the driver has
 * checked them. */
bool build_arguments_readable(struct api_call *call, const void *list, cl_uint count);

/* A kernel of our own, which holds its program, or NULL. */
cl_kernel kernel_of_ours(cl_context context, cl_device_id device, const char *source,
                         const char *options, const char *name);

/* Takes our option out of a text in which the driver repeats it. Returns the new length. */
size_t remove_argument_info_option(char *text);

#define USES_PRINTF (1U << 16)
/* The USES_ bits, and that one. Accepts NULL. */
unsigned pointer_uses_of(const struct build *build);

#endif
