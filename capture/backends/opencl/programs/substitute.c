#include "capture/backends/opencl/programs/substitute.h"

#include "capture/backends/opencl/objects/query.h"
#include "capture/core/guest.h"
#include "capture/launch/replace.h"
#include "format/api/api.h"
#include "format/api/symbols.h"
#include "format/fingerprint.h"

#include <CL/cl_ext.h>
#include <stdlib.h>

/* A replacement's file, built as one build of the app's was. */
struct substitute_program {
    const struct clc_replacement *replacement;
    const struct build *original;
    cl_program handle; /* NULL: it did not build */
    struct substitute_program *next;
};

#define CALL(name, ...)                                                                            \
    replacement_call(&opencl_backend, &clc_opencl_functions[CLC_API_##name],                       \
                     (any_function)driver.name, (const uint64_t[]){__VA_ARGS__})

static cl_program build_substitute(const struct program *program, const struct build *original,
                                   const struct clc_replacement *replacement, const char *name)
{
    struct clc_arena arena = {0};
    const char *text = (const char *)replacement->file.data, *path = replacement->path;
    const char *slash = strrchr(path, '/'), *quote = strchr(path, ' ') ? "\"" : "";
    const char *options = clc_arena_printf(
        &arena, "-I %s%.*s/.%s %s %s", quote, slash ? (int)(slash - path) : 1, slash ? path : ".",
        quote, original->record.origin == CLC_ORIGIN_LINK ? "" : original->record.options,
        replacement->options);
    cl_program made =
        as_pointer(CALL(clCreateProgramWithSource, as_slot(program->context->object.handle), 1,
                        as_slot((const void *)&text), 0, 0));
    if (!made || CALL(clBuildProgram, as_slot(made), original->record.result_count,
                      as_slot((const void *)original->devices), as_slot(options), 0, 0)) {
        replacement_fail(replacement, name, clc_fail(CLC_INVALID, "it does not build"),
                         made ? QUERY_TEXT(clGetProgramBuildInfo, &arena, made,
                                           original->devices[0], CL_PROGRAM_BUILD_LOG)
                              : "");
        if (made)
            CALL(clReleaseProgram, as_slot(made));
        made = NULL;
    }
    clc_arena_free(&arena);
    return made;
}

/* Two threads may each build one, which only costs time. */
static cl_program program_for(const struct kernel *kernel,
                              const struct clc_replacement *replacement)
{
    struct program *program = kernel->program;
    const struct build *original = kernel->description->build;
    struct substitute_program *substitute = program->substitutes;
    while (substitute &&
           (substitute->replacement != replacement || substitute->original != original))
        substitute = substitute->next;
    if (substitute || !(substitute = track_alloc(1, sizeof *substitute)))
        return substitute ? substitute->handle : NULL;
    *substitute = (struct substitute_program){
        replacement, original,
        build_substitute(program, original, replacement, kernel->description->name),
        program->substitutes};
    while (!atomic_compare_exchange_weak(&program->substitutes, &substitute->next, substitute))
        continue;
    return substitute->handle;
}

/* A pointer's type may change, as to a vector. A value's may not: its bytes would mean another. */
static clc_status check_signature(const struct kernel *own, const struct kernel *substitute,
                                  const struct clc_replacement *replacement,
                                  struct clc_arena *arena)
{
    uint32_t program = clc_build_fingerprint(&own->description->build->record);
    size_t count = own->description->parameter_count;
    if (substitute->description->parameter_count != count)
        return clc_fail(CLC_INVALID, "its kernel takes %zu arguments, and the app's takes %zu",
                        substitute->description->parameter_count, count);
    for (cl_uint i = 0; i < count; i++) {
        uint32_t space = clc_api_passed_as(own->description->address_spaces[i]);
        const char *types[] = {
            QUERY_TEXT(clGetKernelArgInfo, arena, own->object.handle, i, CL_KERNEL_ARG_TYPE_NAME),
            QUERY_TEXT(clGetKernelArgInfo, arena, substitute->object.handle, i,
                       CL_KERNEL_ARG_TYPE_NAME)};
        if (space && space != clc_api_passed_as(substitute->description->address_spaces[i]))
            return clc_fail(CLC_INVALID, "argument %u is in another address space than the app's",
                            i);
        if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE && strcmp(types[0], types[1]) != 0)
            return clc_fail(CLC_INVALID, "argument %u has the type %s, not the app's %s", i,
                            types[1], types[0]);
        if (space != CL_KERNEL_ARG_ADDRESS_LOCAL)
            CLC_TRY(replacement_check_pointer(replacement, program, i, types[0], types[1]));
    }
    return clc_ok();
}

static cl_kernel make_substitute(const struct kernel *own,
                                 const struct clc_replacement *replacement)
{
    const char *name = own->description->name;
    const struct build *original = own->description->build;
    if (!original || original->has_variables) {
        replacement_fail(replacement, name,
                         clc_fail(CLC_UNSUPPORTED,
                                  original ? "it could not share the variables of the app's program"
                                           : "the app's program was made before capture began"),
                         "");
        return NULL;
    }
    cl_program program = program_for(own, replacement);
    if (!program)
        return NULL;
    struct clc_arena arena = {0};
    cl_kernel handle = as_pointer(CALL(clCreateKernel, as_slot(program), as_slot(name), 0));
    const struct kernel *substitute = handle ? kernel_of(handle) : NULL;
    clc_status status = substitute ? check_signature(own, substitute, replacement, &arena)
                                   : clc_fail(CLC_NOT_FOUND, "it has no kernel of that name");
    clc_arena_free(&arena);
    if (!clc_failed(status))
        return handle;
    replacement_fail(replacement, name, status, "");
    substitute_release_kernel(handle);
    return NULL;
}

