/* The variables of a module, which each of its launches reaches. */
#include "capture/backends/cuda/image.h"
#include "capture/backends/cuda/module_state.h"
#include "format/api/symbols.h"

void module_add_variable(struct image *image, const char *name)
{
    image_add_name(&image->variables, (struct clc_bytes){(const uint8_t *)name, strlen(name)});
}

void module_forget_variables(struct image *image)
{
    for (size_t at = 0; at < image->found.size; at += sizeof(struct allocation *))
        object_drop(as_pointer(word_at(image->found.data, at)));
    clc_buffer_free(&image->found);
    image->found_for = NULL;
}

/* Held, or NULL. A library tells of its managed variables apart. */
struct allocation *cuda_variable_of(const struct image *image, const char *name)
{
    CUdeviceptr address;
    size_t size;
    bool found = image->is_library
                     ? cu.cuLibraryGetGlobal(&address, &size, image->loaded, name) == 0 ||
                           cu.cuLibraryGetManaged(&address, &size, image->loaded, name) == 0
                     : cu.cuModuleGetGlobal_v2(&address, &size, image->loaded, name) == 0;
    return found ? cuda_variable(image->call, name, address, size) : NULL;
}

/* Only through this address can the host change a variable, even a constant one. */
void cuda_hook_variable(struct api_call *call)
{
    const struct cuModuleGetGlobal_v2_args *asked = ARGS(call, cuModuleGetGlobal_v2);
    call_forward(call);
    struct image *image = call->status == CUDA_SUCCESS ? module_image_of(asked->module) : NULL;
    if (!image)
        return;
    pthread_mutex_lock(&module_lock);
    module_add_variable(image, asked->name);
    pthread_mutex_unlock(&module_lock);
    object_drop(cuda_variable_of(image, asked->name));
}

/* With the lock, which it lets go while it asks the driver. */
static void find_variables(struct image *image, const struct cuda_context *context)
{
    struct clc_buffer names = {0}, found = {0};
    clc_buffer_append(&names, image->variables.data, image->variables.size);
    pthread_mutex_unlock(&module_lock);
    CLC_FOR_NAMES(name, &names)
    {
        struct allocation *variable = cuda_variable_of(image, name);
        clc_buffer_append(&found, (const void *)&variable, sizeof(struct allocation *));
    }
    recorder_fail(clc_buffer_status(names.failed ? &names : &found));
    pthread_mutex_lock(&module_lock);
    module_forget_variables(image);
    image->found = found;
    image->found_names = names.size;
    image->found_for = context;
    clc_buffer_free(&names);
}

void cuda_list_variables(struct image *image, struct clc_buffer *names)
{
    pthread_mutex_lock(&module_lock);
    if (image)
        clc_buffer_append(names, image->variables.data, image->variables.size);
    pthread_mutex_unlock(&module_lock);
}

void cuda_reach_variables(struct launch *launch, struct image *image)
{
    const struct cuda_context *context = ((const struct stream *)launch->queue)->context;
    if (!image)
        return;
    pthread_mutex_lock(&module_lock);
    if (image->variables.size &&
        (image->found_for != context || image->found_names != image->variables.size))
        find_variables(image, context);
    for (size_t at = 0; at < image->found.size; at += sizeof(struct allocation *)) {
        struct allocation *variable = as_pointer(word_at(image->found.data, at));
        if (!variable)
            launch->record.caveat = "its module has a variable that the driver does not find";
        launch_reach(launch, object_hold(variable));
    }
    pthread_mutex_unlock(&module_lock);
}
