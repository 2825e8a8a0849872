/* Writes the statements that run a CUDA launch on the driver alone, and check it. */
#include "base/sort.h"
#include "format/api/cuda/code.h"
#include "tools/clinspect/export/c/generator.h"

#include <elf.h>
#include <inttypes.h>

/* The driver follows a wish for addresses in whole runs, and maps memory in granules. */
#define RUN ((uint64_t)32 << 20)
#define GRANULE ((uint64_t)2 << 20)

static bool is_variable(const struct clc_allocation *allocation)
{
    return allocation->symbol && *allocation->symbol;
}

/* Calls `function` for each stretch of whole units that holds memory. */
static clc_status generate_cover(struct generator *generator, const char *function, uint64_t unit)
{
    const struct clc_launch_view *view = &generator->launch.view;
    struct clc_buffer list = {0}, cover = {0};
    for (size_t i = 0; i < view->memory_count; i++) {
        const struct clc_allocation *allocation = &view->memory[i].allocation;
        uint64_t first = allocation->address / unit * unit;
        uint64_t end = (allocation->address + allocation->size + unit - 1) / unit * unit;
        clc_buffer_append(&list, &(struct clc_span){first, end - first}, sizeof(struct clc_span));
    }
    clc_sort(&list, sizeof(struct clc_span), clc_by_first_number);
    for (size_t i = 0; i < clc_span_count(&list); i++)
        clc_spans_add(&cover, clc_spans(&list)[i].offset, clc_spans(&list)[i].size);
    for (size_t i = 0; i < clc_span_count(&cover); i++)
        emit(generator, "    %s(0x%" PRIx64 ", (uint64_t)%" PRIu64 " << 20);\n", function,
             clc_spans(&cover)[i].offset, clc_spans(&cover)[i].size >> 20);
    clc_status status = clc_buffer_status(list.failed ? &list : &cover);
    clc_buffer_free(&list);
    clc_buffer_free(&cover);
    return status;
}

static void generate_table(struct generator *generator)
{
    const struct clc_launch_view *view = &generator->launch.view;
    if (!view->memory_count)
        return;
    emit(generator, "    const uint64_t memory[][2] = { /* address, size */\n");
    for (size_t i = 0; i < view->memory_count; i++)
        emit(generator, "        {0x%" PRIx64 ", %" PRIu64 "},\n",
             view->memory[i].allocation.address, view->memory[i].allocation.size);
    emit(generator, "    };\n");
}

static clc_status generate_module(struct generator *generator, const struct clc_build *build)
{
    struct standalone *launch = &generator->launch;
    if (!build->result_count || !build->results[0].binary.size)
        return standalone_refuse(launch,
                                 "it has no PTX or cubin, and the driver compiles no source");
    const struct clc_content *image = &build->results[0].binary;
    uint8_t magic[SELFMAG] = {0};
    if (image->size >= sizeof magic)
        CLC_TRY(clc_reader_content(launch->reader, image, 0, sizeof magic, magic));
    const char *file = memcmp(magic, ELFMAG, sizeof magic) == 0             ? "module.cubin"
                       : memcmp(magic, CLC_FATBIN_MAGIC, sizeof magic) == 0 ? "module.fatbin"
                                                                            : "module.ptx";
    const struct clc_kernel *kernel = &launch->view.kernel;
    emit(generator, "    void *kernel = load_kernel(\"%s\", %s);\n\n", file,
         c_string(generator, *kernel->symbol ? kernel->symbol : kernel->name));
    return save_content(generator, file, image);
}

static void generate_limit(struct generator *generator, const char *name, uint64_t size)
{
    if (size)
        emit(generator, "    CHECK(cuCtxSetLimit(LIMIT_%s, %" PRIu64 "));\n", name, size);
}