static void copy_reach(const struct kernel *own, uint64_t substitute)
{
    static const cl_kernel_exec_info lists[] = {CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                                CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL};
    static const cl_bool yes = CL_TRUE;
    for (size_t i = 0; i < EXEC_LISTS; i++)
        if (own->exec_pointers[i].size)
            CALL(clSetKernelExecInfo, substitute, lists[i], own->exec_pointers[i].size,
                 as_slot(own->exec_pointers[i].data));
    if (own->uses_system_svm)
        CALL(clSetKernelExecInfo, substitute, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, sizeof yes,
             as_slot(&yes));
    for (unsigned kind = 0; own->indirect_kinds >> kind; kind++)
        if (own->indirect_kinds >> kind & 1)
            CALL(clSetKernelExecInfo, substitute, kernel_opener_of(kind), sizeof yes,
                 as_slot(&yes));
}

static clc_status copy_arguments(const struct kernel *own,
                                 const struct clc_replacement *replacement)
{
    uint64_t substitute = as_slot(own->substitute);
    for (size_t i = 0; i < own->description->parameter_count; i++) {
        const struct argument *argument = &own->arguments[i];
        uint64_t size = argument->size, value = as_slot(argument->value.data);
        if (argument->setting == SETTING_NO_BYTES && i < CLC_MOST_SIZED_ARGUMENTS &&
            replacement->local_bytes[i] > size)
            size = replacement->local_bytes[i];
        if (argument->setting == SETTING_UNSEEN ||
            (argument->setting == SETTING_POINTER
                 ? CALL(clSetKernelArgSVMPointer, substitute, i, word_at(argument->value.data, 0))
                 : CALL(clSetKernelArg, substitute, i, size,
                        argument->setting == SETTING_BYTES ? value : 0)))
            return clc_fail(CLC_INVALID, "its kernel does not take the app's argument %zu", i);
    }
    copy_reach(own, substitute);
    return clc_ok();
}

struct sizes {
    uint64_t global[3], local[3];
};

static bool resize(struct api_call *call, const struct kernel *own,
                   const struct clc_replacement *replacement, struct sizes *sizes)
{
    uint64_t *global = call_slot(call, "global_work_size");
    uint64_t *local = call_slot(call, "local_work_size");
    cl_uint dimensions = (cl_uint)call_number(call, "work_dim");
    size_t size = dimensions * sizeof(size_t);
    if (!global)
        return true;
    if (dimensions > 3 || !guest_readable(as_pointer(*global), size) ||
        (*local && !guest_readable(as_pointer(*local), size)))
        return false;
    *sizes = (struct sizes){{1, 1, 1}, {0}};
    memcpy(sizes->global, as_pointer(*global), size);
    if (*local)
        memcpy(sizes->local, as_pointer(*local), size);
    struct clc_replacement sized = *replacement;
    if (!sized.local[0])
        driver.clGetKernelWorkGroupInfo(own->substitute, own->description->build->devices[0],
                                        CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof sized.local,
                                        sized.local, NULL);
    if (!replacement_resize(&sized, own->description->name, dimensions, sizes->global,
                            sizes->local))
        return false;
    *global = as_slot(sizes->global);
    *local = sizes->local[0] ? as_slot(sizes->local) : 0;
    return true;
}

static bool prepare(struct api_call *call, struct kernel *own,
                    const struct clc_replacement *replacement, struct sizes *sizes)
{
    if (!own->has_sought_substitute)
        own->substitute = make_substitute(own, replacement);
    own->has_sought_substitute = true;
    if (!own->substitute)
        return false;
    clc_status status =
        call_pointer(call, "mutable_handle")
            ? clc_fail(CLC_UNSUPPORTED, "the app may change its command in a command buffer")
            : copy_arguments(own, replacement);
    if (clc_failed(status))
        replacement_fail(replacement, own->description->name, status, "");
    *call_slot(call, "kernel") = as_slot(own->substitute);
    return !clc_failed(status) && resize(call, own, replacement, sizes);
}

void substitute_launch(struct api_call *call, hook *launch)
{
    struct kernel *own = object_find(call_pointer(call, "kernel"), OBJECT_KERNEL);
    const struct build *build = own ? own->description->build : NULL;
    const struct clc_replacement *replacement =
        own ? replacement_for(own->description->name, NULL,
                              build ? clc_build_fingerprint(&build->record) : 0)
            : NULL;
    struct api_call changed = *call;
    struct sizes sizes;
    if (replacement && prepare(&changed, own, replacement, &sizes))
        replacement_launch(&opencl_backend, replacement, own->description->name, call, &changed,
                           launch);
    else
        launch(call);
}

void substitute_release_kernel(cl_kernel substitute)
{
    if (substitute)
        CALL(clReleaseKernel, as_slot(substitute));
}

void substitute_release_programs(struct substitute_program *programs)
{
    for (struct substitute_program *next; programs; programs = next) {
        next = programs->next;
        if (programs->handle)
            CALL(clReleaseProgram, as_slot(programs->handle));
        free(programs);
    }
}
