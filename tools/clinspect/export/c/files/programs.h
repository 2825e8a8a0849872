/* Helpers for programs that are not built from one source. */
#ifndef PROGRAMS_H
#define PROGRAMS_H

#include "support.h"

static inline cl_program load_binary(const char *file)
{
    size_t size;
    unsigned char *data = read_file(file, &size);
    cl_int error;
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &size,
                                                   (const unsigned char **)&data, NULL, &error);
    check(error, "clCreateProgramWithBinary");
    free(data);
    return program;
}

static inline cl_program load_il(const char *file)
{
    size_t size;
    void *data = read_file(file, &size);
    cl_int error;
    cl_program program = clCreateProgramWithIL(context, data, size, &error);
    check(error, "clCreateProgramWithIL");
    free(data);
    return program;
}

static inline void compile(cl_program program, const char *options)
{
    check_build(program, clCompileProgram(program, 1, &device, options, 0, NULL, NULL, NULL, NULL));
}

static inline cl_program link_programs(const cl_program *inputs, cl_uint count, const char *options)
{
    cl_int error;
    cl_program program =
        clLinkProgram(context, 1, &device, options, count, inputs, NULL, NULL, &error);
    check_build(program, error);
    return program;
}

#endif
