#include "analysis/timeline/program.h"

#include <string.h>

enum {
    MOST_UNITS = 1024
};

const char cached_binary_advice[] =
    "To get the source, capture again with the app's kernel cache off or empty: "
    "OPENCV_OPENCL_CACHE_ENABLE=0 for OpenCV, SYCL_CACHE_PERSISTENT=0 for SYCL, and for PyOpenCL "
    "PYOPENCL_NO_CACHE=1, which clcapture sets.";

static clc_status add_unit(struct program *program, uint64_t build)
{
    for (size_t i = 0; i < program->unit_count; i++)
        if (program->units[i].build.id == build)
            return clc_ok();
    if (program->unit_count == MOST_UNITS)
        return clc_fail(CLC_UNSUPPORTED, "the program links over %d others", MOST_UNITS);
    return clc_reader_find(program->reader, CLC_RECORD_BUILD, build, &program->arena,
                           &program->units[program->unit_count++].build);
}

static clc_status keep_sources(struct program *program, const char *kernel)
{
    uint32_t origin = program->units[program->unit_count - 1].build.origin;
    size_t kept = 0;
    for (size_t i = 0; i < program->unit_count; i++) {
        struct program_unit unit = program->units[i];
        if (unit.build.origin != CLC_ORIGIN_SOURCE && !unit.build.source.size)
            continue;
        CLC_TRY(
            clc_reader_text(program->reader, &unit.build.source, &program->arena, &unit.source));
        program->units[kept++] = unit;
    }
    program->unit_count = kept;
    if (kept)
        return clc_ok();
    if (origin == CLC_ORIGIN_BINARY)
        return clc_fail(CLC_NOT_FOUND,
                        "'%s' has no source: the app loaded its program as a binary. %s", kernel,
                        cached_binary_advice);
    return clc_fail(CLC_NOT_FOUND, "'%s' has no source: %s", kernel,
                    origin == CLC_ORIGIN_IL ? "the app gave its program as IL, such as SPIR-V"
                                            : "it is built into the device");
}

clc_status program_load_builds(struct program *program, uint64_t build)
{
    program->units = clc_arena_array(&program->arena, MOST_UNITS, sizeof *program->units);
    if (!program->units)
        return clc_no_memory();
    CLC_TRY(add_unit(program, build));
    for (size_t i = 0; i < program->unit_count; i++)
        for (size_t j = 0; j < program->units[i].build.input_count; j++)
            CLC_TRY(add_unit(program, program->units[i].build.inputs[j]));
    return clc_ok();
}

clc_status program_load(struct program *program, uint64_t build, const char *kernel)
{
    if (build == 0)
        return clc_fail(CLC_NOT_FOUND, "the capture holds no program for '%s'", kernel);
    CLC_TRY(program_load_builds(program, build));
    return keep_sources(program, kernel);
}

bool program_include_repeats(const struct clc_build *build, size_t index)
{
    const struct clc_include *include = &build->includes[index];
    for (const struct clc_include *earlier = build->includes; earlier < include; earlier++)
        if (clc_hash_equal(earlier->text.hash, include->text.hash) &&
            strcmp(basename(earlier->name), basename(include->name)) == 0)
            return true;
    return false;
}

void program_free(struct program *program)
{
    clc_arena_free(&program->arena);
}