/* All variables are found first, since any memory may point to them. */
static clc_status generate_contents(struct generator *generator, const struct clc_build *build)
{
    const struct clc_launch_view *view = &generator->launch.view;
    const char **files =
        (const char **)clc_pool_new(&generator->pool, view->memory_count + 1, sizeof *files);
    CLC_TRY(clc_pool_status(&generator->pool));
    CLC_TRY(generate_cover(generator, "map", GRANULE));
    for (size_t i = 0; i < view->memory_count; i++) {
        const struct clc_allocation *allocation = &view->memory[i].allocation;
        CLC_TRY(save_input(generator, i, &files[i]));
        if (is_variable(allocation) && allocation->call == build->call)
            emit(generator, "    find_variable(memory[%zu][0], %s, \"%s\", memory, %zu);\n", i,
                 c_string(generator, allocation->symbol), files[i], view->memory_count);
    }
    for (size_t i = 0; i < view->memory_count; i++)
        emit(generator, "    load_memory(memory[%zu][0], \"%s\");\n", i, files[i]);
    return clc_ok();
}

static void generate_value(struct generator *generator, size_t index, struct clc_bytes value)
{
    struct clc_type type;
    standalone_type(&generator->launch, index, &type);
    const struct clc_member *member = &type.members[0];
    const struct clc_scalar_info *info = clc_scalar_info(member->scalar);
    if (!has_literal(generator, &type, value) || member->count > 1) {
        emit(generator, "    unsigned char value%zu[] = ", index);
        generate_bytes(generator, value);
        return;
    }
    if (info->class == CLC_CLASS_FLOAT)
        emit(generator, "    %s value%zu = ", info->name, index);
    else
        emit(generator, "    %sint%zu_t value%zu = ", *info->name == 'u' ? "u" : "", value.size * 8,
             index);
    generate_numbers(generator, member, value);
}

static clc_status generate_values(struct generator *generator)
{
    const struct clc_launch_view *view = &generator->launch.view;
    for (size_t i = 0; i < view->launch.argument_count; i++) {
        const struct clc_argument *argument = &view->launch.arguments[i];
        const struct clc_launch_memory *memory = clc_launch_memory(view, argument->allocation);
        emit(generator, "%s", i ? "" : "\n");
        if (argument->kind == CLC_ARGUMENT_VALUE)
            generate_value(generator, i, argument->value);
        else if (argument->kind == CLC_ARGUMENT_NULL)
            emit(generator, "    uint64_t value%zu = 0", i);
        else if (memory)
            emit(generator, "    uint64_t value%zu = memory[%td][0] + %" PRIu64, i,
                 memory - view->memory, argument->offset);
        else
            return clc_fail(CLC_UNSUPPORTED, "the capture does not say what argument %zu was", i);
        emit(generator, "; /* ");
        standalone_declaration(&generator->launch, i, &generator->body);
        emit(generator, " */\n");
    }
    emit(generator, "    void *arguments[] = {");
    for (size_t i = 0; i < view->launch.argument_count; i++)
        emit(generator, "ARG(value%zu),%s", i, i % 6 == 5 ? "\n        " : " ");
    emit(generator, "NULL};\n\n");
    return clc_ok();
}

static void generate_sizes(struct generator *generator, const char *start, const uint64_t sizes[3])
{
    emit(generator, "    %s, %" PRIu64 ", %" PRIu64 ", %" PRIu64 ");\n", start, sizes[0], sizes[1],
         sizes[2]);
}

static void generate_attribute(struct generator *generator, const char *name, uint64_t value)
{
    emit(generator, "    CHECK(cuFuncSetAttribute(kernel, FUNCTION_%s, %" PRIu64 "));\n", name,
         value);
}

