/* Writes the statements that set the kernel's arguments. */
#include "tools/clinspect/export/c/generator.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define VARIABLE_NAME 40

bool has_literal(const struct generator *generator, const struct clc_type *type,
                 struct clc_bytes value)
{
    const struct clc_member *member = &type->members[0];
    enum clc_scalar_class class = clc_scalar_info(member->scalar)->class;
    if (type->size != value.size || member->name[0] || clc_scalar_is_small_float(member->scalar) ||
        class == CLC_CLASS_OPAQUE ||
        (generator->uses_svm && class == CLC_CLASS_INTEGER && member->size == sizeof(uint64_t)))
        return false;
    for (uint32_t lane = 0; lane < member->count; lane++) {
        uint64_t bits = clc_member_bits(member, value.data, lane);
        if (!isfinite(clc_member_number(member, bits)) || bits == (uint64_t)INT64_MIN)
            return false;
    }
    return true;
}

void generate_numbers(struct generator *generator, const struct clc_member *member,
                      struct clc_bytes value)
{
    const struct clc_scalar_info *info = clc_scalar_info(member->scalar);
    for (uint32_t lane = 0; lane < member->count; lane++) {
        char text[CLC_SCALAR_TEXT];
        clc_member_format(member, clc_member_bits(member, value.data, lane), text);
        emit(generator, "%s%s%s%s", lane ? ", " : "", text,
             info->class == CLC_CLASS_FLOAT && !strpbrk(text, ".e") ? ".0" : "",
             member->scalar == CLC_SCALAR_FLOAT   ? "f"
             : member->scalar == CLC_SCALAR_ULONG ? "u"
                                                  : "");
    }
}

static void generate_literal(struct generator *generator, size_t index, const struct clc_type *type,
                             struct clc_bytes value)
{
    const struct clc_member *member = &type->members[0];
    bool vector = member->count > 1;
    emit(generator, "    SET_ARG(kernel, %zu, cl_%s%.0u, %s", index,
         clc_scalar_info(member->scalar)->name, vector ? member->count : 0, vector ? "{{" : "");
    generate_numbers(generator, member, value);
    emit(generator, "%s);", vector ? "}}" : "");
}

static void generate_value(struct generator *generator, size_t index, struct clc_bytes value)
{
    struct clc_type type;
    standalone_type(&generator->launch, index, &type);
    if (has_literal(generator, &type, value)) {
        generate_literal(generator, index, &type, value);
        return;
    }
    emit(generator, "    unsigned char value%zu[] = ", index);
    generate_bytes(generator, value);
    emit(generator, ";\n");
    if (generator->uses_svm)
        emit(generator, "    translate(value%zu, sizeof value%zu, 0);\n", index, index);
    emit(generator, "    CHECK(clSetKernelArg(kernel, %zu, sizeof value%zu, value%zu));", index,
         index, index);
}

/* The first argument that was this same handle. */
static size_t first_use(const struct clc_launch *launch, size_t index)
{
    const struct clc_argument *argument = &launch->arguments[index];
    for (size_t i = 0; argument->object && i < index; i++) {
        const struct clc_argument *other = &launch->arguments[i];
        if (other->object == argument->object && other->kind == argument->kind)
            return i;
    }
    return index;
}

/* Declares the part of an allocation, and the image over it, that an argument is. */
static void generate_object(struct generator *generator, size_t index,
                            const struct clc_launch_memory *memory)
{
    const struct clc_launch_view *view = &generator->launch.view;
    const struct clc_argument *argument = &view->launch.arguments[index];
    const struct clc_allocation *allocation = &memory->allocation;
    size_t first = first_use(&view->launch, index);
    size_t number = (size_t)(memory - view->memory);
    bool is_image = allocation->kind == CLC_ALLOCATION_IMAGE;
    char name[VARIABLE_NAME];
    snprintf(name, sizeof name, "memory%zu", number);

    bool is_buffer = allocation->kind == CLC_ALLOCATION_BUFFER;
    /* An image may leave the end of its buffer unused, and PoCL makes none over a sub-buffer. */
    uint64_t size = argument->image ? allocation->size - argument->offset : argument->size;
    if (!is_image && (!is_buffer || size != allocation->size)) {
        snprintf(name, sizeof name, "part%zu", first);
        if (first == index)
            emit(generator, "    cl_mem %s = %s(memory%zu%s %" PRIu64 ", %" PRIu64 ");\n", name,
                 is_buffer ? "sub_buffer" : "buffer_over_svm", number, is_buffer ? "," : " +",
                 argument->offset, size);
    }
    if (argument->image &&
        (!is_image || argument->image->channel_order != allocation->image.channel_order)) {
        if (first == index) {
            emit(generator, "    cl_mem image%zu = ", index);
            generate_image(generator, argument->image, argument->flags, NULL, name);
            emit(generator, ";\n");
        }
        snprintf(name, sizeof name, "image%zu", first);
    }
    emit(generator, "    SET_ARG(kernel, %zu, cl_mem, %s);", index, name);
}

static void generate_sampler(struct generator *generator, size_t index,
                             const struct clc_sampler *sampler)
{
    generator->uses_images = true;
    emit(generator,
         "    cl_sampler sampler%zu = create_sampler(%s, %s, %s);\n"
         "    SET_ARG(kernel, %zu, cl_sampler, sampler%zu);",
         index, sampler->normalized ? "CL_TRUE" : "CL_FALSE",
         c_constant(generator, "cl_addressing_mode", sampler->addressing),
         c_constant(generator, "cl_filter_mode", sampler->filter), index, index);
}

static clc_status generate_argument(struct generator *generator, size_t index)
{
    const struct clc_launch_view *view = &generator->launch.view;
    const struct clc_argument *argument = &view->launch.arguments[index];
    const struct clc_launch_memory *memory = clc_launch_memory(view, argument->allocation);
    if (argument->kind == CLC_ARGUMENT_VALUE)
        generate_value(generator, index, argument->value);
    else if (argument->kind == CLC_ARGUMENT_LOCAL)
        emit(generator, "    CHECK(clSetKernelArg(kernel, %zu, %" PRIu64 ", NULL));", index,
             argument->size);
    else if (argument->kind == CLC_ARGUMENT_NULL)
        emit(generator, "    SET_ARG(kernel, %zu, cl_mem, NULL);", index);
    else if (argument->kind == CLC_ARGUMENT_POINTER && memory)
        emit(generator,
             "    CHECK(clSetKernelArgSVMPointer(kernel, %zu, memory%td + %" PRIu64 "));", index,
             memory - view->memory, argument->offset);
    else if (memory)
        generate_object(generator, index, memory);
    else if (argument->sampler)
        generate_sampler(generator, index, argument->sampler);
    else
        return clc_fail(CLC_UNSUPPORTED, "the capture does not say what argument %zu was", index);
    emit(generator, " /* ");
    standalone_declaration(&generator->launch, index, &generator->body);
    emit(generator, " */\n");
    return clc_ok();
}

clc_status generate_arguments(struct generator *generator)
{
    size_t count = generator->launch.view.launch.argument_count;
    emit(generator, "%s", count ? "\n" : "");
    for (size_t i = 0; i < count; i++)
        CLC_TRY(generate_argument(generator, i));
    return clc_ok();
}
