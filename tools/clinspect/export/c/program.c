/* Writes the kernel's program, and the statements that build it. */
#include "tools/clinspect/export/c/generator.h"

#include <inttypes.h>

/* Also ends the walk through a damaged capture whose links form a circle. */
#define MAX_PROGRAMS 256

/* The whole program is number 0, and goes without one. */
static const char *numbered(struct generator *generator, const char *stem, unsigned number,
                            const char *suffix)
{
    return clc_pool_printf(&generator->pool, "%s%.0u%s", stem, number, suffix);
}

static clc_status save_binary(struct generator *generator, const struct clc_build *build,
                              const char *file)
{
    for (size_t i = 0; i < build->result_count; i++) {
        if (build->result_count == 1 ||
            build->results[i].device == generator->launch.view.launch.device)
            return save_content(generator, file, &build->results[i].binary);
    }
    return clc_fail(CLC_NOT_FOUND, "the capture has no binary of the program for its device");
}

static clc_status generate_load(struct generator *generator, const struct clc_build *build,
                                unsigned number, const char *source, const char *options)
{
    const char *kind = build->origin == CLC_ORIGIN_SOURCE ? "source"
                       : build->origin == CLC_ORIGIN_IL   ? "il"
                                                          : "binary";
    const char *file = numbered(generator, "kernel", number,
                                build->origin == CLC_ORIGIN_SOURCE ? ".cl"
                                : build->origin == CLC_ORIGIN_IL   ? ".spv"
                                                                   : ".bin");
    const char *program = numbered(generator, "program", number, "");
    emit(generator, "    cl_program %s = load_%s(\"%s\");\n", program, kind, file);
    for (size_t i = 0; i < build->constant_count; i++) {
        emit(generator,
             "    CHECK(clSetProgramSpecializationConstant(%s, %" PRIu32
             ", %zu, ((unsigned char[])",
             program, build->constants[i].id, build->constants[i].value.size);
        generate_bytes(generator, build->constants[i].value);
        emit(generator, ")));\n");
    }
    /* A binary that goes into a link is compiled already. */
    if (build->origin != CLC_ORIGIN_BINARY || number == 0)
        emit(generator, "    %s(%s, %s);\n", number ? "compile" : "build", program,
             c_string(generator, options));
    if (build->origin == CLC_ORIGIN_SOURCE)
        return save_text(generator, file, source);
    if (build->origin == CLC_ORIGIN_IL)
        return save_content(generator, file, &build->il);
    return save_binary(generator, build, file);
}

// NOLINTNEXTLINE(misc-no-recursion): MAX_PROGRAMS bounds it.
static clc_status generate_program(struct generator *generator, uint64_t id)
{
    struct standalone *launch = &generator->launch;
    unsigned number = generator->programs++;
    if (number == MAX_PROGRAMS)
        return clc_fail(CLC_UNSUPPORTED, "the program is linked from over %d parts", MAX_PROGRAMS);
    struct clc_build build;
    CLC_TRY(clc_reader_find(launch->reader, CLC_RECORD_BUILD, id, &launch->arena, &build));
    generator->uses_programs |= build.origin != CLC_ORIGIN_SOURCE;
    if (build.origin == CLC_ORIGIN_BUILT_IN)
        return standalone_refuse(launch, "its kernel is built into the device");
    const char *source, *options;
    CLC_TRY(standalone_source(launch, &build, &source, &options));
    if (build.origin != CLC_ORIGIN_LINK)
        return generate_load(generator, &build, number, source, options);

    unsigned *inputs = clc_arena_array(&launch->arena, build.input_count + 1, sizeof *inputs);
    if (!inputs)
        return clc_no_memory();
    for (size_t i = 0; i < build.input_count; i++) {
        inputs[i] = generator->programs;
        CLC_TRY(generate_program(generator, build.inputs[i]));
    }
    emit(generator, "    cl_program %s = link_programs((cl_program[]){",
         numbered(generator, "program", number, ""));
    for (size_t i = 0; i < build.input_count; i++)
        emit(generator, "%sprogram%u", i ? ", " : "", inputs[i]);
    emit(generator, "}, %zu, %s);\n", build.input_count, c_string(generator, options));
    return clc_ok();
}

clc_status generate_kernel(struct generator *generator)
{
    const struct clc_kernel *kernel = &generator->launch.view.kernel;
    CLC_TRY(generate_program(generator, kernel->build));
    emit(generator, "    cl_kernel kernel = create_kernel(program, %s);\n",
         c_string(generator, kernel->name));
    return clc_ok();
}