static void generate_launch(struct generator *generator)
{
    const struct clc_launch *launch = &generator->launch.view.launch;
    uint64_t grid[3] = {1, 1, 1}, block[3] = {1, 1, 1};
    for (size_t i = 0; i < launch->dimensions && launch->local[i]; i++) {
        block[i] = launch->local[i];
        grid[i] = launch->global[i] / block[i];
    }
    generate_sizes(generator, "set_sizes(shape.grid", grid);
    generate_sizes(generator, "set_sizes(shape.block", block);
    if (launch->shared_memory) {
        emit(generator, "    shape.shared_bytes = %" PRIu64 ";\n", launch->shared_memory);
        generate_attribute(generator, "DYNAMIC_SHARED_BYTES", launch->shared_memory);
    }
    if (launch->carveout)
        generate_attribute(generator, "SHARED_CARVEOUT", launch->carveout - 1);
    if (launch->cluster[0]) {
        emit(generator, "    cuFuncSetAttribute(kernel, FUNCTION_LARGE_CLUSTERS, 1);\n");
        generate_sizes(generator, "add_attribute(LAUNCH_CLUSTER", launch->cluster);
    }
    if (launch->cooperative)
        emit(generator, "    add_attribute(LAUNCH_COOPERATIVE, 1, 0, 0);\n");
    emit(generator, "    CHECK(cuLaunchKernelEx(&shape, kernel, arguments, NULL));\n"
                    "    CHECK(cuCtxSynchronize());\n\n");
}

static clc_status generate_check(struct generator *generator, size_t index)
{
    const struct clc_launch_view *view = &generator->launch.view;
    const struct clc_allocation *allocation = &view->memory[index].allocation;
    const char *file, *rest = "";
    CLC_TRY(save_output(generator, index, &file));
    emit(generator, "    read_back(memory[%zu], \"%s\");\n", index, file);
    for (size_t i = 0; i < view->operand_count; i++) {
        struct clc_launch_operand operand = clc_operand(view, i);
        if (operand.memory != &view->memory[index] ||
            clc_operand_at(view, allocation->id, operand.typed.offset) != (int)i)
            continue;
        struct clc_type type;
        standalone_type(&generator->launch, i, &type);
        const struct clc_member *member = &type.members[0];
        bool plain = type.member_count == 1 && operand.typed.offset % member->size == 0;
        emit(generator,
             "    differing += check_array(%" PRIu64 ", %" PRIu64 ", %s, \"argument %s\");\n",
             operand.typed.offset, operand.typed.size - operand.typed.size % member->size,
             c_elements(plain ? member->scalar : CLC_SCALAR_BYTE), operand.id);
        rest = "the rest of ";
    }
    emit(generator, "    differing += check_rest(memory[%zu], %s);\n", index,
         c_string(generator, is_variable(allocation) ? clc_message("%s%s", rest, allocation->symbol)
                                                     : clc_message("%smemory%zu", rest, index)));
    return clc_ok();
}

clc_status generate_cuda(struct generator *generator, const struct clc_device *device)
{
    struct standalone *launch = &generator->launch;
    const struct clc_launch_view *view = &launch->view;
    struct clc_build build;
    CLC_TRY(clc_reader_find(launch->reader, CLC_RECORD_BUILD, view->kernel.build, &launch->arena,
                            &build));
    generate_table(generator);
    emit(generator, "    start_driver(argc, argv);\n");
    CLC_TRY(generate_cover(generator, "reserve", RUN));
    emit(generator, "    open_device(%s, argc, argv);\n", c_string(generator, device->name));
    generate_limit(generator, "STACK", view->launch.stack_size);
    generate_limit(generator, "HEAP", view->launch.heap_size);
    generate_limit(generator, "PRINTF", view->launch.print_buffer_size);
    CLC_TRY(generate_module(generator, &build));
    CLC_TRY(generate_contents(generator, &build));
    CLC_TRY(generate_values(generator));
    generate_launch(generator);
    const char *doubt = view->caveat;
    for (size_t i = 0; !doubt && !view->launch.label_count && i < view->memory_count; i++)
        if (view->memory[i].before.blank_count)
            doubt = "zeros stand for what the launch seemed not to need; --verbatim keeps that";
    if (doubt)
        emit(generator, "    doubt = %s;\n", c_string(generator, doubt));
    for (size_t i = 0, count = has_all_outputs(view) ? view->memory_count : 0; i < count; i++)
        CLC_TRY(generate_check(generator, i));
    return clc_ok();
}
