#include "capture/backends/cuda/substitute.h"

#include "base/text/build_options.h"
#include "capture/backends/cuda/module.h"
#include "capture/backends/cuda/relaxed.h"
#include "capture/backends/cuda/sources.h"
#include "capture/backends/cuda/symbol.h"
#include "capture/core/moments.h"
#include "capture/launch/replace.h"
#include "format/api/cuda/compile.h"

#include <stdlib.h>

enum {
    MOST_FOLDERS = 64
};

/* A variable that both modules have. */
struct shared_variable {
    CUdeviceptr own, substitute;
    size_t size;
};

/* It lasts as long as the process. */
struct substitute {
    uint64_t original; /* the id of its kernel */
    const struct image *image;
    const struct cuda_context *context;
    CUmodule module;
    CUfunction function; /* NULL: it could not be made */
    atomic_uint shared_limit;
    struct clc_buffer variables;
    size_t known;   /* bytes of variables' names; the app may ask for another constant later */
    CUevent copied; /* follows the latest copy of variables in its context */
    struct substitute *next;
};

static PER_PROCESS struct substitute *_Atomic substitutes;
static PER_PROCESS pthread_mutex_t making, copying;
static _Thread_local bool has_turn; /* it holds `copying` */

#define CALL(name, ...)                                                                            \
    replacement_call(&cuda_backend, &clc_cuda_functions[CLC_API_##name],                           \
                     cu.by_number[CLC_API_##name], (const uint64_t[]){__VA_ARGS__})

static clc_status compile(const struct cuda_kernel *own, const struct clc_replacement *replacement,
                          CUdevice ordinal, struct clc_arena *arena,
                          struct clc_cuda_compiled *compiled, struct clc_buffer *log)
{
    const char *path = replacement->path, *slash = strrchr(path, '/');
    const char *options =
        clc_arena_printf(arena, "%s %s", cuda_options_of(own->image), replacement->options);
    const char *folders[MOST_FOLDERS] = {
        slash ? clc_arena_copy(arena, path, (size_t)(slash - path) + 1) : "."};
    struct clc_cuda_device device;
    if (!options || !*folders)
        return clc_no_memory();
    clc_cuda_describe(&cu, ordinal, &device);
    /* The module is saved, and may be shared, so it gets no path. */
    struct clc_cuda_source source = {
        replacement->file,   slash ? slash + 1 : path, options, folders, 1, own->name,
        device.architecture, .with_lines = false};
    while (source.folder_count < MOST_FOLDERS &&
           (folders[source.folder_count] = clc_build_option_next_value(&options, 'I', arena)))
        source.folder_count++;
    return clc_cuda_compile(&cu, &source, arena, compiled, log);
}

static clc_status load(const struct clc_cuda_compiled *compiled, const char *symbol,
                       struct substitute *substitute)
{
    const void *image = compiled->image.data;
    if (CALL(cuModuleLoadData, as_slot(&substitute->module), as_slot(image)))
        return clc_cuda_load(&cu, image, &substitute->module); /* which says why */
    symbol = compiled->symbol ? compiled->symbol : symbol;
    return CALL(cuModuleGetFunction, as_slot(&substitute->function), as_slot(substitute->module),
                as_slot(symbol))
               ? clc_fail(CLC_NOT_FOUND, "it has no kernel %s", symbol)
               : clc_ok();
}

static clc_status check_parameters(const struct cuda_kernel *own,
                                   const struct cuda_kernel *substitute)
{
    if (substitute->parameter_count != own->parameter_count)
        return clc_fail(CLC_INVALID, "its kernel takes %zu arguments, and the app's takes %zu",
                        substitute->parameter_count, own->parameter_count);
    for (size_t i = 0; i < own->parameter_count; i++)
        if (memcmp(&own->parameters[i], &substitute->parameters[i], sizeof *own->parameters) != 0)
            return clc_fail(CLC_INVALID,
                            "argument %zu has another size or alignment than the app's", i);
    return clc_ok();
}

/* As far as the two kernels' mangled names and sources tell. */
static clc_status check_pointers(const struct cuda_kernel *own, const struct cuda_kernel *made,
                                 const struct clc_replacement *replacement, struct clc_arena *arena)
{
    size_t count = own->parameter_count;
    struct clc_kernel_parameter *owns = clc_arena_array(arena, 2 * count + 1, sizeof *owns);
    if (!owns)
        return clc_no_memory();
    struct clc_kernel record = {.build = object_id(own->image),
                                .name = own->name,
                                .symbol = own->name == own->symbol ? "" : own->symbol,
                                .parameters = owns,
                                .parameter_count = count};
    symbol_types(own->symbol, own->parameters, count, arena, owns);
    cuda_name_parameters(own->parameters, arena, &record);
    symbol_types(made->symbol, own->parameters, count, arena, owns + count);
    if (!clc_cuda_is_compiled(replacement->file))
        symbol_declared((const char *)replacement->file.data, cuda_options_of(own->image),
                        own->name, made->name != made->symbol, own->parameters, count, arena,
                        owns + count);
    for (size_t i = 0; i < count; i++)
        CLC_TRY(replacement_check_pointer(replacement, own->fingerprint, i, owns[i].type,
                                          owns[count + i].type));
    return clc_ok();
}

/* The compiler's own, such as string literals, only happen to have one name in both. */
static clc_status share_variables(struct image *image, struct substitute *substitute)
{
    struct clc_buffer names = {0};
    clc_status status = clc_ok();
    cuda_list_variables(image, &names);
    for (size_t at = 0; at < names.size; at += strlen((const char *)names.data + at) + 1) {
        const char *name = (const char *)names.data + at;
        struct shared_variable shared;
        struct allocation *own =
            !strchr(name, '$') && cu.cuModuleGetGlobal_v2(&shared.substitute, &shared.size,
                                                          substitute->module, name) == 0
                ? cuda_variable_of(image, name)
                : NULL;
        if (!own)
            continue;
        /* Capture saves a constant only once the app has asked for its address. */
        CALL(cuModuleGetGlobal_v2, as_slot(&shared.substitute), as_slot(&shared.size),
             as_slot(substitute->module), as_slot(name));
        shared.own = own->record.address;
        clc_buffer_append(&substitute->variables, &shared, sizeof shared);
        if (shared.size != own->record.size)
            status = clc_fail(CLC_INVALID, "its variable %s has another size than the app's", name);
        object_drop(own);
    }
    substitute->variables.failed |= names.failed;
    clc_buffer_free(&names);
    return clc_failed(status) ? status : clc_buffer_status(&substitute->variables);
}

static clc_status make(const struct cuda_kernel *own, const struct clc_replacement *replacement,
                       struct substitute *substitute, struct clc_arena *arena,
                       struct clc_buffer *log)
{
    struct clc_cuda_compiled compiled;
    struct cuda_kernel made;
    CLC_TRY(compile(own, replacement, substitute->context->ordinal, arena, &compiled, log));
    CLC_TRY(load(&compiled, own->symbol, substitute));
    if (!cuda_kernel_of(substitute->function, substitute->context->device, &made))
        return clc_no_memory();
    CLC_TRY(check_parameters(own, &made));
    CLC_TRY(check_pointers(own, &made, replacement, arena));
    cu.cuFuncSetAttribute(substitute->function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
                          1);
    for (unsigned i = 0; own->cluster[0] && !made.cluster[0] && i < 3; i++)
        CALL(cuFuncSetAttribute, as_slot(substitute->function),
             CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH + i, own->cluster[i]);
    return share_variables(own->image, substitute);
}

static void share_event(struct substitute *substitute)
{
    for (const struct substitute *other = substitutes; other; other = other->next)
        if (other->context == substitute->context && other->copied)
            substitute->copied = other->copied;
    if (!substitute->copied)
        CALL(cuEventCreate, as_slot(&substitute->copied), CU_EVENT_DISABLE_TIMING);
}

/* With `making`. */
static struct substitute *substitute_of(const struct cuda_kernel *own,
                                        const struct clc_replacement *replacement,
                                        const struct cuda_context *context)
{
    struct clc_buffer names = {0};
    cuda_list_variables(own->image, &names);
    size_t known = names.size;
    clc_buffer_free(&names);
    struct substitute *substitute = substitutes;
    while (substitute && (substitute->original != own->id || substitute->context != context ||
                          substitute->known != known))
        substitute = substitute->next;
    if (substitute || !(substitute = track_alloc(1, sizeof *substitute)))
        return substitute;
    struct clc_arena arena = {0};
    struct clc_buffer log = {0};
    substitute->original = own->id;
    substitute->image = own->image;
    substitute->context = context;
    substitute->known = known;
    clc_status status;
    RELAXED(status = make(own, replacement, substitute, &arena, &log));
    if (clc_failed(status)) {
        replacement_fail(replacement, own->name, status, clc_buffer_text(&log));
        substitute->function = NULL;
    } else if (substitute->variables.size) {
        share_event(substitute);
    }
    clc_buffer_free(&log);
    clc_arena_free(&arena);
    substitute->next = substitutes;
    substitutes = substitute;
    return substitute;
}

static bool resize(const struct clc_replacement *replacement, const char *name, CUlaunchConfig *how)
{
    unsigned *grid[] = {&how->gridDimX, &how->gridDimY, &how->gridDimZ};
    unsigned *block[] = {&how->blockDimX, &how->blockDimY, &how->blockDimZ};
    uint64_t global[3], local[3];
    for (size_t i = 0; i < 3; i++)
        global[i] = *grid[i] * (local[i] = *block[i]);
    if (!local[0] || !local[1] || !local[2] ||
        !replacement_resize(replacement, name, 3, global, local))
        return false;
    for (size_t i = 0; i < 3; i++) {
        *grid[i] = (unsigned)(global[i] / local[i]);
        *block[i] = (unsigned)local[i];
    }
    return true;
}

static void copy_variables(const struct substitute *substitute, CUstream stream, bool to_substitute)
{
    const struct shared_variable *shared = (const void *)substitute->variables.data;
    for (size_t i = 0; i < substitute->variables.size / sizeof *shared; i++)
        CALL(cuMemcpyDtoDAsync_v2, to_substitute ? shared[i].substitute : shared[i].own,
             to_substitute ? shared[i].own : shared[i].substitute, shared[i].size, as_slot(stream));
}

static void aim(struct api_call *call, const CUlaunchConfig *how, CUfunction function)
{
    *call_slot(call, "f") = as_slot(function);
    if (cuda_number(call) == CLC_API_cuLaunchKernelEx) {
        ARGS(call, cuLaunchKernelEx)->config = how;
        return;
    }
    const unsigned sizes[] = {how->gridDimX,  how->gridDimY,  how->gridDimZ,
                              how->blockDimX, how->blockDimY, how->blockDimZ};
    for (size_t i = 0; i < CLC_COUNT(sizes); i++)
        call_slot(call, "gridDimX")[i] = sizes[i];
}

/* `how` is the substitute's. */
static void launch_in_place(struct api_call *call, const CUlaunchConfig *how, CUstream stream,
                            struct substitute *substitute,
                            const struct clc_replacement *replacement, const char *name,
                            hook *launch)
{
    if (how->sharedMemBytes > substitute->shared_limit &&
        cu.cuFuncSetAttribute(substitute->function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                              (int)how->sharedMemBytes) == 0)
        substitute->shared_limit = how->sharedMemBytes;
    struct api_call changed = *call;
    aim(&changed, how, substitute->function);
    copy_variables(substitute, stream, true);
    if (replacement_launch(&cuda_backend, replacement, name, call, &changed, launch))
        copy_variables(substitute, stream, false);
}

static CUstream stream_named(const struct api_call *call, CUstream stream)
{
    return stream || !cuda_is_twin(call->function) ? stream : CU_STREAM_PER_THREAD;
}

/* All that may write the variables takes turns while they are copied, or stale values would go over
 * what another stream has written. Returns `turn`, or NULL where there is none to take. */
static CUevent take_turn(struct api_call *call, CUstream stream, CUevent turn)
{
    if (!turn || has_turn || !cuda_stream_of(call, stream))
        return NULL;
    pthread_mutex_lock(&copying);
    has_turn = true;
    CALL(cuStreamWaitEvent, as_slot(stream_named(call, stream)), as_slot(turn), 0);
    return turn;
}

static void end_turn(const struct api_call *call, CUstream stream, CUevent turn)
{
    if (!turn)
        return;
    CALL(cuEventRecord, as_slot(turn), as_slot(stream_named(call, stream)));
    has_turn = false;
    pthread_mutex_unlock(&copying);
}

void cuda_transfer_in_turn(struct api_call *call, hook *transfer)
{
    uint64_t target = call_number(call, "dst");
    CUstream stream = call_pointer(call, "hStream");
    CUevent turn = NULL;
    for (const struct substitute *other = substitutes; other; other = other->next) {
        const struct shared_variable *shared = (const void *)other->variables.data;
        for (size_t i = 0; other->copied && i < other->variables.size / sizeof *shared; i++)
            turn = target - shared[i].own < shared[i].size ? other->copied : turn;
    }
    turn = take_turn(call, stream, turn);
    transfer(call);
    end_turn(call, stream, turn);
}

static CUevent turn_of(const struct image *image, const struct cuda_context *context)
{
    for (const struct substitute *other = substitutes; other; other = other->next)
        if (other->image == image && other->context == context && other->copied)
            return other->copied;
    return NULL;
}

void cuda_launch_substitute(struct api_call *call, CUlaunchConfig how, hook *launch)
{
    struct cuda_context *context = cuda_current_context();
    struct cuda_kernel own;
    if (!context || !cuda_kernel_of(call_pointer(call, "f"), context->device, &own)) {
        launch(call);
        return;
    }
    const struct clc_replacement *replacement =
        replacement_for(own.name, own.symbol, own.fingerprint);
    struct substitute *substitute = NULL;
    if (replacement) {
        pthread_mutex_lock(&making);
        substitute = substitute_of(&own, replacement, context);
        pthread_mutex_unlock(&making);
    }
    CUevent turn = take_turn(call, how.hStream, turn_of(own.image, context));
    if (substitute && substitute->function && resize(replacement, own.name, &how))
        launch_in_place(call, &how, stream_named(call, how.hStream), substitute, replacement,
                        own.name, launch);
    else
        launch(call);
    end_turn(call, how.hStream, turn);
}

void cuda_check_substituted(const void *function, const char *name, const char *symbol,
                            uint32_t program)
{
    const struct substitute *substitute = substitutes;
    while (substitute && substitute->function != function)
        substitute = substitute->next;
    const struct clc_replacement *replacement =
        substitute ? NULL : replacement_for(name, symbol, program);
    if (replacement)
        replacement_fail(replacement, name,
                         clc_fail(CLC_UNSUPPORTED, "it is not in a graph's node, which gets it "
                                                   "only from a captured stream"),
                         "");
}
