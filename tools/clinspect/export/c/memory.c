/* Writes each allocation's data, and the statements that load it and check it. */
#include "analysis/share/memory.h"
#include "tools/clinspect/export/c/generator.h"

#include <CL/cl.h>
#include <inttypes.h>

#define MAX_ALIGNMENT 4096

static bool is_shared(const struct clc_allocation *allocation)
{
    return allocation->kind != CLC_ALLOCATION_BUFFER && allocation->kind != CLC_ALLOCATION_IMAGE;
}

static const char *access_of(uint64_t flags)
{
    return flags & CL_MEM_READ_ONLY    ? "CL_MEM_READ_ONLY"
           : flags & CL_MEM_WRITE_ONLY ? "CL_MEM_WRITE_ONLY"
                                       : "CL_MEM_READ_WRITE";
}

static const char *name_file(struct generator *generator, size_t index, bool after)
{
    return clc_pool_printf(&generator->pool, "memory%zu-%s.bin", index, after ? "after" : "before");
}

clc_status save_input(struct generator *generator, size_t index, const char **file)
{
    *file = name_file(generator, index, false);
    return save_content(generator, *file, &generator->launch.view.memory[index].before.content);
}

clc_status save_output(struct generator *generator, size_t index, const char **file)
{
    const struct clc_launch_memory *memory = &generator->launch.view.memory[index];
    const struct clc_version *before = &memory->before;
    bool changed = !clc_content_equal(&memory->after, &before->content);
    emit(generator, "%s", generator->checks++ ? "" : "    int differing = 0;\n");
    /* A write to the zeros that stand for a pool's other arrays is a difference. */
    bool in_pool = clc_launch_uses_pools(&generator->launch.view.launch);
    for (size_t i = 0; i < before->blank_count; i++)
        if (in_pool ? before->blanks[i].content.root.hash.low : before->blanks[i].content.size)
            emit(generator, "    pass_over(%" PRIu64 ", %" PRIu64 ", 1, 0);\n",
                 before->blanks[i].offset, before->blanks[i].size);
    *file = name_file(generator, index, changed);
    return changed ? save_content(generator, *file, &memory->after) : clc_ok();
}

bool has_all_outputs(const struct clc_launch_view *view)
{
    for (size_t i = 0; i < view->memory_count; i++) {
        const struct clc_launch_memory *memory = &view->memory[i];
        if (!clc_content_stored(&memory->after) &&
            !clc_content_equal(&memory->after, &memory->before.content))
            return false;
    }
    return true;
}

const char *c_elements(enum clc_scalar scalar)
{
    return scalar == CLC_SCALAR_FLOAT    ? "FLOATS"
           : scalar == CLC_SCALAR_DOUBLE ? "DOUBLES"
                                         : "BYTES";
}

static void generate_size(struct generator *generator, const char *member, uint64_t value,
                          bool used)
{
    if (used)
        emit(generator, ", .image_%s = %" PRIu64, member, value);
}

static bool has_rows(const struct clc_image *image)
{
    return image->type == CL_MEM_OBJECT_IMAGE2D || image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
           image->type == CL_MEM_OBJECT_IMAGE3D;
}

void generate_image(struct generator *generator, const struct clc_image *image, uint64_t flags,
                    const char *file, const char *parent)
{
    generator->uses_images = true;
    emit(generator, file ? "load_image(\"%s\", " : "load_image(%s, ", file ? file : "NULL");
    emit(generator,
         "%s,\n        (cl_image_format){%s, %s},\n        (cl_image_desc){.image_type = %s",
         access_of(flags), c_constant(generator, "cl_channel_order", image->channel_order),
         c_constant(generator, "cl_channel_type", image->channel_type),
         c_constant(generator, "cl_mem_object_type", image->type));
    generate_size(generator, "width", image->width, true);
    generate_size(generator, "height", image->height, has_rows(image));
    generate_size(generator, "depth", image->depth, image->type == CL_MEM_OBJECT_IMAGE3D);
    generate_size(generator, "array_size", image->layers,
                  image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ||
                      image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY);
    generate_size(generator, "row_pitch", image->row_pitch,
                  parent && has_rows(image) &&
                      image->row_pitch != image->width * image->pixel_size);
    if (parent)
        emit(generator, ", .buffer = %s", parent);
    emit(generator, "})");
}

static void generate_allocation(struct generator *generator, size_t index, const char *file)
{
    const struct clc_allocation *allocation = &generator->launch.view.memory[index].allocation;
    if (is_shared(allocation)) {
        uint64_t flags = allocation->kind == CLC_ALLOCATION_SVM ? allocation->flags : 0;
        generator->uses_svm = true;
        emit(generator,
             "    char *memory%zu = allocate_svm(%" PRIu64 ", %s%s, %" PRIu64 ", 0x%" PRIx64
             "u);\n",
             index, allocation->size, access_of(flags),
             flags & CL_MEM_SVM_ATOMICS ? " | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS"
             : flags & CL_MEM_SVM_FINE_GRAIN_BUFFER ? " | CL_MEM_SVM_FINE_GRAIN_BUFFER"
                                                    : "",
             allocation->alignment, allocation->address);
        return;
    }
    emit(generator, "    cl_mem memory%zu = ", index);
    if (allocation->kind == CLC_ALLOCATION_IMAGE)
        generate_image(generator, &allocation->image, allocation->flags, file, NULL);
    else if (allocation->flags & CL_MEM_USE_HOST_PTR && allocation->alignment)
        emit(generator, "load_host_array(\"%s\", %s, %" PRIu64 ")", file,
             access_of(allocation->flags),
             allocation->alignment < MAX_ALIGNMENT ? allocation->alignment : MAX_ALIGNMENT);
    else
        emit(generator, "load_buffer(\"%s\", %s)", file, access_of(allocation->flags));
    emit(generator, ";\n");
}

clc_status generate_memory(struct generator *generator)
{
    const struct clc_launch_view *view = &generator->launch.view;
    const char *file;
    emit(generator, "%s", view->memory_count ? "\n" : "");
    for (size_t i = 0; i < view->memory_count; i++) {
        CLC_TRY(save_input(generator, i, &file));
        generate_allocation(generator, i, file);
    }
    for (size_t i = 0; i < view->memory_count; i++) {
        file = name_file(generator, i, false);
        if (is_shared(&view->memory[i].allocation))
            emit(generator, "    load_svm(memory%zu, \"%s\");\n", i, file);
    }
    if (generator->uses_svm && view->launch.indirect_count)
        emit(generator, "    declare_svm(kernel);\n");
    return clc_ok();
}

/* Appends the arguments that see an allocation, and says what its elements are if they agree. */
static const char *describe_users(struct generator *generator,
                                  const struct clc_allocation *allocation, struct clc_buffer *names)
{
    const struct clc_launch_view *view = &generator->launch.view;
    enum clc_scalar scalar = CLC_SCALAR_BYTE;
    for (size_t i = 0; i < view->launch.argument_count; i++) {
        if (view->launch.arguments[i].allocation != allocation->id)
            continue;
        struct clc_type type;
        standalone_type(&generator->launch, i, &type);
        bool plain = type.member_count == 1 && allocation->size % type.members[0].size == 0;
        bool agrees = !names->size || scalar == type.members[0].scalar;
        scalar = plain && agrees ? type.members[0].scalar : CLC_SCALAR_BYTE;
        const char *name = clc_launch_parameter(view, i)->name;
        clc_buffer_printf(names, "%s", names->size ? ", " : "");
        if (*name)
            clc_buffer_printf(names, "%s", name);
        else
            clc_buffer_printf(names, "argument %zu", i);
    }
    return c_elements(scalar);
}

/* A compiler may store anything there. */
static void pass_over_padding(struct generator *generator, size_t index)
{
    struct standalone *launch = &generator->launch;
    const struct clc_argument *argument = &launch->view.launch.arguments[index];
    struct clc_type type;
    standalone_type(launch, index, &type);
    if (argument->image ||
        !clc_padding_is_idle(&launch->types, launch->reader, &launch->view, &type))
        return;
    uint8_t used[CLC_MAX_ITEM_SIZE];
    clc_zero_padding(&type, 0, memset(used, 1, type.size), type.size);
    for (size_t at = 0, end; at < type.size; at = end + 1) {
        for (end = at; end < type.size && !used[end];)
            end++;
        if (end > at)
            emit(generator, "    pass_over(%" PRIu64 ", %zu, %" PRIu64 ", %zu);\n",
                 argument->offset + at, end - at, argument->size / type.size, (size_t)type.size);
    }
}

static void generate_check(struct generator *generator, size_t index, const char *file)
{
    const struct clc_allocation *allocation = &generator->launch.view.memory[index].allocation;
    const struct clc_image *image = &allocation->image;
    for (size_t i = 0; i < generator->launch.view.launch.argument_count; i++)
        if (generator->launch.view.launch.arguments[i].allocation == allocation->id)
            pass_over_padding(generator, i);
    emit(generator, "    differing += ");
    if (is_shared(allocation))
        emit(generator, "check_svm(memory%zu, %" PRIu64, index, allocation->size);
    else if (allocation->kind == CLC_ALLOCATION_IMAGE)
        emit(generator, "check_image(memory%zu, (size_t[]){%" PRIu64 ", %" PRIu64 ", %" PRIu64 "}",
             index, image->width, has_rows(image) ? image->height : image->layers,
             has_rows(image) ? image->depth * image->layers : 1);
    else
        emit(generator, "check_buffer(memory%zu", index);
    struct clc_buffer names = {0};
    const char *elements = describe_users(generator, allocation, &names);
    if (!names.size)
        clc_buffer_printf(&names, "memory%zu", index);
    emit(generator, ", %s, \"%s\", %s);\n", elements, file,
         c_string(generator, clc_buffer_text(&names)));
    clc_buffer_free(&names);
}

clc_status generate_checks(struct generator *generator)
{
    const struct clc_launch_view *view = &generator->launch.view;
    if (!has_all_outputs(view))
        return clc_ok();
    if (clc_kernel_habits(&generator->launch.types, generator->launch.reader, view) &
        CLC_READS_ADDRESSES)
        emit(generator, "    doubt = \"the kernel makes numbers of addresses, "
                        "which change from run to run\";\n");
    for (size_t i = 0; i < view->memory_count; i++) {
        const char *file;
        CLC_TRY(save_output(generator, i, &file));
        generate_check(generator, i, file);
    }
    return clc_ok();
}
